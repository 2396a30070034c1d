// Barriers, fences, and what the lanes of a warp do together.

// The namespace hides clang's built-in of this name, which cannot be mentioned without being called.
inline namespace __warplab {
void __syncthreads() WARPLAB_PTX("bar.sync 0");
}
void __syncwarp(unsigned = 0xffffffff) WARPLAB_PTX("bar.warp.sync $1");
int __warplab_count(bool) WARPLAB_PTX("bar.red.popc.u32 $0, 0, $1");
bool __warplab_block_and(bool) WARPLAB_PTX("bar.red.and.pred $0, 0, $1");
bool __warplab_block_or(bool) WARPLAB_PTX("bar.red.or.pred $0, 0, $1");
WARPLAB_INLINE int __syncthreads_count(int test) { return __warplab_count(test); }
WARPLAB_INLINE int __syncthreads_and(int test) { return __warplab_block_and(test); }
WARPLAB_INLINE int __syncthreads_or(int test) { return __warplab_block_or(test); }

void __threadfence() WARPLAB_PTX("membar.gl");
void __threadfence_block() WARPLAB_PTX("membar.cta");
void __threadfence_system() WARPLAB_PTX("membar.sys");
void __nanosleep(unsigned) WARPLAB_PTX("nanosleep.u32 $1");
void __trap() WARPLAB_PTX("trap");
void __brkpt() WARPLAB_PTX("brkpt");
clock_t clock() WARPLAB_PTX("mov.u64 $0, %clock64");
long long clock64() WARPLAB_PTX("mov.u64 $0, %clock64");

unsigned __activemask() WARPLAB_PTX("activemask.b32 $0");
unsigned __warplab_ballot(unsigned, bool) WARPLAB_PTX("vote.sync.ballot.b32 $0, $2, $1");
WARPLAB_INLINE unsigned __ballot_sync(unsigned mask, int test) { return __warplab_ballot(mask, test); }
#define WARPLAB_VOTE(mode)                                                                \
  bool __warplab_##mode(unsigned, bool) WARPLAB_PTX("vote.sync." #mode ".pred $0, $2, $1"); \
  WARPLAB_INLINE int __##mode##_sync(unsigned mask, int test) { return __warplab_##mode(mask, test); }
WARPLAB_VOTE(all)
WARPLAB_VOTE(any)
WARPLAB_VOTE(uni)

// The instruction moves 32 bits. Its third operand holds the width, and the lane at which a segment ends.
#define WARPLAB_SHUFFLE_OF(name, mode, Lane, last, T)                                                \
  WARPLAB_INLINE T name(unsigned mask, T value, Lane lane, int width = 32) {                         \
    unsigned bounds = (32u - width) << 8 | last;                                                     \
    return __builtin_bit_cast(T, __warplab_##mode(mask, __builtin_bit_cast(__warplab_bits<sizeof(T)>::type, value), lane, bounds)); \
  }
#define WARPLAB_SHUFFLE(name, mode, Lane, last)                                                                       \
  unsigned __warplab_##mode(unsigned, unsigned, unsigned, unsigned) WARPLAB_PTX("shfl.sync." #mode ".b32 $0, $2, $3, $4, $1"); \
  WARPLAB_INLINE unsigned long __warplab_##mode(unsigned mask, unsigned long value, unsigned lane, unsigned bounds) { \
    unsigned low = __warplab_##mode(mask, (unsigned)value, lane, bounds);                                             \
    return __warplab_joined(low, __warplab_##mode(mask, (unsigned)(value >> 32), lane, bounds));                      \
  }                                                                                                                   \
  WARPLAB_EACH_NUMBER(WARPLAB_SHUFFLE_OF, name, mode, Lane, last)
#define WARPLAB_EACH_NUMBER(DEFINE, ...)                                                             \
  DEFINE(__VA_ARGS__, int) DEFINE(__VA_ARGS__, unsigned) DEFINE(__VA_ARGS__, long) DEFINE(__VA_ARGS__, unsigned long) \
  DEFINE(__VA_ARGS__, long long) DEFINE(__VA_ARGS__, unsigned long long) DEFINE(__VA_ARGS__, float) DEFINE(__VA_ARGS__, double)

template <int bytes> struct __warplab_bits { typedef unsigned type; };
template <> struct __warplab_bits<8> { typedef unsigned long type; };
unsigned long __warplab_joined(unsigned, unsigned) WARPLAB_PURE("mov.b64 $0, {$1, $2}");

WARPLAB_SHUFFLE(__shfl_sync, idx, int, 31)
WARPLAB_SHUFFLE(__shfl_up_sync, up, unsigned, 0)
WARPLAB_SHUFFLE(__shfl_down_sync, down, unsigned, 31)
WARPLAB_SHUFFLE(__shfl_xor_sync, bfly, int, 31)

#define WARPLAB_MATCH(bits, T)                                                                  \
  unsigned __match_any_sync(unsigned, T) WARPLAB_PTX("match.any.sync.b" #bits " $0, $2, $1");   \
  unsigned __warplab_match_all(unsigned, T) WARPLAB_PTX("match.all.sync.b" #bits " $0, $2, $1"); \
  WARPLAB_INLINE unsigned __match_all_sync(unsigned mask, T value, int* all) {                  \
    unsigned lanes = __warplab_match_all(mask, value);                                          \
    *all = lanes != 0;                                                                          \
    return lanes;                                                                               \
  }
WARPLAB_MATCH(32, int) WARPLAB_MATCH(32, unsigned) WARPLAB_MATCH(32, float)
WARPLAB_MATCH(64, long) WARPLAB_MATCH(64, unsigned long) WARPLAB_MATCH(64, double)
WARPLAB_MATCH(64, long long) WARPLAB_MATCH(64, unsigned long long)

#if __CUDA_ARCH__ >= 800
#define WARPLAB_REDUX(name, T, type) T __reduce_##name##_sync(unsigned, T) WARPLAB_PTX("redux.sync." #name type " $0, $2, $1");
WARPLAB_REDUX(add, int, ".s32") WARPLAB_REDUX(min, int, ".s32") WARPLAB_REDUX(max, int, ".s32")
WARPLAB_REDUX(add, unsigned, ".u32") WARPLAB_REDUX(min, unsigned, ".u32") WARPLAB_REDUX(max, unsigned, ".u32")
WARPLAB_REDUX(and, unsigned, ".b32") WARPLAB_REDUX(or, unsigned, ".b32") WARPLAB_REDUX(xor, unsigned, ".b32")
#endif
