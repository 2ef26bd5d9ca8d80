// Literals, a list that spans static and automatic objects, and the functions that compilers call.
// expect: 6 3 0 5 104 10 1 2 1 0x01010101
#include "inputs/device.h"

unsigned long strlen(const char *);
int memcmp(const void *, const void *, unsigned long);
void *memcpy(void *, const void *, unsigned long);
void *memset(void *, int, unsigned long);

struct node { struct node *next; int value; };
static struct node third = {0, 3}, second = {&third, 2};
struct node first = {&second, 1};

int total(const struct node *at) {
    int sum = 0;
    for (; at; at = at->next) sum += at->value;
    return sum;
}

static const char *name(int index) {
    switch (index) {
    case 0: return "hello";
    case 1: return "a";
    case 2: return "bb";
    case 3: return "ccc";
    default: return 0;
    }
}

KERNEL void k(GLOBAL int *out) {
    int zero = out[0], pair[2] = {1, 2 + zero};
    char text[8] = "abc";
    text[3 + zero] = 0;
    __asm__ volatile("" : "+r"(zero) : : "memory");
    out[0] = total(&first);
    out[1] = strlen(text);
    out[2] = memcmp(text, "abcd", 3 + zero);
    out[3] = strlen(name(zero));
    out[4] = *name(zero);
    out[5] = total(&(struct node){&first, 4});
    memcpy((int *)out + 6, pair, 8 + zero);
    out[8] = memcmp(text, "ab\xff", 3 + zero) < 0;
    memset((int *)out + 9, 1, 4 + zero);
}
