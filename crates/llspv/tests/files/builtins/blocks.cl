// Blocks that are only called: global, capturing, calling another, and returning a struct.
// clang: -cl-std=CL2.0
// build: -cl-std=CL2.0
// llvm: 14 16 19 22
// arg: 5
// expect: 6 15 16 5 7
typedef struct {
    int first;
    long second;
} Pair;

int (^const next)(int) = ^(int x) { return x + 1; };

kernel void k(global int *out, int n) {
    int (^times)(int) = ^(int x) { return x * n; };
    int (^both)(int) = ^(int x) { return next(x * n); };
    Pair (^pair)(int) = ^(int x) { return (Pair){n, x}; };
    out[0] = next(n);
    out[1] = times(3);
    out[2] = both(3);
    Pair made = pair(7);
    out[3] = made.first;
    out[4] = made.second;
}
