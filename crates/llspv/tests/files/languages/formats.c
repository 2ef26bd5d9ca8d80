// A format is chosen by a branch, loaded from a table, and passed to a function.
// stdout: even 0
// stdout: second 2
// stdout: logged 3
#include "inputs/device.h"

int printf(const char *, ...);
static const char *const formats[] = {"first %d\n", "second %d\n"};
NOINLINE static void log_number(const char *format, int number) { printf(format, number); }

KERNEL void k(GLOBAL int *out) {
    int zero = out[0];
    if (zero) printf("odd %d\n", zero); else printf("even %d\n", zero);
    printf(formats[zero + 1], 2);
    log_number("logged %d\n", 3);
    if (zero) log_number("never %d\n", 4);
}
