/* The __spirv_* builtins, for clang's C++ and OpenCL C. Made by `llspv --builtin-header`. */
#ifndef __SPIRV_BUILTIN_DECLARATIONS__
#define __SPIRV_BUILTIN_DECLARATIONS__ 1
#pragma clang system_header

#if defined(__OPENCL_C_VERSION__) || defined(__OPENCL_CPP_VERSION__)
#define __SPIRV_OPENCL 1
#define __SPIRV_IN_PRIVATE __private
#define __SPIRV_IN_GLOBAL __global
#define __SPIRV_IN_CONSTANT __constant
#define __SPIRV_IN_LOCAL __local
#define __SPIRV_IN_GENERIC __generic
#if __OPENCL_C_VERSION__ == 200 || __OPENCL_CPP_VERSION__ == 100
#define __SPIRV_2_0 1
#endif
#if __SPIRV_2_0 || defined(__opencl_c_generic_address_space)
#define __SPIRV_GENERIC 1
#endif
#if __SPIRV_2_0 || defined(__opencl_c_device_enqueue)
#define __SPIRV_ENQUEUE 1
#endif
#if __SPIRV_2_0 || defined(__opencl_c_pipes)
#define __SPIRV_PIPES 1
#endif
#if __SPIRV_2_0 || defined(__opencl_c_read_write_images)
#define __SPIRV_READ_WRITE 1
#endif
#if __SPIRV_2_0 || __OPENCL_C_VERSION__ == 120 || defined(__opencl_c_images)
#define __SPIRV_IMAGES 1
#endif
#if __SPIRV_2_0 || defined(cl_khr_3d_image_writes)
#define __SPIRV_WRITE_3D 1
#endif
#if __SPIRV_2_0 || defined(cl_khr_depth_images)
#define __SPIRV_DEPTH 1
#endif
#ifdef cl_khr_gl_msaa_sharing
#define __SPIRV_MSAA 1
#endif
#ifdef cl_khr_fp64
#define __SPIRV_DOUBLE 1
#endif
#ifdef cl_khr_fp16
#define __SPIRV_HALF 1
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
typedef half __spirv_half;
typedef long __spirv_long;
typedef unsigned long __spirv_ulong;
#else
#define __SPIRV_CXX 1
#define __SPIRV_IN_PRIVATE __attribute__((opencl_private))
#define __SPIRV_IN_GLOBAL __attribute__((opencl_global))
#define __SPIRV_IN_CONSTANT __attribute__((opencl_constant))
#define __SPIRV_IN_LOCAL __attribute__((opencl_local))
#define __SPIRV_IN_GENERIC __attribute__((opencl_generic))
#define __SPIRV_GENERIC 1
#define __SPIRV_DOUBLE 1
#define __SPIRV_HALF 1
typedef _Float16 __spirv_half;
typedef __INT64_TYPE__ __spirv_long;
typedef __UINT64_TYPE__ __spirv_ulong;
#endif

#ifdef __cplusplus
#define __SPIRV_CALL __attribute__((nothrow))
#else
#define __SPIRV_CALL __attribute__((overloadable, nothrow))
#endif
#define __SPIRV_CONST __SPIRV_CALL __attribute__((const))
#define __SPIRV_PURE __SPIRV_CALL __attribute__((pure))
#define __SPIRV_CONVERGENT __SPIRV_CALL __attribute__((convergent))

typedef char __spirv_char;
typedef signed char __spirv_schar;
typedef unsigned char __spirv_uchar;
typedef short __spirv_short;
typedef unsigned short __spirv_ushort;
typedef int __spirv_int;
typedef unsigned int __spirv_uint;
typedef __SIZE_TYPE__ __spirv_size_t;
typedef float __spirv_float;
#if __SPIRV_DOUBLE
typedef double __spirv_double;
#endif

/* SPIR-V's numbers. Only scopes and memory semantics need not be constants. */
typedef int __spirv_Scope, __spirv_MemorySemantics, __spirv_GroupOperation, __spirv_ImageOperands,
    __spirv_StorageClass, __spirv_FPRoundingMode;
