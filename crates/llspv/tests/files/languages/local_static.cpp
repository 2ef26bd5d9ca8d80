// For `spirv64-intel`, functions have an address space of their own.
// warning: may each run its constructor
// expect: 4 5 7
// case: plain
// case: intel
// clang: --target=spirv64-intel
#include "inputs/device.h"

struct Source { virtual int next() { return 7; } };

NOINLINE static int &counter(int start) {
    static int count = start;
    return count;
}

KERNEL void k(GLOBAL int *out) {
    out[0] = ++counter(3 + out[0]);
    out[1] = ++counter(100);
    Source source, *volatile pointer = &source;
    out[2] = pointer->next();
}
