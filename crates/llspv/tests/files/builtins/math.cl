// Operand order, scalars among vectors, and results through pointers in each address space.
// llvm: 14 22
// expect: f32 ~4ulp 8 1.5 -0.5 2.3561945 7 8 3  2 3 1 2 4 12  2 3 2.5 6  0 1 0.15625 1  1 2
//   0.75 -2 0.75 4 -0.25 -1 -1 4 nan  3 180 -1 0 1
// kernel: geometric
// expect: f32 ~4ulp 6 32 5 5 0.6 0.8 -3 6 -3 0
// kernel: approximate
// expect: f32 ~1e-3 0.25 3 1.5 8
kernel void k(global float *out) {
    local int exponent;
    *out++ = pow(2.0f, 3.0f);
    *out++ = fmod(5.5f, 2.0f);
    *out++ = remainder(5.5f, 2.0f);
    *out++ = atan2(1.0f, -1.0f);
    *out++ = fma(2.0f, 3.0f, 1.0f);
    *out++ = pown(2.0f, 3);
    *out++ = rootn(27.0, 3);
#define PAIR(value) vstore2(value, 0, out), out += 2
    PAIR(fmax((float2)(1, 3), 2.0f));
    PAIR(min((float2)(1, 3), 2.0f));
    PAIR(ldexp((float2)(1, 3), 2));
    PAIR(clamp((float2)(1, 9), 2.0f, 3.0f));
    PAIR(mix((float2)(0, 4), (float2)(10, 12), 0.25f));
    PAIR(step(2.0f, (float2)(1, 3)));
    PAIR(smoothstep(0.0f, 4.0f, (float2)(1, 5)));
    PAIR(fabs((float2)(-1, 2)));
    out[0] = fract(-1.25f, out + 1);
    out[2] = frexp(12.0f, &exponent);
    out[3] = exponent;
    float whole;
    out[4] = modf(-1.25f, &whole);
    out[5] = whole;
    int quotient;
    out[6] = remquo(7.0f, 2.0f, &quotient);
    out[7] = quotient;
    out[8] = nan(0u);
    out[9] = ilogb(9.0f);
    out[10] = degrees(M_PI_F);
    out[11] = sign(-3.0f);
    out[12] = sincos(0.0f, out + 13);
}

kernel void geometric(global float *out) {
    out[0] = dot(2.0f, 3.0f);
    out[1] = dot((float3)(1, 2, 3), (float3)(4, 5, 6));
    out[2] = length((float2)(3, 4));
    out[3] = distance(2.0f, 7.0f);
    vstore2(normalize((float2)(3, 4)), 2, out);
    vstore4(cross((float4)(1, 2, 3, 9), (float4)(4, 5, 6, 9)), 0, out + 6);
}

kernel void approximate(global float *out) {
    out[0] = native_recip(4.0f);
    out[1] = half_sqrt(9.0f);
    out[2] = native_divide(3.0f, 2.0f);
    out[3] = half_powr(2.0f, 3.0f);
}
