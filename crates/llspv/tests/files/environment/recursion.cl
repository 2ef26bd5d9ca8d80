// OpenCL forbids recursion, so it becomes a loop. The second work item goes too deep, and ends there.
// flags: --target-env opencl3.0
// clang: -cl-std=CL3.0 -g
// warning: this function may call itself, and ends the work item if such calls nest more than 64 deep
// warning: from [..]recursion.cl:
// global: 2
// expect: 55 1 3 55 0 0
// no-ptx: PTX has a stack, so the depth has no limit.
// no-vulkan: Vulkan has no recursion.
typedef struct { int digits[3]; } Digits;

int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

static int climb(int *below, int steps) {
    volatile int here = *below + 1;
    int above = steps ? climb((int *)&here, steps - 1) : here;
    return above == here + steps ? above : -1;
}

static int sum(Digits all, int count) {
    int last = all.digits[count - 1];
    all.digits[count - 1] = 100;
    return count == 1 ? last : sum(all, count - 1) + last + all.digits[count - 2] - 1;
}

kernel void k(global int *out) {
    int id = get_global_id(0), ground = 0;
    out += 3 * id;
    out[0] = fibonacci(10 + out[0]);
    out[1] = climb(&ground, 63 + id) == 64 + id;
    out[2] = sum((Digits){{1, 1, 1}}, 3 + out[2]);
}
