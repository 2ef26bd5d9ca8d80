// clang: -cl-std=CL2.0
// expect: 64770 2 -254 -510 -254 -510 0x7fffffff
// case: with
// flags: --spirv-ext=+SPV_KHR_integer_dot_product --spirv-max-version=1.4
// case: without
// Without the extension, or a version that has them, they are sums of products.
// check: ; Version: 1.0
// check-not: Dot
kernel void k(global int *out) {
    uchar4 a = (uchar4)(255, 0, 0, 0), b = (uchar4)(254, 0, 0, 0);
    out[0] = dot(a, b);
    out[1] = dot(as_char4(a), as_char4(b));
    out[2] = dot(as_char4(a), b);
    out[3] = dot(a, as_char4(b));
    out[4] = dot_4x8packed_su_int(255, 254);
    out[5] = dot_4x8packed_us_int(255, 254);
    out[6] = dot_acc_sat(as_char4(a), as_char4(b), INT_MAX - 1);
}
