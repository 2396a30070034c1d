// Atomics, accesses with a cache hint, and questions about addresses.
#define WARPLAB_ATOMIC(name, T, operation) T name(T*, T) WARPLAB_PTX("atom" operation " $0, [$1], $2");
#define WARPLAB_SWAP(name, T, operation) T name(T*, T, T) WARPLAB_PTX("atom" operation " $0, [$1], $2, $3");
#define WARPLAB_ORDER_AND_LOGIC(ending, scope, T, sign, bits)        \
  WARPLAB_ATOMIC(atomicMin##ending, T, scope ".min." sign bits)      \
  WARPLAB_ATOMIC(atomicMax##ending, T, scope ".max." sign bits)      \
  WARPLAB_ATOMIC(atomicAnd##ending, T, scope ".and.b" bits)          \
  WARPLAB_ATOMIC(atomicOr##ending, T, scope ".or.b" bits)            \
  WARPLAB_ATOMIC(atomicXor##ending, T, scope ".xor.b" bits)
#define WARPLAB_INTEGER_ATOMICS(ending, scope, T, sign, bits)        \
  WARPLAB_ORDER_AND_LOGIC(ending, scope, T, sign, bits)              \
  WARPLAB_ATOMIC(atomicAdd##ending, T, scope ".add." sign bits)      \
  WARPLAB_ATOMIC(atomicExch##ending, T, scope ".exch.b" bits)        \
  WARPLAB_SWAP(atomicCAS##ending, T, scope ".cas.b" bits)
#define WARPLAB_ATOMICS(ending, scope)                                                                  \
  WARPLAB_INTEGER_ATOMICS(ending, scope, int, "s", "32")                                                \
  WARPLAB_INTEGER_ATOMICS(ending, scope, unsigned, "u", "32")                                           \
  WARPLAB_INTEGER_ATOMICS(ending, scope, unsigned long long, "u", "64")                                 \
  WARPLAB_ORDER_AND_LOGIC(ending, scope, long long, "s", "64")                                          \
  WARPLAB_ATOMIC(atomicAdd##ending, float, scope ".add.f32")                                            \
  WARPLAB_ATOMIC(atomicAdd##ending, double, scope ".add.f64")                                           \
  WARPLAB_ATOMIC(atomicExch##ending, float, scope ".exch.b32")                                          \
  WARPLAB_ATOMIC(atomicInc##ending, unsigned, scope ".inc.u32")                                         \
  WARPLAB_ATOMIC(atomicDec##ending, unsigned, scope ".dec.u32")                                         \
  WARPLAB_SWAP(atomicCAS##ending, unsigned short, scope ".cas.b16")                                     \
  WARPLAB_INLINE int atomicSub##ending(int* at, int n) { return atomicAdd##ending(at, (int)(0u - n)); } \
  WARPLAB_INLINE unsigned atomicSub##ending(unsigned* at, unsigned n) { return atomicAdd##ending(at, 0u - n); }

WARPLAB_ATOMICS(, "")
WARPLAB_ATOMICS(_block, ".cta")
WARPLAB_ATOMICS(_system, ".sys")

// The simulator has no cache, so a hint changes nothing. Only __ldcv, which must read again, is not a plain load.
template <class T> struct __warplab_same { typedef T type; };
#define WARPLAB_HINTED_LOAD(name) template <class T> WARPLAB_INLINE T name(const T* at) { return *at; }
#define WARPLAB_HINTED_STORE(name) \
  template <class T> WARPLAB_INLINE void name(T* at, typename __warplab_same<T>::type value) { *at = value; }
WARPLAB_HINTED_LOAD(__ldg) WARPLAB_HINTED_LOAD(__ldca) WARPLAB_HINTED_LOAD(__ldcg)
WARPLAB_HINTED_LOAD(__ldcs) WARPLAB_HINTED_LOAD(__ldlu)
WARPLAB_HINTED_STORE(__stwb) WARPLAB_HINTED_STORE(__stcg) WARPLAB_HINTED_STORE(__stcs) WARPLAB_HINTED_STORE(__stwt)
template <class T> WARPLAB_INLINE T __ldcv(const T* at) {
  if constexpr (__is_class(T)) return *at;
  else return *(const volatile T*)at;
}

#define WARPLAB_SPACE(Name, name, space)                                            \
  bool __warplab_is_##name(const void*) WARPLAB_PURE1("isspacep." space);           \
  WARPLAB_INLINE unsigned __is##Name(const void* at) { return __warplab_is_##name(at); } \
  size_t __cvta_generic_to_##name(const void*) WARPLAB_PURE1("cvta.to." space ".u64"); \
  void* __cvta_##name##_to_generic(size_t) WARPLAB_PURE1("cvta." space ".u64");
WARPLAB_SPACE(Global, global, "global")
WARPLAB_SPACE(Shared, shared, "shared")
WARPLAB_SPACE(Constant, constant, "const")
WARPLAB_SPACE(Local, local, "local")
