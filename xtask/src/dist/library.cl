// A library of builtins, for the training runs of `cargo xtask dist`. It is never run.
//
// It is in the style of those that drivers ship as SPIR-V: hundreds of small exported overloads,
// some of which have the name of a builtin that the library also uses as an instruction.

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define OVERLOAD __attribute__((overloadable))

// The overload of `NAME` uses the instruction `OP` for one half of a vector, and the narrower
// overload for the other.
#define HALVES(NAME, OP, T, HALF)                                                                  \
    OVERLOAD HALF __spirv_ocl_##OP(HALF);                                                          \
    OVERLOAD T NAME(T x) { return (T)(__spirv_ocl_##OP(x.lo), NAME(x.hi)); }
#define UNARY(NAME, OP, T)                                                                         \
    OVERLOAD T __spirv_ocl_##OP(T);                                                                \
    OVERLOAD T NAME(T x) {                                                                         \
        constant T *row = T##_table + ((int)x & 6);                                                \
        return x < row[0] ? __spirv_ocl_##OP(x) * row[1] : x + row[1];                             \
    }                                                                                              \
    HALVES(NAME, OP, T##2, T)                                                                      \
    HALVES(NAME, OP, T##4, T##2)                                                                   \
    HALVES(NAME, OP, T##8, T##4)                                                                   \
    HALVES(NAME, OP, T##16, T##8)
#define PAIR(NAME, OP, T)                                                                          \
    OVERLOAD T __spirv_ocl_##OP(T, T);                                                             \
    OVERLOAD void NAME(T x, T y, global T *result) { *result = __spirv_ocl_##OP(x, y); }           \
    OVERLOAD T NAME(T x, T y) { return __spirv_ocl_##OP(x, y) - x; }
#define BINARY(NAME, OP, T)                                                                        \
    PAIR(NAME, OP, T)                                                                              \
    PAIR(NAME, OP, T##2)                                                                           \
    PAIR(NAME, OP, T##3)                                                                           \
    PAIR(NAME, OP, T##4)                                                                           \
    PAIR(NAME, OP, T##8)                                                                           \
    PAIR(NAME, OP, T##16)
#define TYPES(FORM, NAME, OP) FORM(NAME, OP, half) FORM(NAME, OP, float) FORM(NAME, OP, double)
#define BOTH(FORM, OP) TYPES(FORM, OP, OP) TYPES(FORM, own_##OP, OP)

#define DECLARE(T)                                                                                 \
    typedef T T##2 __attribute__((ext_vector_type(2)));                                            \
    typedef T T##3 __attribute__((ext_vector_type(3)));                                            \
    typedef T T##4 __attribute__((ext_vector_type(4)));                                            \
    typedef T T##8 __attribute__((ext_vector_type(8)));                                            \
    typedef T T##16 __attribute__((ext_vector_type(16)));                                          \
    constant T T##_table[] = {1.5, 2.25, 3.375, 5.0625, 7.5, 11.25, 17, 25.5};

DECLARE(half)
DECLARE(float)
DECLARE(double)

BOTH(UNARY, atan)
BOTH(UNARY, cos)
BOTH(UNARY, erf)
BOTH(UNARY, exp2)
BOTH(UNARY, log)
BOTH(UNARY, tanh)
BOTH(BINARY, fdim)
BOTH(BINARY, hypot)
BOTH(BINARY, pow)
TYPES(UNARY, own_ceil, ceil)
TYPES(UNARY, own_fabs, fabs)
TYPES(UNARY, own_rsqrt, rsqrt)
TYPES(UNARY, own_sqrt, sqrt)
TYPES(BINARY, own_copysign, copysign)
TYPES(BINARY, own_fmax, fmax)
TYPES(BINARY, own_nextafter, nextafter)
