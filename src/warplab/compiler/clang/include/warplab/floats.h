// The math library and the intrinsics of floats. `math.NAME` is no PTX: the simulator computes it itself.
#define WARPLAB_FLOAT1(name, single, twice)        \
  float name##f(float) WARPLAB_PURE1(single);      \
  float name(float) WARPLAB_PURE1(single);         \
  double name(double) WARPLAB_PURE1(twice);
#define WARPLAB_FLOAT2(name, single, twice)          \
  float name##f(float, float) WARPLAB_PURE2(single); \
  float name(float, float) WARPLAB_PURE2(single);    \
  double name(double, double) WARPLAB_PURE2(twice);
#define WARPLAB_MATH1(name) WARPLAB_FLOAT1(name, "math." #name ".ftz.f32", "math." #name ".f64")
#define WARPLAB_MATH2(name) WARPLAB_FLOAT2(name, "math." #name ".ftz.f32", "math." #name ".f64")

WARPLAB_MATH1(exp) WARPLAB_MATH1(exp2) WARPLAB_MATH1(exp10) WARPLAB_MATH1(expm1)
WARPLAB_MATH1(log) WARPLAB_MATH1(log2) WARPLAB_MATH1(log10) WARPLAB_MATH1(log1p) WARPLAB_MATH1(logb)
WARPLAB_MATH1(sin) WARPLAB_MATH1(cos) WARPLAB_MATH1(tan) WARPLAB_MATH1(sinpi) WARPLAB_MATH1(cospi)
WARPLAB_MATH1(asin) WARPLAB_MATH1(acos) WARPLAB_MATH1(atan)
WARPLAB_MATH1(sinh) WARPLAB_MATH1(cosh) WARPLAB_MATH1(tanh)
WARPLAB_MATH1(asinh) WARPLAB_MATH1(acosh) WARPLAB_MATH1(atanh)
WARPLAB_MATH1(cbrt) WARPLAB_MATH1(rcbrt) WARPLAB_MATH1(round)
WARPLAB_MATH1(erf) WARPLAB_MATH1(erfc) WARPLAB_MATH1(erfcx) WARPLAB_MATH1(erfinv) WARPLAB_MATH1(erfcinv)
WARPLAB_MATH1(normcdf) WARPLAB_MATH1(normcdfinv) WARPLAB_MATH1(lgamma) WARPLAB_MATH1(tgamma)
WARPLAB_MATH1(j0) WARPLAB_MATH1(j1) WARPLAB_MATH1(y0) WARPLAB_MATH1(y1)
WARPLAB_MATH1(cyl_bessel_i0) WARPLAB_MATH1(cyl_bessel_i1)
WARPLAB_MATH2(pow) WARPLAB_MATH2(atan2) WARPLAB_MATH2(hypot) WARPLAB_MATH2(rhypot)
WARPLAB_MATH2(fmod) WARPLAB_MATH2(remainder) WARPLAB_MATH2(fdim) WARPLAB_MATH2(nextafter)
WARPLAB_FLOAT1(rsqrt, "rsqrt.approx.ftz.f32", "rsqrt.approx.f64")
WARPLAB_FLOAT2(__warplab_scale, "math.ldexp.ftz.f32", "math.ldexp.f64")

// The optimiser understands these, and may fold or move them.
#define WARPLAB_KNOWN(name, parameters, arguments)                                                 \
  WARPLAB_INLINE float name##f parameters(float) { return __builtin_##name##f arguments; }         \
  WARPLAB_INLINE float name parameters(float) { return __builtin_##name##f arguments; }            \
  WARPLAB_INLINE double name parameters(double) { return __builtin_##name arguments; }
#define WARPLAB_ONE(T) (T a)
#define WARPLAB_TWO(T) (T a, T b)
#define WARPLAB_THREE(T) (T a, T b, T c)
WARPLAB_KNOWN(fabs, WARPLAB_ONE, (a))
WARPLAB_KNOWN(sqrt, WARPLAB_ONE, (a))
WARPLAB_KNOWN(floor, WARPLAB_ONE, (a))
WARPLAB_KNOWN(ceil, WARPLAB_ONE, (a))
WARPLAB_KNOWN(trunc, WARPLAB_ONE, (a))
WARPLAB_KNOWN(rint, WARPLAB_ONE, (a))
WARPLAB_KNOWN(nearbyint, WARPLAB_ONE, (a))
WARPLAB_KNOWN(fmin, WARPLAB_TWO, (a, b))
WARPLAB_KNOWN(fmax, WARPLAB_TWO, (a, b))
WARPLAB_KNOWN(copysign, WARPLAB_TWO, (a, b))
WARPLAB_KNOWN(fma, WARPLAB_THREE, (a, b, c))

#define WARPLAB_MIXED(Result, A, B)                                              \
  WARPLAB_INLINE Result min(A a, B b) { return fmin((Result)a, (Result)b); }     \
  WARPLAB_INLINE Result max(A a, B b) { return fmax((Result)a, (Result)b); }
WARPLAB_MIXED(float, float, float)
WARPLAB_MIXED(double, double, double)
WARPLAB_MIXED(double, float, double)
WARPLAB_MIXED(double, double, float)

// Those that are made of others. `f` is the ending of their names, if they have one.
#define WARPLAB_DERIVED(T, f)                                                                           \
  WARPLAB_INLINE T ldexp##f(T a, int n) { return __warplab_scale(a, (T)n); }                            \
  WARPLAB_INLINE T scalbn##f(T a, int n) { return __warplab_scale(a, (T)n); }                           \
  WARPLAB_INLINE T scalbln##f(T a, long n) { return __warplab_scale(a, (T)n); }                         \
  WARPLAB_INLINE int ilogb##f(T a) { return a != a ? -2147483647 - 1 : __warplab_to_int(logb(a)); }     \
  WARPLAB_INLINE T frexp##f(T a, int* n) {                                                              \
    *n = a != 0 && __builtin_isfinite(a) ? (int)logb(a) + 1 : 0;                                        \
    return __warplab_scale(a, (T)-*n);                                                                  \
  }                                                                                                     \
  WARPLAB_INLINE T modf##f(T a, T* whole) {                                                             \
    *whole = trunc(a);                                                                                  \
    return copysign(__builtin_isinf(a) ? (T)0 : a - trunc(a), a);                                       \
  }                                                                                                     \
  WARPLAB_INLINE T remquo##f(T a, T b, int* low_bits) {                                                 \
    T rest = remainder(a, b);                                                                           \
    *low_bits = (int)rint((fmod(a, 8 * b) - rest) / b) % 8;                                             \
    return rest;                                                                                        \
  }                                                                                                     \
  WARPLAB_INLINE void sincos##f(T a, T* s, T* c) { *s = sin(a), *c = cos(a); }                          \
  WARPLAB_INLINE void sincospi##f(T a, T* s, T* c) { *s = sinpi(a), *c = cospi(a); }                    \
  WARPLAB_INLINE long lrint##f(T a) { return (long)rint(a); }                                           \
  WARPLAB_INLINE long lround##f(T a) { return (long)round(a); }                                         \
  WARPLAB_INLINE long long llrint##f(T a) { return (long long)rint(a); }                                \
  WARPLAB_INLINE long long llround##f(T a) { return (long long)round(a); }
#define WARPLAB_NORMS(T, f)                                                                             \
  WARPLAB_INLINE T norm3d##f(T a, T b, T c) { return hypot(hypot((double)a, (double)b), (double)c); }   \
  WARPLAB_INLINE T norm4d##f(T a, T b, T c, T d) { return hypot(norm3d(a, b, c), (double)d); }          \
  WARPLAB_INLINE T rnorm3d##f(T a, T b, T c) { return 1 / norm3d(a, b, c); }                            \
  WARPLAB_INLINE T rnorm4d##f(T a, T b, T c, T d) { return 1 / norm4d(a, b, c, d); }                    \
  WARPLAB_INLINE T nan##f(const char*) { return __builtin_nan(""); }
#define WARPLAB_OVERLOADED(T)                                                \
  WARPLAB_INLINE T abs(T a) { return fabs(a); }                              \
  WARPLAB_INLINE T pow(T a, int n) { return pow(a, (T)n); }                  \
  WARPLAB_INLINE bool isnan(T a) { return a != a; }                          \
  WARPLAB_INLINE bool isinf(T a) { return fabs(a) == __builtin_inff(); }     \
  WARPLAB_INLINE bool isfinite(T a) { return fabs(a) < __builtin_inff(); }   \
  WARPLAB_INLINE bool signbit(T a) { return __builtin_signbit(a); }

int __warplab_to_int(double) WARPLAB_PURE1("cvt.rzi.s32.f64");
WARPLAB_DERIVED(double, )
WARPLAB_DERIVED(float, )
WARPLAB_DERIVED(float, f)
WARPLAB_NORMS(double, )
WARPLAB_NORMS(float, f)
WARPLAB_OVERLOADED(float)
WARPLAB_OVERLOADED(double)
// A double together with any other number.
#define WARPLAB_WITH_DOUBLE(name)                                                                       \
  template <class A, class B, class = typename __warplab_only_if<__is_same(decltype(A() + B()), double)>::type> \
  WARPLAB_INLINE double name(A a, B b) { return name((double)a, (double)b); }
WARPLAB_WITH_DOUBLE(pow)
WARPLAB_WITH_DOUBLE(copysign)
#define WARPLAB_CLASSES(T, f)                                    \
  WARPLAB_INLINE int __isnan##f(T a) { return isnan(a); }        \
  WARPLAB_INLINE int __isinf##f(T a) { return isinf(a); }        \
  WARPLAB_INLINE int __finite##f(T a) { return isfinite(a); }    \
  WARPLAB_INLINE int __signbit##f(T a) { return signbit(a); }
WARPLAB_CLASSES(float, f)
WARPLAB_CLASSES(double, )
WARPLAB_INLINE float fdividef(float a, float b) { return a / b; }

// The fast intrinsics.
float __sinf(float) WARPLAB_PURE1("sin.approx.ftz.f32");
float __cosf(float) WARPLAB_PURE1("cos.approx.ftz.f32");
float __tanhf(float) WARPLAB_PURE1("tanh.approx.f32");
float __log2f(float) WARPLAB_PURE1("lg2.approx.ftz.f32");
float __warplab_exp2(float) WARPLAB_PURE1("ex2.approx.ftz.f32");
float __frsqrt_rn(float) WARPLAB_PURE1("rsqrt.approx.ftz.f32");
float __saturatef(float) WARPLAB_PURE1("cvt.ftz.sat.f32.f32");
float __fdividef(float, float) WARPLAB_PURE2("div.approx.ftz.f32");
WARPLAB_INLINE float __expf(float a) { return __warplab_exp2(a * 1.44269504f); }
WARPLAB_INLINE float __exp10f(float a) { return __warplab_exp2(a * 3.32192809f); }
WARPLAB_INLINE float __logf(float a) { return __log2f(a) * 0.693147181f; }
WARPLAB_INLINE float __log10f(float a) { return __log2f(a) * 0.301029996f; }
WARPLAB_INLINE float __powf(float a, float b) { return __warplab_exp2(b * __log2f(a)); }
WARPLAB_INLINE float __tanf(float a) { return __fdividef(__sinf(a), __cosf(a)); }
WARPLAB_INLINE void __sincosf(float a, float* s, float* c) { *s = __sinf(a), *c = __cosf(a); }

// Operations and conversions that name their rounding: `mode` as CUDA spells it, and `ptx` as PTX does.
#define WARPLAB_TO_AND_FROM(mode, ptx, name, T, type)                                \
  T __float2##name##_##mode(float) WARPLAB_PURE1("cvt" ptx "i.ftz" type ".f32");     \
  T __double2##name##_##mode(double) WARPLAB_PURE1("cvt" ptx "i" type ".f64");       \
  float __##name##2float_##mode(T) WARPLAB_PURE1("cvt" ptx ".f32" type);             \
  double __##name##2double_##mode(T) WARPLAB_PURE1("cvt" ptx ".f64" type);
#define WARPLAB_ROUNDED_IN(mode, ptx, letter, T, type)                   \
  T __##letter##add_##mode(T, T) WARPLAB_PURE2("add" ptx type);          \
  T __##letter##sub_##mode(T, T) WARPLAB_PURE2("sub" ptx type);          \
  T __##letter##mul_##mode(T, T) WARPLAB_PURE2("mul" ptx type);          \
  T __##letter##div_##mode(T, T) WARPLAB_PURE2("div" ptx type);          \
  T __##letter##rcp_##mode(T) WARPLAB_PURE1("rcp" ptx type);             \
  T __##letter##sqrt_##mode(T) WARPLAB_PURE1("sqrt" ptx type);
#define WARPLAB_ROUNDED(mode, ptx)                                                  \
  WARPLAB_ROUNDED_IN(mode, ptx, f, float, ".ftz.f32")                               \
  WARPLAB_ROUNDED_IN(mode, ptx, d, double, ".f64")                                  \
  WARPLAB_TO_AND_FROM(mode, ptx, int, int, ".s32")                                  \
  WARPLAB_TO_AND_FROM(mode, ptx, uint, unsigned, ".u32")                            \
  WARPLAB_TO_AND_FROM(mode, ptx, ll, long long, ".s64")                             \
  WARPLAB_TO_AND_FROM(mode, ptx, ull, unsigned long long, ".u64")                   \
  float __fmaf_##mode(float, float, float) WARPLAB_PURE3("fma" ptx ".ftz.f32");     \
  float __fmaf_ieee_##mode(float, float, float) WARPLAB_PURE3("fma" ptx ".f32");    \
  double __fma_##mode(double, double, double) WARPLAB_PURE3("fma" ptx ".f64");      \
  float __double2float_##mode(double) WARPLAB_PURE1("cvt" ptx ".ftz.f32.f64");
WARPLAB_ROUNDED(rn, ".rn")
WARPLAB_ROUNDED(rz, ".rz")
WARPLAB_ROUNDED(ru, ".rp")
WARPLAB_ROUNDED(rd, ".rm")

#define WARPLAB_SAME_BITS(name, To, From) WARPLAB_INLINE To name(From a) { return __builtin_bit_cast(To, a); }
WARPLAB_SAME_BITS(__float_as_int, int, float)
WARPLAB_SAME_BITS(__float_as_uint, unsigned, float)
WARPLAB_SAME_BITS(__int_as_float, float, int)
WARPLAB_SAME_BITS(__uint_as_float, float, unsigned)
WARPLAB_SAME_BITS(__double_as_longlong, long long, double)
WARPLAB_SAME_BITS(__longlong_as_double, double, long long)
WARPLAB_INLINE int __double2hiint(double a) { return __double_as_longlong(a) >> 32; }
WARPLAB_INLINE int __double2loint(double a) { return __double_as_longlong(a); }
double __hiloint2double(int, int) WARPLAB_PURE("mov.b64 $0, {$2, $1}");
