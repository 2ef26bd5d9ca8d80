// True is 1 for a scalar and -1 in a vector, and only the sign of a lane is tested.
// expect: 1 0 1 0 1 1 0 1 1  -1 0 0 -1 -1 0  0 1 0 1 0 1  20 10 20
kernel void k(global int *out) {
    *out++ = isnan(NAN), *out++ = isequal(NAN, NAN), *out++ = isnotequal(NAN, NAN);
    *out++ = islessgreater(NAN, 1.0f), *out++ = islessgreater(2.0, 1.0);
    *out++ = isunordered(1.0f, NAN), *out++ = isnormal(0.0f), *out++ = signbit(-0.0);
    *out++ = islessequal(1.0f, 1.0f);
    vstore2(isless((float2)(1, 3), (float2)2), 0, out);
    vstore2(convert_int2(isinf((double2)(1, INFINITY))), 1, out);
    vstore2(isgreater((float2)(3, NAN), (float2)2), 2, out);
    out += 6;
    *out++ = any((int2)(1, 2)), *out++ = any((char3)(1, -2, 0));
    *out++ = all((long2)(1, -1)), *out++ = all((short4)-5);
    *out++ = any(1), *out++ = all(-1);
    *out++ = select(10, 20, 1);
    vstore2(select((int2)10, (int2)20, (uint2)(1, 1u << 31)), 0, out);
}
