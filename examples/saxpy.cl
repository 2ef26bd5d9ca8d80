// saxpy.ll is what this command makes of the kernel:
//     clang-22 --target=spir64 -cl-std=CL1.2 -O2 -fno-discard-value-names -S -emit-llvm saxpy.cl
kernel void saxpy(float a, global const float *x, global float *y) {
    size_t i = get_global_id(0);
    y[i] = a * x[i] + y[i];
}
