#define GLOBAL __attribute__((opencl_global))
#define NOINLINE __attribute__((noinline))
#ifdef __cplusplus
#define KERNEL extern "C" __attribute__((device_kernel))
#else
#define KERNEL __attribute__((device_kernel))
#endif
