// The vector types, and the built-in variables that say where a thread is.
#define WARPLAB_VECTORS(name, T)                                                             \
  struct name##1 { T x; };                                                                   \
  struct __align__(2 * sizeof(T)) name##2 { T x, y; };                                       \
  struct name##3 { T x, y, z; };                                                             \
  struct __align__(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; };            \
  WARPLAB_INLINE name##1 make_##name##1(T x) { return {x}; }                                 \
  WARPLAB_INLINE name##2 make_##name##2(T x, T y) { return {x, y}; }                         \
  WARPLAB_INLINE name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }                 \
  WARPLAB_INLINE name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }

WARPLAB_VECTORS(char, signed char)
WARPLAB_VECTORS(uchar, unsigned char)
WARPLAB_VECTORS(short, short)
WARPLAB_VECTORS(ushort, unsigned short)
WARPLAB_VECTORS(int, int)
WARPLAB_VECTORS(uint, unsigned)
WARPLAB_VECTORS(long, long)
WARPLAB_VECTORS(ulong, unsigned long)
WARPLAB_VECTORS(longlong, long long)
WARPLAB_VECTORS(ulonglong, unsigned long long)
WARPLAB_VECTORS(float, float)
WARPLAB_VECTORS(double, double)

struct dim3 {
  unsigned x, y, z;
  WARPLAB_INLINE constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  WARPLAB_INLINE constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  WARPLAB_INLINE constexpr operator uint3() const { return {x, y, z}; }
};

// Reading a property calls its function, so threadIdx.x is a special register and no memory.
#define WARPLAB_AXIS(special, axis)                      \
  __declspec(property(get = read_##axis)) unsigned axis; \
  static WARPLAB_INLINE unsigned read_##axis() { return __nvvm_read_ptx_sreg_##special##_##axis(); }
#define WARPLAB_POSITION(name, special)                                             \
  struct __##name##_t {                                                             \
    WARPLAB_AXIS(special, x) WARPLAB_AXIS(special, y) WARPLAB_AXIS(special, z)      \
    WARPLAB_INLINE operator uint3() const { return {read_x(), read_y(), read_z()}; } \
    WARPLAB_INLINE operator dim3() const { return {read_x(), read_y(), read_z()}; }  \
  };                                                                                \
  extern const __device__ __##name##_t name;

WARPLAB_POSITION(threadIdx, tid)
WARPLAB_POSITION(blockIdx, ctaid)
WARPLAB_POSITION(blockDim, ntid)
WARPLAB_POSITION(gridDim, nctaid)
constexpr int warpSize = 32;
