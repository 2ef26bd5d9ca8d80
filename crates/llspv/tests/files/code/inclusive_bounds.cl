// Intel's CPU runtime would run each of these loops on to a multiple of its vector width.
// levels: O0 O1 O2
// arg: 18
// kernel: plain
// expect: 0..19 0*45
// kernel: swapped
// expect: 1..20 0*45
// kernel: with_break
// expect: 2..21 0*45
// kernel: tested_last
// expect: 3..22 0*45
// kernel: reused
// expect: 4..23 0*45
// kernel: wide_bound
// expect: 5..24 0*45
// kernel: stepped_first
// expect: 6..25 0*45
// kernel: sum
// expect: 2110

kernel void plain(global int *out, int n) {
    for (int i = 0; i <= n; i++) out[i] = i;
}

kernel void swapped(global int *out, int n) {
    int first = 0;
    for (int i = first; n >= i; i++) out[i] = i + 1;
}

kernel void with_break(global int *out, int n) {
    for (int i = 0;; i++) {
        if (i > n) break;
        out[i] = i + 2;
    }
}

kernel void tested_last(global int *out, int n) {
    int i = 0;
    do out[i] = i + 3;
    while (++i <= n);
}

kernel void reused(global int *out, int n) {
    int i;
    for (i = n; i > 0; i--) out[i] = 0;
    for (i = 0; i <= n; i++) out[i] = i + 4;
}

kernel void wide_bound(global int *out, int n) {
    long last = (long)n * n / 18;
    for (int i = 0; i <= last; i++) out[i] = i + 5;
}

kernel void stepped_first(global int *out, int n) {
    int i = -1;
    while (++i <= n) out[i] = i + 6;
}

kernel void sum(global int *out, int n) {
    int total = 0;
    for (int i = 0; i <= n; i++) total += i * i ^ 1;
    out[0] = total;
}
