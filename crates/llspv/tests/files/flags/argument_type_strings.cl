// flags: --preserve-ocl-kernel-arg-type-metadata-through-string
// check: OpString "kernel_arg_type.k.real*,uint,"
// check: OpString "kernel_arg_type_qual.k.restrict const,,"
typedef float real;
kernel void k(global const real *restrict x, unsigned n) {}
