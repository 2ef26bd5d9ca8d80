// `again` calls through a pointer of its own type, which makes a cycle in the call graph.
// warning: may call itself
// expect: 12 -6 24 1 3 5 9 -18
#include "inputs/device.h"

typedef int (*Map)(int);
static int twice(int x) { return 2 * x; }
int negate(int x) { return -x; }
static Map current = twice;
static const Map table[] = {twice, negate};
static int again(int x) { return current(current(x)); }

struct operations { const char *name; Map map; void (*swap)(void *, void *); };
static void swap(void *a, void *b) { int old = *(int *)a; *(int *)a = *(int *)b; *(int *)b = old; }
static const struct operations of_int = {"int", again, swap};
static int compare(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

NOINLINE static void sort(char *items, int count, int size, int (*order)(const void *, const void *),
                          const struct operations *with) {
    for (int i = 1; i < count; i++)
        for (char *at = items + i * size; at > items && order(at - size, at) > 0; at -= size)
            with->swap(at - size, at);
}

KERNEL void k(GLOBAL int *out) {
    int zero = out[0];
    const struct operations *volatile with = &of_int;
    out[0] = table[zero](6);
    out[1] = table[zero + 1](6);
    out[2] = with->map(6);
    out[3] = 9, out[4] = 3, out[5] = 1, out[6] = 5;
    sort((char *)(out + 3), 4, sizeof(int), compare, with);
    current = zero ? twice : negate;
    out[7] = current(18);
}
