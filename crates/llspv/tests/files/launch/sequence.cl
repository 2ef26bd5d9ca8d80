// Kernels of one module run one after another on the same memory.
// kernel: add_ids
// init: 10 20 30 40
// global: 1 2
// offset: 0 2
// expect: 10 20 32 43
kernel void add_ids(global int *out) {
    out[get_global_id(1)] += get_global_id(1);
}

// arg: 2
// kernel: report 1 0
// stdout: 32 and
//   43
kernel void report(int index, global int *data) {
    printf("%d and\n%d\n", data[index], data[index + 1]);
}
