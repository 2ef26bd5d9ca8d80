// clang: -cl-kernel-arg-info
// check: OpExecutionMode %k LocalSize 2 1 1
// check: OpExecutionMode %k LocalSizeHint 2 1 1
// check: OpExecutionMode %k VecTypeHint 262149
// check: OpDecorate %out[..] FuncParamAttr NoAlias
// check: OpDecorate %in[..] Volatile
// arg: buffer 3 4
// global: 2
// local: 2
// expect: 3 4
kernel __attribute__((reqd_work_group_size(2, 1, 1), work_group_size_hint(2, 1, 1), vec_type_hint(float4)))
void k(global int *restrict out, global volatile int *in) {
  out[get_local_id(0)] = in[get_local_id(0)];
}
