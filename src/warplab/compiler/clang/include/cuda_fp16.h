// Half precision.
#pragma once
#define _ONE __half
#define _PAIR __half2
#define _RAW __half_raw
#define _NAME(before, after) before##half##after
#define _TYPE ".f16"
#define _BROADCAST __half2half2
#define _INFINITY_BITS 0x7C00
#include "warplab/narrow_float.h"

typedef __half half, __nv_half, nv_half;
typedef __half2 half2, __nv_half2, nv_half2;

#define CUDART_INF_FP16 __ushort_as_half(0x7C00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7FFF)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7BFF)
#define CUDART_ONE_FP16 __ushort_as_half(0x3C00)
#define CUDART_ZERO_FP16 __ushort_as_half(0)
