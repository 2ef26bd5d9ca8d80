// clang: -g
// check: OpString "[..]source_lines.cl"
// check: OpLine [..] 7 10
// expect: 42
kernel void k(global int *out) {
  int answer = 42;
  out[0] = answer;
}
