// flags: --target-env opencl2.0
// clang: -cl-std=CL2.0 -g -Xclang -cl-ext=+cl_khr_gl_msaa_sharing
// levels: O0
// error: OpenCL 2.0 does not allow a multisampled image
// error: from [..]multisampled.cl:6
kernel void k(read_only image2d_msaa_t image) {}
