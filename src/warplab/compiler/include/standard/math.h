// <math.h> for answers. The compiler declares the functions for float and double; this adds the rest.
#pragma once

#define INFINITY __builtin_bit_cast(float, 0x7f800000)
#define NAN __builtin_bit_cast(float, 0x7fc00000)
#define HUGE_VALF __builtin_bit_cast(float, 0x7f800000)
#define HUGE_VAL __builtin_bit_cast(double, 0x7ff0000000000000LL)
#define MAXFLOAT 0x1.fffffep127f

#define M_E 2.718281828459045
#define M_LOG2E 1.4426950408889634
#define M_LOG10E 0.4342944819032518
#define M_LN2 0.6931471805599453
#define M_LN10 2.302585092994046
#define M_PI 3.141592653589793
#define M_PI_2 1.5707963267948966
#define M_PI_4 0.7853981633974483
#define M_1_PI 0.3183098861837907
#define M_2_PI 0.6366197723675814
#define M_2_SQRTPI 1.1283791670955126
#define M_SQRT2 1.4142135623730951
#define M_SQRT1_2 0.7071067811865476

// C++ takes an integer for a double, where NVRTC alone calls sqrt(n) ambiguous. Only integers have a remainder.
#define WARPLAB_FOR_INTEGERS(name)                     \
    template <class T, class = decltype(T() % 2)>      \
    __device__ __forceinline__ double name(T value) {  \
        return name(static_cast<double>(value));       \
    }
WARPLAB_FOR_INTEGERS(sqrt)
WARPLAB_FOR_INTEGERS(cbrt)
WARPLAB_FOR_INTEGERS(exp)
WARPLAB_FOR_INTEGERS(exp2)
WARPLAB_FOR_INTEGERS(log)
WARPLAB_FOR_INTEGERS(log2)
WARPLAB_FOR_INTEGERS(log10)
WARPLAB_FOR_INTEGERS(sin)
WARPLAB_FOR_INTEGERS(cos)
WARPLAB_FOR_INTEGERS(tan)
WARPLAB_FOR_INTEGERS(tanh)
WARPLAB_FOR_INTEGERS(fabs)
WARPLAB_FOR_INTEGERS(ceil)
WARPLAB_FOR_INTEGERS(floor)
WARPLAB_FOR_INTEGERS(round)
#undef WARPLAB_FOR_INTEGERS
