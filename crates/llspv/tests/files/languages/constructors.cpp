// Intel's runtime runs the kernel that has the mode `Initializer` when it loads the program.
// check: OpExecutionMode [..] Initializer
// warning: the destructors of static objects never run
// expect: 42 43
#include "inputs/device.h"

NOINLINE int next(int x) { return x + 1; }
struct Counter {
    int value;
    Counter(int start) : value(next(start)) {}
    NOINLINE ~Counter() { *(volatile int *)&value = 0; }
};
Counter first(41), second(first.value);

KERNEL void k(GLOBAL int *out) { out[0] = first.value, out[1] = second.value; }
