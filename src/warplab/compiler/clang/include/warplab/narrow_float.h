// A 16-bit float and a pair of them. cuda_fp16.h and cuda_bf16.h each read this, with these defined:
//   _ONE, _PAIR, _RAW  the types             _NAME(before, after)  a function's name, around that of the format
//   _TYPE            the format in PTX     _BROADCAST            the function that makes a pair of one number
//   _INFINITY_BITS

float _NAME(__warplab_, _widen)(unsigned short) WARPLAB_PURE1("cvt.f32" _TYPE);
unsigned short _NAME(__warplab_, _narrow)(float) WARPLAB_PURE1("cvt.rn" _TYPE ".f32");
unsigned short _NAME(__warplab_, _narrow)(double) WARPLAB_PURE1("cvt.rn" _TYPE ".f64");

struct __align__(2) _RAW { unsigned short x; };
struct __align__(2) _ONE {
  unsigned short __x;
  _ONE() = default;
  WARPLAB_INLINE constexpr _ONE(_RAW raw) : __x(raw.x) {}
  WARPLAB_INLINE _ONE(float a) : __x(_NAME(__warplab_, _narrow)(a)) {}
  template <class T, class = typename __warplab_only_if<__is_arithmetic(T)>::type>
  WARPLAB_INLINE _ONE(T a) : __x(_NAME(__warplab_, _narrow)((double)a)) {}
  WARPLAB_INLINE operator _RAW() const { return {__x}; }
  WARPLAB_INLINE operator float() const { return _NAME(__warplab_, _widen)(__x); }
  WARPLAB_INLINE operator float() const volatile { return _NAME(__warplab_, _widen)(__x); }
};
struct __align__(4) _PAIR {
  _ONE x, y;
  _PAIR() = default;
  WARPLAB_INLINE constexpr _PAIR(const _ONE& x, const _ONE& y) : x(x), y(y) {}
};

WARPLAB_INLINE _ONE _NAME(__ushort_as_, )(unsigned short bits) { return _RAW{bits}; }
WARPLAB_INLINE _ONE _NAME(__short_as_, )(short bits) { return _NAME(__ushort_as_, )(bits); }
WARPLAB_INLINE unsigned short _NAME(__, _as_ushort)(_ONE a) { return a.__x; }
WARPLAB_INLINE short _NAME(__, _as_short)(_ONE a) { return a.__x; }
#define _FROM_BITS _NAME(__ushort_as_, )

WARPLAB_INLINE _ONE _NAME(__float2, )(float a) { return a; }
WARPLAB_INLINE _ONE _NAME(__double2, )(double a) { return a; }
WARPLAB_INLINE float _NAME(__, 2float)(_ONE a) { return a; }

#define _FROM(mode, ptx, name, T, type)                                                           \
  unsigned short _NAME(__warplab_##name##2, _##mode)(T) WARPLAB_PURE1("cvt" ptx _TYPE type);       \
  WARPLAB_INLINE _ONE _NAME(__##name##2, _##mode)(T a) { return _FROM_BITS(_NAME(__warplab_##name##2, _##mode)(a)); }
#define _BOTH_WAYS(mode, ptx, name, T, type)                                                      \
  _FROM(mode, ptx, name, T, type)                                                                 \
  T _NAME(__warplab_, 2##name##_##mode)(unsigned short) WARPLAB_PURE1("cvt" ptx "i" type _TYPE);   \
  WARPLAB_INLINE T _NAME(__, 2##name##_##mode)(_ONE a) { return _NAME(__warplab_, 2##name##_##mode)(a.__x); }
#define _CONVERSIONS(mode, ptx)                               \
  _FROM(mode, ptx, float, float, ".f32")                      \
  _BOTH_WAYS(mode, ptx, short, short, ".s16")                 \
  _BOTH_WAYS(mode, ptx, ushort, unsigned short, ".u16")       \
  _BOTH_WAYS(mode, ptx, int, int, ".s32")                     \
  _BOTH_WAYS(mode, ptx, uint, unsigned, ".u32")               \
  _BOTH_WAYS(mode, ptx, ll, long long, ".s64")                \
  _BOTH_WAYS(mode, ptx, ull, unsigned long long, ".u64")
_CONVERSIONS(rn, ".rn")
_CONVERSIONS(rz, ".rz")
_CONVERSIONS(ru, ".rp")
_CONVERSIONS(rd, ".rm")

WARPLAB_INLINE _PAIR _NAME(make_, 2)(_ONE a, _ONE b) { return {a, b}; }
WARPLAB_INLINE _PAIR _NAME(__halves2, 2)(_ONE a, _ONE b) { return {a, b}; }
WARPLAB_INLINE _PAIR _BROADCAST(_ONE a) { return {a, a}; }
WARPLAB_INLINE _PAIR _NAME(__floats2, 2_rn)(float a, float b) { return {a, b}; }
WARPLAB_INLINE _PAIR _NAME(__float2, 2_rn)(float a) { return {a, a}; }
WARPLAB_INLINE _PAIR _NAME(__float22, 2_rn)(float2 a) { return {a.x, a.y}; }
WARPLAB_INLINE float2 _NAME(__, 22float2)(_PAIR a) { return {a.x, a.y}; }
WARPLAB_INLINE _ONE _NAME(__low2, )(_PAIR a) { return a.x; }
WARPLAB_INLINE _ONE _NAME(__high2, )(_PAIR a) { return a.y; }
WARPLAB_INLINE _PAIR _NAME(__low2, 2)(_PAIR a) { return {a.x, a.x}; }
WARPLAB_INLINE _PAIR _NAME(__high2, 2)(_PAIR a) { return {a.y, a.y}; }
WARPLAB_INLINE _PAIR _NAME(__lows2, 2)(_PAIR a, _PAIR b) { return {a.x, b.x}; }
WARPLAB_INLINE _PAIR _NAME(__highs2, 2)(_PAIR a, _PAIR b) { return {a.y, b.y}; }
WARPLAB_INLINE _PAIR __lowhigh2highlow(_PAIR a) { return {a.y, a.x}; }
WARPLAB_INLINE float __low2float(_PAIR a) { return a.x; }
WARPLAB_INLINE float __high2float(_PAIR a) { return a.y; }

// Each operation comes for one number and for a pair, whose name has a 2 before its ending.
#define _UNARY(name, pair, value)                   \
  WARPLAB_INLINE _ONE name(_ONE a) { return value; } \
  WARPLAB_INLINE _PAIR pair(_PAIR a) { return {name(a.x), name(a.y)}; }
#define _BINARY(name, ending, instruction)                                                                            \
  unsigned short _NAME(__warplab_##name, ending)(unsigned short, unsigned short) WARPLAB_PURE2(instruction _TYPE);     \
  WARPLAB_INLINE _ONE __h##name##ending(_ONE a, _ONE b) { return _FROM_BITS(_NAME(__warplab_##name, ending)(a.__x, b.__x)); } \
  WARPLAB_INLINE _PAIR __h##name##2##ending(_PAIR a, _PAIR b) {                                                         \
    return {__h##name##ending(a.x, b.x), __h##name##ending(a.y, b.y)};                                               \
  }
#define _FUSED(ending, instruction)                                                                                   \
  unsigned short _NAME(__warplab_fma, ending)(unsigned short, unsigned short, unsigned short) WARPLAB_PURE3(instruction _TYPE); \
  WARPLAB_INLINE _ONE __hfma##ending(_ONE a, _ONE b, _ONE c) { return _FROM_BITS(_NAME(__warplab_fma, ending)(a.__x, b.__x, c.__x)); } \
  WARPLAB_INLINE _PAIR __hfma2##ending(_PAIR a, _PAIR b, _PAIR c) {                                                      \
    return {__hfma##ending(a.x, b.x, c.x), __hfma##ending(a.y, b.y, c.y)};                                           \
  }
#define _ARITHMETIC(name) _BINARY(name, , #name) _BINARY(name, _rn, #name ".rn") _BINARY(name, _sat, #name ".sat")
_ARITHMETIC(add) _ARITHMETIC(sub) _ARITHMETIC(mul)
_BINARY(min, , "min") _BINARY(max, , "max") _BINARY(min, _nan, "min.NaN") _BINARY(max, _nan, "max.NaN") _BINARY(div, , "div.rn")
_FUSED(, "fma.rn") _FUSED(_sat, "fma.rn.sat") _FUSED(_relu, "fma.rn.relu")
WARPLAB_INLINE _PAIR __h2div(_PAIR a, _PAIR b) { return __hdiv2(a, b); }
_UNARY(__hneg, __hneg2, _FROM_BITS(a.__x ^ 0x8000))
_UNARY(__habs, __habs2, _FROM_BITS(a.__x & 0x7FFF))
_UNARY(hrcp, h2rcp, 1 / (double)(float)a)

#define _THROUGH_DOUBLE(name) _UNARY(h##name, h2##name, name((double)(float)a))
_THROUGH_DOUBLE(sqrt) _THROUGH_DOUBLE(rsqrt) _THROUGH_DOUBLE(sin) _THROUGH_DOUBLE(cos) _THROUGH_DOUBLE(tanh)
_THROUGH_DOUBLE(exp) _THROUGH_DOUBLE(exp2) _THROUGH_DOUBLE(exp10) _THROUGH_DOUBLE(log) _THROUGH_DOUBLE(log2) _THROUGH_DOUBLE(log10)
_THROUGH_DOUBLE(floor) _THROUGH_DOUBLE(ceil) _THROUGH_DOUBLE(trunc) _THROUGH_DOUBLE(rint)

#define _TEST(name)                                                                                              \
  bool _NAME(__warplab_##name, )(unsigned short, unsigned short) WARPLAB_PURE2("setp." #name _TYPE);              \
  WARPLAB_INLINE bool __h##name(_ONE a, _ONE b) { return _NAME(__warplab_##name, )(a.__x, b.__x); }                \
  WARPLAB_INLINE bool __hb##name##2(_PAIR a, _PAIR b) { return __h##name(a.x, b.x) & __h##name(a.y, b.y); }       \
  WARPLAB_INLINE _PAIR __h##name##2(_PAIR a, _PAIR b) { return {(float)__h##name(a.x, b.x), (float)__h##name(a.y, b.y)}; }
_TEST(eq) _TEST(ne) _TEST(lt) _TEST(le) _TEST(gt) _TEST(ge) _TEST(equ) _TEST(neu) _TEST(ltu) _TEST(leu) _TEST(gtu) _TEST(geu)
WARPLAB_INLINE bool __hisnan(_ONE a) { return (a.__x & 0x7FFF) > _INFINITY_BITS; }
WARPLAB_INLINE _PAIR __hisnan2(_PAIR a) { return __hneu2(a, a); }
WARPLAB_INLINE int __hisinf(_ONE a) { return (a.__x == _INFINITY_BITS) - (a.__x == (_INFINITY_BITS | 0x8000)); }

#define _OPERATOR(T, sign, name)                                                   \
  WARPLAB_INLINE T operator sign(const T& a, const T& b) { return name(a, b); }   \
  WARPLAB_INLINE T& operator sign##=(T& a, const T& b) { return a = name(a, b); }
#define _COMPARISON(sign, name)                                                               \
  WARPLAB_INLINE bool operator sign(const _ONE& a, const _ONE& b) { return __h##name(a, b); }  \
  WARPLAB_INLINE bool operator sign(const _PAIR& a, const _PAIR& b) { return __hb##name##2(a, b); }
_OPERATOR(_ONE, +, __hadd) _OPERATOR(_ONE, -, __hsub) _OPERATOR(_ONE, *, __hmul) _OPERATOR(_ONE, /, __hdiv)
_OPERATOR(_PAIR, +, __hadd2) _OPERATOR(_PAIR, -, __hsub2) _OPERATOR(_PAIR, *, __hmul2) _OPERATOR(_PAIR, /, __h2div)
_COMPARISON(==, eq) _COMPARISON(!=, neu) _COMPARISON(<, lt) _COMPARISON(<=, le) _COMPARISON(>, gt) _COMPARISON(>=, ge)
WARPLAB_INLINE _ONE operator+(const _ONE& a) { return a; }
WARPLAB_INLINE _ONE operator-(const _ONE& a) { return __hneg(a); }
WARPLAB_INLINE _PAIR operator-(const _PAIR& a) { return __hneg2(a); }
WARPLAB_INLINE _ONE& operator++(_ONE& a) { return a += 1.0f; }
WARPLAB_INLINE _ONE& operator--(_ONE& a) { return a -= 1.0f; }
WARPLAB_INLINE _ONE operator++(_ONE& a, int) { _ONE before = a; return ++a, before; }
WARPLAB_INLINE _ONE operator--(_ONE& a, int) { _ONE before = a; return --a, before; }

WARPLAB_INLINE unsigned __warplab_word(_PAIR a) { return a.x.__x | (unsigned)a.y.__x << 16; }
WARPLAB_INLINE _PAIR _NAME(__warplab_, _pair)(unsigned word) { return {_FROM_BITS(word), _FROM_BITS(word >> 16)}; }
#define _SHUFFLE(name, Lane)                                                           \
  WARPLAB_INLINE _ONE name(unsigned mask, _ONE a, Lane lane, int width = 32) {           \
    return _FROM_BITS(name(mask, (unsigned)a.__x, lane, width));                       \
  }                                                                                   \
  WARPLAB_INLINE _PAIR name(unsigned mask, _PAIR a, Lane lane, int width = 32) {         \
    return _NAME(__warplab_, _pair)(name(mask, __warplab_word(a), lane, width));       \
  }
_SHUFFLE(__shfl_sync, int) _SHUFFLE(__shfl_up_sync, unsigned) _SHUFFLE(__shfl_down_sync, unsigned) _SHUFFLE(__shfl_xor_sync, int)

unsigned short __warplab_atomic_add(_ONE*, unsigned short) WARPLAB_PTX("atom.add.noftz" _TYPE " $0, [$1], $2");
unsigned __warplab_atomic_add(_PAIR*, unsigned) WARPLAB_PTX("atom.add.noftz" _TYPE "x2 $0, [$1], $2");
WARPLAB_INLINE _ONE atomicAdd(_ONE* at, _ONE a) { return _FROM_BITS(__warplab_atomic_add(at, a.__x)); }
WARPLAB_INLINE _PAIR atomicAdd(_PAIR* at, _PAIR a) { return _NAME(__warplab_, _pair)(__warplab_atomic_add(at, __warplab_word(a))); }

#undef _ONE
#undef _PAIR
#undef _NAME
#undef _TYPE
#undef _INFINITY_BITS
#undef _RAW
#undef _BROADCAST
#undef _FROM_BITS
#undef _FROM
#undef _BOTH_WAYS
#undef _CONVERSIONS
#undef _UNARY
#undef _BINARY
#undef _FUSED
#undef _ARITHMETIC
#undef _THROUGH_DOUBLE
#undef _TEST
#undef _OPERATOR
#undef _COMPARISON
#undef _SHUFFLE
