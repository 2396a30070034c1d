// The corners of C++, launched as those of textbook.cu are.
#include <cuda/std/cstdint>
#include <cuda/std/limits>
#include <cuda/std/type_traits>
#include <math_constants.h>

#define KERNEL(name) extern "C" __global__ void name(const float* a, const int* b, float* x, int* y, int n)
#define I (blockIdx.x * blockDim.x + threadIdx.x)

const int primes[] = {2, 3, 5, 7, 11};
__device__ const char* const names[] = {"zero", "one", "two"};
int unqualified(int v) { return v * primes[v % 5]; }
KERNEL(tables_and_strings) {
  const int steps[] = {4, -1, 9, 0, 3, 3};
  char word[] = "kernel";
  int length = 0;
  for (const char* c = names[I % 3]; *c; ++c) ++length;
  y[I] = steps[I % 6] + word[I % 7] + length + unqualified(I);
}

KERNEL(closed_forms) {
  long long wide = 0;
  int narrow = 0;
  for (int j = 0; j < b[I] % 40; ++j) narrow += j * j, wide += j;
  y[I] = narrow + wide;
}

KERNEL(idioms_that_the_optimiser_names) {
  unsigned u = b[I] * 2654435761u, v = b[I + 1] * 40503u;
  unsigned char c = u, d = v;
  int s = u, t = v;
  y += I * 8;
  y[0] = u << (v & 31) | u >> (-v & 31);
  y[1] = u >> 24 | (u >> 8 & 0xff00) | (u << 8 & 0xff0000) | u << 24;
  y[2] = u > v ? u - v : 0;
  y[3] = u + v < u ? ~0u : u + v;
  y[4] = (s > t) - (s < t);
  y[5] = min(c + d, 255) + max(min((short)s + (short)t, 32767), -32768);
  y[6] = v && u * v / v != u;
  y[7] = (__float_as_uint(a[I] * 1e38f) & 0x7fffffff) == 0x7f800000;
}

struct Flags { unsigned low : 3, middle : 17; int high : 4; bool on : 1; };
KERNEL(bit_fields) {
  Flags f;
  f.low = I, f.middle = b[I], f.high = -3, f.on = I & 1;
  y[I] = f.low + f.middle + f.high + f.on;
}

struct Matrix {
  float m[2][2];
  __device__ float& operator()(int r, int c) { return m[r][c]; }
  __device__ Matrix operator*(const Matrix& o) const {
    Matrix p{};
    for (int r = 0; r < 2; ++r)
      for (int c = 0; c < 2; ++c) p(r, c) = m[r][0] * o.m[0][c] + m[r][1] * o.m[1][c];
    return p;
  }
};
__device__ __noinline__ Matrix cubed(Matrix m) {
  m(0, 0) += 1;
  return m * m * m;
}
KERNEL(structs_by_value) {
  Matrix m = {{{a[I], 1}, {0.5f, a[I + 1]}}};
  x[I] = cubed(m)(I % 2, 1) + m(0, 0);
}

struct Padded { char tag; double weight; short count; };
KERNEL(padding_is_no_mistake) {
  Padded p;
  p.tag = I, p.weight = a[I], p.count = 3;
  __shared__ Padded staged[64];
  staged[threadIdx.x] = p;
  __syncthreads();
  Padded q = staged[63 - threadIdx.x];
  x[I] = q.tag + q.weight + q.count;
}

template <class... T> __device__ auto sum_of(T... v) { return (v + ...); }
template <class T> __device__ T widest(T v) {
  if constexpr (cuda::std::is_floating_point_v<T>) return -cuda::std::numeric_limits<T>::infinity() < v ? v : 0;
  else return cuda::std::numeric_limits<T>::max() - v;
}
template <class F> __device__ float twice(F f, float v) { return f(f(v)); }
enum class Mode : unsigned char { Add, Halve, Keep };
KERNEL(modern_cxx) {
  auto [p, q] = make_int2(b[I], b[I + 1]);
  float bias = a[I];
  for (int extra : {1, 2, 3}) p += extra;
  switch (static_cast<Mode>(I % 3)) {
    case Mode::Add: p += q; [[fallthrough]];
    case Mode::Halve: p /= 2; break;
    default: break;
  }
  y[I] = sum_of(p, q, 'a') + widest<cuda::std::uint16_t>(q);
  x[I] = twice([=](float v) { return v * 0.5f + bias; }, widest(bias)) + twice(sinf, CUDART_PI_F * bias);
}

struct Counter {
  int* cell;
  __device__ Counter(int* cell) : cell(cell) { *cell += 1; }
  __device__ ~Counter() { *cell *= 2; }
};
KERNEL(destructors_and_jumps) {
  int count = 0;
  for (int j = 0; j < 5; ++j) {
    Counter counter(&count);
    if ((b[I] + j) % 4 == 0) continue;
    if ((b[I] + j) % 7 == 0) goto done;
    count += j;
  }
done:
  y[I] = count;
}

__device__ int gcd(int p, int q) { return q ? gcd(q, p % q) : p; }
KERNEL(copies_of_memory) {
  int big[300] = {}, copy[300];
  big[I] = gcd(b[I], 360);
  memcpy(copy, big, sizeof big);
  unsigned char bytes[16] = {};
  memset(bytes, I, I % 16);
  y[I] = copy[I] + copy[299] + bytes[3];
}

KERNEL(pointers) {
  __shared__ float s[64];
  float own[2] = {1, 2};
  s[threadIdx.x] = a[I];
  __syncthreads();
  const float* chosen = I % 3 == 0 ? s + 5 : I % 3 == 1 ? own : a + I;
  const float* aligned = (const float*)((size_t)(a + I) & ~(size_t)15);
  x[I] = chosen[1] + *aligned + (aligned - a);
}

KERNEL(positions) {
  dim3 shape = blockDim;
  uint3 place = threadIdx;
  y[I] = (n > 5 ? threadIdx.x : blockIdx.x) + shape.x * shape.y + place.z + min(threadIdx.x, 7) + sizeof(long);
}

KERNEL(doubles_and_bools) {
  bool seen[3] = {a[I] > 0, b[I] % 2 == 0, false};
  double d = pow((double)a[I], 2) + fmod(a[I], 0.3f) + lround(a[I] * 3);
  int exponent;
  x[I] = d + frexpf(a[I], &exponent) + (seen[I % 3] ^ seen[0]);
  y[I] = exponent + (unsigned char)(a[I] * a[I] * 10) + signbit(a[I]) * 2 + isnan(sqrtf(fabsf(a[I])));
}

KERNEL(assembly) {
  unsigned total = b[I], lane;
  float v;
  asm volatile("mov.u32 %0, %%laneid;" : "=r"(lane));
  asm("{\n.reg .pred p;\nsetp.gt.u32 p, %1, %2;\n@p add.u32 %0, %0, %1;\n}" : "+r"(total) : "r"(lane), "n"(9));
  asm("ld.global.nc.f32 %0, [%1+4];" : "=f"(v) : "l"(a + I));
  y[I] = total, x[I] = v;
}

struct __align__(8) Complex {
  float re, im;
  __device__ Complex(float re = 0, float im = 0) : re(re), im(im) {}
};
KERNEL(shared_objects) {
  __shared__ Complex waves[8][8], first;
  waves[threadIdx.x / 8][threadIdx.x % 8] = Complex(a[I], pow(2, 0.5));
  if (threadIdx.x == 0) first = reinterpret_cast<const Complex*>(a)[3];
  __syncthreads();
  Complex wave = waves[threadIdx.x % 8][threadIdx.x / 8];
  reinterpret_cast<Complex*>(x)[I] = Complex(wave.re + first.re, wave.im * first.im);
}

KERNEL(vectors_seen_as_other_types) {
  float4 v = reinterpret_cast<const float4*>(a)[I];
  short* shorts = reinterpret_cast<short*>(&v);
  shorts[2] = I, shorts[4] = shorts[7];
  long long* longs = reinterpret_cast<long long*>(&v);
  longs[0] ^= longs[1];
  reinterpret_cast<int4*>(y)[I] = *reinterpret_cast<int4*>(&v);
}

KERNEL(printing) {
  assert(n == 100 && "the launch");
  if (I == 70) printf("%s %d %5.2f %lld %c %u%%\n", names[b[I] % 3], -n, a[I], 1ll << 40, 'k', blockDim.x);
}
