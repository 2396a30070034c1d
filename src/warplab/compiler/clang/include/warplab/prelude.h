// What NVRTC knows without any header. Every compile reads this, in a browser too, so most of it is declarations.
#pragma once
#pragma clang system_header

#define __CUDACC__ 1
#define __CUDACC_RTC__ 1
#define __CUDACC_VER_MAJOR__ 13
#define __CUDACC_VER_MINOR__ 0
#define __CUDACC_VER_BUILD__ 0
#define CUDART_VERSION 13000
#define NULL 0

#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __host__
#define __shared__ __attribute__((shared))
// Clang puts whatever is const into constant memory. The section tells the lowering what really belongs there.
#define __constant__ __attribute__((constant, section("constant")))
#define __managed__ __device__
#define __grid_constant__
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __inline_hint__
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __maxnreg__(count)
#define __builtin_assume_aligned(pointer, ...) ((void*)(pointer))
#define __assume(condition) __builtin_assume(condition)

// As under CuPy, a function with no qualifier is a device function.
#pragma clang force_cuda_host_device begin

// Code that carries the line of its call.
#define WARPLAB_INLINE inline __attribute__((always_inline, nodebug))
// A function that is one instruction. $0 is its result, and $1 its first argument.
#define WARPLAB_PTX(instruction) __asm__("ptx " instruction)
#define WARPLAB_PURE(instruction) __asm__("ptx " instruction) __attribute__((const, noconvergent))
#define WARPLAB_PURE1(name) WARPLAB_PURE(name " $0, $1")
#define WARPLAB_PURE2(name) WARPLAB_PURE(name " $0, $1, $2")
#define WARPLAB_PURE3(name) WARPLAB_PURE(name " $0, $1, $2, $3")

typedef unsigned long size_t;
typedef long ptrdiff_t;
typedef long clock_t;

namespace std {
using ::ptrdiff_t;
using ::size_t;
template <class T> WARPLAB_INLINE constexpr T&& forward(__remove_reference_t(T) & value) { return static_cast<T&&>(value); }
template <class T> WARPLAB_INLINE constexpr __remove_reference_t(T) && move(T&& value) {
  return static_cast<__remove_reference_t(T)&&>(value);
}
template <class T> class initializer_list {
  const T* first = nullptr;
  size_t length = 0;

 public:
  WARPLAB_INLINE constexpr size_t size() const { return length; }
  WARPLAB_INLINE constexpr const T* begin() const { return first; }
  WARPLAB_INLINE constexpr const T* end() const { return first + length; }
};
}  // namespace std

extern "C" {
int printf(const char*, ...);
void* malloc(size_t);
void free(void*);
void __assertfail(const char*, const char*, unsigned, const char*, size_t);
}
WARPLAB_INLINE void* operator new(size_t, void* place) { return place; }

// Called directly, the built-in knows how its arguments are aligned.
#define memcpy(...) __builtin_memcpy(__VA_ARGS__)
#define memset(...) __builtin_memset(__VA_ARGS__)

template <bool> struct __warplab_only_if;
template <> struct __warplab_only_if<true> { typedef void type; };

template <class T> union __warplab_unconstructed {
  T value;
  __warplab_unconstructed() {}
  ~__warplab_unconstructed() {}
};

#include "vectors.h"

#include "integers.h"
#include "floats.h"
#include "threads.h"
#include "atomics.h"
