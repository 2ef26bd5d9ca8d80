// Intel's CPU runtime crashes on this loop if its function may not be inlined.
// expect: 55
#include "inputs/device.h"

static int fibonacci(int n) {
    int a = 0, b = 1;
    while (n--) { int sum = a + b; a = b; b = sum; }
    return a;
}

KERNEL void k(GLOBAL int *out) { out[0] = fibonacci(10 + out[0]); }
