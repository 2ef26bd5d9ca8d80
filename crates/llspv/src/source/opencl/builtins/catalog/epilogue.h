
#if __SPIRV_OPENCL && __SPIRV_HALF
#pragma OPENCL EXTENSION cl_khr_fp16 : disable
#endif
#endif
