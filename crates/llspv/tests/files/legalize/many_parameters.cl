// A function has 303 parameters. Those that no longer stand alone keep their order, and a struct
// among them is still passed by value.
// expect: 5050 6 1 5
#define TEN(f, p) f(p##0) f(p##1) f(p##2) f(p##3) f(p##4) f(p##5) f(p##6) f(p##7) f(p##8) f(p##9)
#define FIFTY(f, p, a, b, c, d, e) TEN(f, p##a) TEN(f, p##b) TEN(f, p##c) TEN(f, p##d) TEN(f, p##e)
#define HUNDRED(f, p) FIFTY(f, p, 0, 1, 2, 3, 4) FIFTY(f, p, 5, 6, 7, 8, 9)
#define ALL(f) HUNDRED(f, 1) HUNDRED(f, 2) HUNDRED(f, 3)
#define PARAMETER(n) int p##n,
#define ARGUMENT(n) n,
#define CHECK(n) +(p##n == n) * (n - 299)

typedef struct {
    int value, unused[8];
} Box;

__attribute__((noinline)) int sum(ALL(PARAMETER) Box box, bool flag, global int *out) {
    volatile int *value = &box.value;
    out[0] = ++*value;
    out[1] = flag;
    return HUNDRED(CHECK, 3);
}

kernel void k(global int *out) {
    Box box = {5};
    out[0] = sum(ALL(ARGUMENT) box, out[0] == 0, out + 1);
    out[3] = *(volatile int *)&box.value;
}
