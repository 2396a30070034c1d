// Stands in for CuPy's header of this name where CuPy is not installed: the same layout, and the same names.
// The functions are the textbook formulas. They may differ from CuPy's in the last digits, and at infinities.
#pragma once

#define WARPLAB_COMPLEX template <typename T> __host__ __device__ inline

namespace thrust {

template <typename T>
struct __align__(2 * sizeof(T)) complex {
    using value_type = T;

    complex() = default;
    __host__ __device__ complex(const T& re, const T& im = T()) : re(re), im(im) {}
    template <typename U>
    __host__ __device__ complex(const complex<U>& z) : re(T(z.real())), im(T(z.imag())) {}

    __host__ __device__ T real() const { return re; }
    __host__ __device__ T imag() const { return im; }
    __host__ __device__ void real(T value) { re = value; }
    __host__ __device__ void imag(T value) { im = value; }

    __host__ __device__ complex& operator+=(const complex z) { return *this = *this + z; }
    __host__ __device__ complex& operator-=(const complex z) { return *this = *this - z; }
    __host__ __device__ complex& operator*=(const complex z) { return *this = *this * z; }
    __host__ __device__ complex& operator/=(const complex z) { return *this = *this / z; }

private:
    T re, im;
};

WARPLAB_COMPLEX T real(const complex<T>& z) { return z.real(); }
WARPLAB_COMPLEX T imag(const complex<T>& z) { return z.imag(); }
WARPLAB_COMPLEX T abs(const complex<T>& z) { return ::hypot(z.real(), z.imag()); }
WARPLAB_COMPLEX T arg(const complex<T>& z) { return ::atan2(z.imag(), z.real()); }
WARPLAB_COMPLEX T norm(const complex<T>& z) { return z.real() * z.real() + z.imag() * z.imag(); }
WARPLAB_COMPLEX complex<T> conj(const complex<T>& z) { return {z.real(), -z.imag()}; }
WARPLAB_COMPLEX complex<T> polar(const T& r, const T& angle = 0) { return {r * ::cos(angle), r * ::sin(angle)}; }

WARPLAB_COMPLEX complex<T> operator+(const complex<T>& z) { return z; }
WARPLAB_COMPLEX complex<T> operator-(const complex<T>& z) { return {-z.real(), -z.imag()}; }
WARPLAB_COMPLEX complex<T> operator+(const complex<T>& z, const T& x) { return {z.real() + x, z.imag()}; }
WARPLAB_COMPLEX complex<T> operator-(const complex<T>& z, const T& x) { return {z.real() - x, z.imag()}; }
WARPLAB_COMPLEX complex<T> operator*(const complex<T>& z, const T& x) { return {z.real() * x, z.imag() * x}; }
WARPLAB_COMPLEX complex<T> operator/(const complex<T>& z, const T& x) { return {z.real() / x, z.imag() / x}; }
WARPLAB_COMPLEX complex<T> operator+(const T& x, const complex<T>& z) { return z + x; }
WARPLAB_COMPLEX complex<T> operator-(const T& x, const complex<T>& z) { return -z + x; }
WARPLAB_COMPLEX complex<T> operator*(const T& x, const complex<T>& z) { return z * x; }

WARPLAB_COMPLEX complex<T> operator+(const complex<T>& a, const complex<T>& b) {
    return {a.real() + b.real(), a.imag() + b.imag()};
}
WARPLAB_COMPLEX complex<T> operator-(const complex<T>& a, const complex<T>& b) {
    return {a.real() - b.real(), a.imag() - b.imag()};
}
WARPLAB_COMPLEX complex<T> operator*(const complex<T>& a, const complex<T>& b) {
    return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}
WARPLAB_COMPLEX complex<T> operator/(const complex<T>& a, const complex<T>& b) {
    const T scale = ::fmax(::fabs(b.real()), ::fabs(b.imag()));  // so that the norm cannot overflow
    const complex<T> scaled = b / scale;
    return a / scale * conj(scaled) / norm(scaled);
}
WARPLAB_COMPLEX complex<T> operator/(const T& x, const complex<T>& z) { return complex<T>(x) / z; }

WARPLAB_COMPLEX bool operator==(const complex<T>& a, const complex<T>& b) {
    return a.real() == b.real() && a.imag() == b.imag();
}
WARPLAB_COMPLEX bool operator==(const complex<T>& z, const T& x) { return z == complex<T>(x); }
WARPLAB_COMPLEX bool operator==(const T& x, const complex<T>& z) { return z == x; }
WARPLAB_COMPLEX bool operator!=(const complex<T>& a, const complex<T>& b) { return !(a == b); }
WARPLAB_COMPLEX bool operator!=(const complex<T>& z, const T& x) { return !(z == x); }
WARPLAB_COMPLEX bool operator!=(const T& x, const complex<T>& z) { return !(z == x); }

// As in NumPy, the real parts decide, and then the imaginary ones.
WARPLAB_COMPLEX bool operator<(const complex<T>& a, const complex<T>& b) {
    return a.real() == b.real() ? a.imag() < b.imag() : a.real() < b.real();
}
WARPLAB_COMPLEX bool operator>(const complex<T>& a, const complex<T>& b) { return b < a; }
WARPLAB_COMPLEX bool operator<=(const complex<T>& a, const complex<T>& b) { return a < b || a == b; }
WARPLAB_COMPLEX bool operator>=(const complex<T>& a, const complex<T>& b) { return b <= a; }

WARPLAB_COMPLEX complex<T> exp(const complex<T>& z) { return polar(T(::exp(z.real())), z.imag()); }
WARPLAB_COMPLEX complex<T> log(const complex<T>& z) { return {::log(abs(z)), arg(z)}; }
WARPLAB_COMPLEX complex<T> log10(const complex<T>& z) { return log(z) * T(0.43429448190325182765); }
WARPLAB_COMPLEX complex<T> pow(const complex<T>& z, const complex<T>& power) {
    return z == T(0) ? complex<T>(power == T(0) ? 1 : 0) : exp(log(z) * power);
}
WARPLAB_COMPLEX complex<T> pow(const T& x, const complex<T>& power) { return pow(complex<T>(x), power); }
template <typename T, typename U>
__host__ __device__ inline complex<T> pow(const complex<T>& z, const U& power) {
    return pow(z, complex<T>(power));
}
WARPLAB_COMPLEX complex<T> sqrt(const complex<T>& z) {
    if (z == T(0)) return z;
    const T larger = ::sqrt((abs(z) + ::fabs(z.real())) / 2), smaller = ::fabs(z.imag()) / (2 * larger);
    if (z.real() < 0) return {smaller, ::copysign(larger, z.imag())};
    return {larger, ::copysign(smaller, z.imag())};
}

namespace detail {
WARPLAB_COMPLEX complex<T> times_i(const complex<T>& z) { return {-z.imag(), z.real()}; }
WARPLAB_COMPLEX complex<T> over_i(const complex<T>& z) { return {z.imag(), -z.real()}; }
}

WARPLAB_COMPLEX complex<T> sinh(const complex<T>& z) {
    return {::sinh(z.real()) * ::cos(z.imag()), ::cosh(z.real()) * ::sin(z.imag())};
}
WARPLAB_COMPLEX complex<T> cosh(const complex<T>& z) {
    return {::cosh(z.real()) * ::cos(z.imag()), ::sinh(z.real()) * ::sin(z.imag())};
}
WARPLAB_COMPLEX complex<T> tanh(const complex<T>& z) {
    const T a = ::tanh(z.real()), b = ::tan(z.imag());
    return complex<T>(a, b) / complex<T>(1, a * b);
}
WARPLAB_COMPLEX complex<T> asinh(const complex<T>& z) {
    const T sign = ::copysign(T(1), z.real());  // in the left half-plane the sum would cancel
    return sign * log(sign * z + sqrt(z * z + T(1)));
}
WARPLAB_COMPLEX complex<T> acosh(const complex<T>& z) { return log(z + sqrt(z + T(1)) * sqrt(z - T(1))); }
WARPLAB_COMPLEX complex<T> atanh(const complex<T>& z) { return (log(T(1) + z) - log(T(1) - z)) / T(2); }
WARPLAB_COMPLEX complex<T> sin(const complex<T>& z) { return detail::over_i(sinh(detail::times_i(z))); }
WARPLAB_COMPLEX complex<T> cos(const complex<T>& z) { return cosh(detail::times_i(z)); }
WARPLAB_COMPLEX complex<T> tan(const complex<T>& z) { return detail::over_i(tanh(detail::times_i(z))); }
WARPLAB_COMPLEX complex<T> asin(const complex<T>& z) { return detail::over_i(asinh(detail::times_i(z))); }
WARPLAB_COMPLEX complex<T> acos(const complex<T>& z) { return T(1.57079632679489661923) - asin(z); }
WARPLAB_COMPLEX complex<T> atan(const complex<T>& z) { return detail::over_i(atanh(detail::times_i(z))); }

}  // namespace thrust

// A call with a complex argument finds the functions above by itself.
using thrust::complex;

WARPLAB_COMPLEX bool isnan(complex<T> z) { return isnan(z.real()) || isnan(z.imag()); }
WARPLAB_COMPLEX bool isinf(complex<T> z) { return isinf(z.real()) || isinf(z.imag()); }
WARPLAB_COMPLEX bool isfinite(complex<T> z) { return !isnan(z) && !isinf(z); }
WARPLAB_COMPLEX complex<T> log1p(complex<T> z) { return log(z + T(1)); }
WARPLAB_COMPLEX complex<T> log2(complex<T> z) { return log(z) * T(1.44269504088896340736); }
WARPLAB_COMPLEX complex<T> expm1(complex<T> z) { return exp(z) - T(1); }
WARPLAB_COMPLEX complex<T> rint(complex<T> z) { return {rint(z.real()), rint(z.imag())}; }
WARPLAB_COMPLEX complex<T> min(complex<T> a, complex<T> b) { return isnan(b) || a < b ? a : b; }
WARPLAB_COMPLEX complex<T> max(complex<T> a, complex<T> b) { return isnan(b) || a > b ? a : b; }

#undef WARPLAB_COMPLEX
