// Functions of integers.
#define WARPLAB_MIN_MAX(Result, A, B)                                                                  \
  WARPLAB_INLINE Result min(A a, B b) { return __builtin_elementwise_min((Result)a, (Result)b); }      \
  WARPLAB_INLINE Result max(A a, B b) { return __builtin_elementwise_max((Result)a, (Result)b); }
#define WARPLAB_SIGNED_AND_UNSIGNED(T)                \
  WARPLAB_MIN_MAX(T, T, T)                            \
  WARPLAB_MIN_MAX(unsigned T, unsigned T, unsigned T) \
  WARPLAB_MIN_MAX(unsigned T, T, unsigned T)          \
  WARPLAB_MIN_MAX(unsigned T, unsigned T, T)          \
  WARPLAB_INLINE T abs(T a) { return __builtin_elementwise_abs(a); }

WARPLAB_SIGNED_AND_UNSIGNED(int)
WARPLAB_SIGNED_AND_UNSIGNED(long)
WARPLAB_SIGNED_AND_UNSIGNED(long long)

long labs(long) WARPLAB_PURE1("abs.s64");
long long llabs(long long) WARPLAB_PURE1("abs.s64");
unsigned umin(unsigned, unsigned) WARPLAB_PURE2("min.u32");
unsigned umax(unsigned, unsigned) WARPLAB_PURE2("max.u32");
long long llmin(long long, long long) WARPLAB_PURE2("min.s64");
long long llmax(long long, long long) WARPLAB_PURE2("max.s64");
unsigned long long ullmin(unsigned long long, unsigned long long) WARPLAB_PURE2("min.u64");
unsigned long long ullmax(unsigned long long, unsigned long long) WARPLAB_PURE2("max.u64");

WARPLAB_INLINE int __popc(unsigned a) { return __builtin_popcount(a); }
int __popcll(unsigned long long) WARPLAB_PURE1("popc.b64");
int __clz(int) WARPLAB_PURE1("clz.b32");
int __clzll(long long) WARPLAB_PURE1("clz.b64");
WARPLAB_INLINE int __ffs(int a) { return __builtin_ffs(a); }
WARPLAB_INLINE int __ffsll(long long a) { return __builtin_ffsll(a); }
unsigned __brev(unsigned) WARPLAB_PURE1("brev.b32");
unsigned long long __brevll(unsigned long long) WARPLAB_PURE1("brev.b64");
unsigned __fns(unsigned, unsigned, int) WARPLAB_PURE3("fns.b32");
unsigned __warplab_permute(unsigned, unsigned, unsigned) WARPLAB_PURE3("prmt.b32");
WARPLAB_INLINE unsigned __byte_perm(unsigned a, unsigned b, unsigned s) { return __warplab_permute(a, b, s & 0x7777); }
unsigned __funnelshift_l(unsigned, unsigned, unsigned) WARPLAB_PURE3("shf.l.wrap.b32");
unsigned __funnelshift_lc(unsigned, unsigned, unsigned) WARPLAB_PURE3("shf.l.clamp.b32");
unsigned __funnelshift_r(unsigned, unsigned, unsigned) WARPLAB_PURE3("shf.r.wrap.b32");
unsigned __funnelshift_rc(unsigned, unsigned, unsigned) WARPLAB_PURE3("shf.r.clamp.b32");

int __mul24(int, int) WARPLAB_PURE2("mul24.lo.s32");
unsigned __umul24(unsigned, unsigned) WARPLAB_PURE2("mul24.lo.u32");
int __mulhi(int, int) WARPLAB_PURE2("mul.hi.s32");
unsigned __umulhi(unsigned, unsigned) WARPLAB_PURE2("mul.hi.u32");
long long __mul64hi(long long, long long) WARPLAB_PURE2("mul.hi.s64");
unsigned long long __umul64hi(unsigned long long, unsigned long long) WARPLAB_PURE2("mul.hi.u64");
unsigned __sad(int, int, unsigned) WARPLAB_PURE3("sad.s32");
unsigned __usad(unsigned, unsigned, unsigned) WARPLAB_PURE3("sad.u32");
WARPLAB_INLINE int __hadd(int a, int b) { return ((long)a + b) >> 1; }
WARPLAB_INLINE int __rhadd(int a, int b) { return ((long)a + b + 1) >> 1; }
WARPLAB_INLINE unsigned __uhadd(unsigned a, unsigned b) { return ((long)a + b) >> 1; }
WARPLAB_INLINE unsigned __urhadd(unsigned a, unsigned b) { return ((long)a + b + 1) >> 1; }

#define WARPLAB_DOT(name, instruction, Signed, Unsigned)                                  \
  int name(int, int, int) WARPLAB_PURE3(instruction ".s32.s32");                          \
  unsigned name(unsigned, unsigned, unsigned) WARPLAB_PURE3(instruction ".u32.u32");      \
  WARPLAB_INLINE int name(Signed a, char4 b, int c) {                                     \
    return name(__builtin_bit_cast(int, a), __builtin_bit_cast(int, b), c);               \
  }                                                                                       \
  WARPLAB_INLINE unsigned name(Unsigned a, uchar4 b, unsigned c) {                        \
    return name(__builtin_bit_cast(unsigned, a), __builtin_bit_cast(unsigned, b), c);     \
  }
WARPLAB_DOT(__dp4a, "dp4a", char4, uchar4)
WARPLAB_DOT(__dp2a_lo, "dp2a.lo", short2, ushort2)
WARPLAB_DOT(__dp2a_hi, "dp2a.hi", short2, ushort2)

// Two halves or four bytes of a register at once.
#define WARPLAB_LANEWISE(name, instruction) unsigned name(unsigned, unsigned) WARPLAB_PURE(instruction " $0, $1, $2, 0");
#define WARPLAB_LANE_TEST(n, name, test, types, ones)            \
  WARPLAB_LANEWISE(__vset##name##n, "vset" #n types "." #test)   \
  WARPLAB_INLINE unsigned __vcmp##name##n(unsigned a, unsigned b) { return __vset##name##n(a, b) * ones; }
#define WARPLAB_LANES_OF_SIGN(n, S, type, ones)                        \
  WARPLAB_LANEWISE(__vadd##S##s##n, "vadd" #n type type type ".sat")   \
  WARPLAB_LANEWISE(__vsub##S##s##n, "vsub" #n type type type ".sat")   \
  WARPLAB_LANEWISE(__vmin##S##n, "vmin" #n type type type)             \
  WARPLAB_LANEWISE(__vmax##S##n, "vmax" #n type type type)             \
  WARPLAB_LANEWISE(__vavg##S##n, "vavrg" #n type type type)            \
  WARPLAB_LANEWISE(__vabsdiff##S##n, "vabsdiff" #n type type type)     \
  WARPLAB_LANEWISE(__vsad##S##n, "vabsdiff" #n type type type ".add")  \
  WARPLAB_LANE_TEST(n, lt##S, lt, type type, ones)                     \
  WARPLAB_LANE_TEST(n, le##S, le, type type, ones)                     \
  WARPLAB_LANE_TEST(n, gt##S, gt, type type, ones)                     \
  WARPLAB_LANE_TEST(n, ge##S, ge, type type, ones)
#define WARPLAB_LANES(n, ones, high_bits)                                                           \
  WARPLAB_LANES_OF_SIGN(n, s, ".s32", ones)                                                         \
  WARPLAB_LANES_OF_SIGN(n, u, ".u32", ones)                                                         \
  WARPLAB_LANE_TEST(n, eq, eq, ".u32.u32", ones)                                                    \
  WARPLAB_LANE_TEST(n, ne, ne, ".u32.u32", ones)                                                    \
  WARPLAB_LANEWISE(__vadd##n, "vadd" #n ".u32.u32.u32")                                             \
  WARPLAB_LANEWISE(__vsub##n, "vsub" #n ".u32.u32.u32")                                             \
  unsigned __vneg##n(unsigned) WARPLAB_PURE("vsub" #n ".s32.s32.s32 $0, 0, $1, 0");                 \
  unsigned __vnegss##n(unsigned) WARPLAB_PURE("vsub" #n ".s32.s32.s32.sat $0, 0, $1, 0");           \
  unsigned __vabs##n(unsigned) WARPLAB_PURE("vabsdiff" #n ".s32.s32.s32 $0, $1, 0, 0");             \
  unsigned __vabsss##n(unsigned) WARPLAB_PURE("vabsdiff" #n ".s32.s32.s32.sat $0, $1, 0, 0");       \
  WARPLAB_INLINE unsigned __vhaddu##n(unsigned a, unsigned b) { return (a & b) + ((a ^ b) >> 1 & ~high_bits); }
WARPLAB_LANES(2, 0xFFFFu, 0x80008000u)
WARPLAB_LANES(4, 0xFFu, 0x80808080u)
