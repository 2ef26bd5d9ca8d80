// clang's matrix types in a kernel. At every level clang lowers `llvm.matrix.*` itself, so its passes
// are turned off.
// clang: -fenable-matrix -Xclang -disable-llvm-passes
// arg: 3
// expect: 22 28 49 64  1 3 5 2 4 6
typedef int two_by_three __attribute__((matrix_type(2, 3)));
typedef int three_by_two __attribute__((matrix_type(3, 2)));

kernel void k(global int *out, int stride) {
  int padded[9] = {1, 2, -1, 3, 4, -1, 5, 6, -1}, dense[6] = {1, 2, 3, 4, 5, 6}, result[10];
  two_by_three left = __builtin_matrix_column_major_load(padded, 2, 3, stride);
  three_by_two right = __builtin_matrix_column_major_load(dense, 3, 2, 3);
  __builtin_matrix_column_major_store(left * right, result, 2);
  __builtin_matrix_column_major_store(__builtin_matrix_transpose(left), result + 4, stride);
  for (int i = 0; i < 10; i++) out[i] = result[i];
}
