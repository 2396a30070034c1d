// Copies from global to shared memory. They are asynchronous from compute capability 8.0 on, and plain before.
#pragma once

#if __CUDA_ARCH__ >= 800
void __warplab_copy4(size_t, const void*) WARPLAB_PTX("cp.async.ca.shared.global [$1+0], [$2+0], 4");
void __warplab_copy8(size_t, const void*) WARPLAB_PTX("cp.async.ca.shared.global [$1+0], [$2+0], 8");
void __warplab_copy16(size_t, const void*) WARPLAB_PTX("cp.async.cg.shared.global [$1+0], [$2+0], 16");
#define WARPLAB_COPY(bytes, T) __warplab_copy##bytes(__cvta_generic_to_shared(target), source)
#define WARPLAB_WAIT(groups) case groups: asm volatile("cp.async.wait_group " #groups ";" ::: "memory"); break;

void __pipeline_commit() WARPLAB_PTX("cp.async.commit_group");
WARPLAB_INLINE void __pipeline_wait_prior(size_t pending) {
  switch (pending) {
    WARPLAB_WAIT(0) WARPLAB_WAIT(1) WARPLAB_WAIT(2) WARPLAB_WAIT(3)
    WARPLAB_WAIT(4) WARPLAB_WAIT(5) WARPLAB_WAIT(6) WARPLAB_WAIT(7)
    default: WARPLAB_WAIT(8)
  }
}
#else
#define WARPLAB_COPY(bytes, T) *(T*)target = *(const T*)source

WARPLAB_INLINE void __pipeline_commit() {}
WARPLAB_INLINE void __pipeline_wait_prior(size_t) {}
#endif

WARPLAB_INLINE void __pipeline_memcpy_async(void* target, const void* source, size_t size, size_t zeros = 0) {
  if (zeros) {
    for (size_t i = 0; i < size; ++i) ((char*)target)[i] = i < size - zeros ? ((const char*)source)[i] : 0;
  } else if (size == 16) {
    WARPLAB_COPY(16, int4);
  } else if (size == 8) {
    WARPLAB_COPY(8, int2);
  } else {
    WARPLAB_COPY(4, int);
  }
}
