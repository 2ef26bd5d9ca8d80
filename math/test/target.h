// Stands in for the operations in which targets differ. The test's copy of the library calls these
// functions in place of its `llvm.fmuladd`, its `fdiv float` and the `llvm.sqrt` that it corrects.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <type_traits>

struct Target {
    const char *name;
    bool is_fused;
    // A quotient of floats is off by up to 2.5 ulp, as OpenCL and Vulkan allow.
    bool is_inexact;
};

inline constexpr std::array TARGETS = {
    Target{"fused", true, false},
    Target{"unfused", false, false},
    Target{"fused with inexact division", true, true},
    Target{"unfused with inexact division", false, true},
};

inline thread_local Target target = TARGETS[0];

template <class T> using Bits = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;

// Moves x away from zero by a number of ulp, or towards it.
template <class T> T nudge(T x, int ulp) {
    return std::bit_cast<T>(std::bit_cast<Bits<T>>(x) + ulp);
}

// On an inexact target, moves a normal x by up to `most` ulp, in a direction that its bits choose.
template <class T> T disturb(T x, int most) {
    uint32_t hash = uint32_t(std::bit_cast<Bits<T>>(x)) * 0x9e3779b9U >> 16;
    T moved = nudge(x, int(hash % (2 * most + 1)) - most);
    return target.is_inexact && std::isnormal(x) && std::isnormal(moved) ? moved : x;
}

template <class T> T mad(T a, T b, T c) { return target.is_fused ? std::fma(a, b, c) : a * b + c; }

extern "C" {
[[gnu::used]] inline float target_fmuladd_f32(float a, float b, float c) { return mad(a, b, c); }
[[gnu::used]] inline double target_fmuladd_f64(double a, double b, double c) {
    return mad(a, b, c);
}
[[gnu::used]] inline float target_sqrt_f32(float x) { return disturb(std::sqrt(x), 31); }
[[gnu::used]] inline double target_sqrt_f64(double x) {
    // Vulkan promises a double only the precision of a float.
    double root = std::sqrt(x);
    return target.is_inexact ? disturb(float(root), 15) : root;
}

// Devices multiply by an estimate of the reciprocal, which is exact for a power of two.
[[gnu::used]] inline float target_divide(float a, float b) {
    bool is_power_of_two = std::bit_cast<uint32_t>(b) << 9 == 0;
    double exact = double(a) / b;
    float moved = disturb(a / b, 2);
    // Two steps up across a power of two can be more than 2.5 ulp.
    return is_power_of_two || std::ilogb(moved) > std::ilogb(exact) ? a / b : moved;
}
}
