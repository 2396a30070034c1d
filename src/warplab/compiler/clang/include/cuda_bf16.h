// Brain floats: the upper half of a float.
#pragma once
#include "cuda_fp16.h"
#define _ONE __nv_bfloat16
#define _PAIR __nv_bfloat162
#define _RAW __nv_bfloat16_raw
#define _NAME(before, after) before##bfloat16##after
#define _TYPE ".bf16"
#define _BROADCAST __bfloat162bfloat162
#define _INFINITY_BITS 0x7F80
#include "warplab/narrow_float.h"

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
