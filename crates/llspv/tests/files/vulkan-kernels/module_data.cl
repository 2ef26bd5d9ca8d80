// Variables keep their values from kernel to kernel. An address in an initializer is set once, even at
// an odd offset, and equals the address that the code takes.
// clang: -cl-std=CL2.0
// check: ProgramScopeVariablePointerPushConstant
// kernel: read
// expect: 2 4 9 8 1
// kernel: change
// kernel: read
// expect: 1 4 7 8 1
global int numbers[] = {1, 2};
constant int small[] = {3, 4};
global struct __attribute__((packed)) {
  char before;
  global int *first;
  constant int *second;
  char after;
} links = {9, numbers + 1, small + 1, 8};

kernel void read(global int *out) {
  out[0] = *links.first, out[1] = *links.second, out[2] = links.before, out[3] = links.after;
  out[4] = links.second == small + 1;
}

kernel void change(global int *out) { links.first = numbers, links.before = 7; }
