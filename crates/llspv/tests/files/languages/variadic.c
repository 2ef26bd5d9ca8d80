// Releases 22 and 23 read the list differently, a struct above all.
// expect: 7 60 98 21
#include <stdarg.h>

#include "inputs/device.h"

struct pair { char tag; double value; };

NOINLINE int mixed(int count, ...) {
    va_list list, copy;
    va_start(list, count);
    int sum = va_arg(list, int);
    va_copy(copy, list);
    va_end(list);
    sum += va_arg(copy, double);
    sum += va_arg(copy, struct pair).value;
    va_end(copy);
    return sum;
}

NOINLINE static int sum_list(int count, va_list list) {
    int sum = 0;
    while (count--) sum += va_arg(list, long long);
    return sum;
}

NOINLINE static int sum(int count, ...) {
    va_list list;
    va_start(list, count);
    return sum_list(count, list);
}

NOINLINE static int pointers(int index, ...) {
    va_list list;
    va_start(list, index);
    const char *text = va_arg(list, const char *);
    return text[index] + *va_arg(list, int *);
}

KERNEL void k(GLOBAL int *out) {
    int zero = out[0];
    out[0] = mixed(3, (char)2, 3.f, (struct pair){1, 2});
    out[1] = sum(3 + zero, 10ll, 20ll, 30ll) + sum(zero);
    out[2] = pointers(1, "abc", &zero);
    int (*volatile through)(int, ...) = sum;
    out[3] = through(2, 1ll, 20ll);
}
