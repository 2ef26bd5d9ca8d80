// A pointer that is loaded from a table may lead to any memory, and keeps its value as an integer.
// clang: -cl-std=CL2.0
// arg: local 12
// arg: buffer 0 1 2 3 4
// expect: 110 120 130 140 150 1 2 2 4 4
global int variable = 50;

kernel void k(global int *out, local int *given, global int *order) {
  local int own;
  int mine[2] = {0, 10};
  own = 20, given[2] = 30, out[20] = 40;
  int *table[] = {mine + 1, &own, given + 2, out + 20, &variable};
  for (int i = 0; i < 5; i++) {
    int *p = (int *)((size_t)table[order[i]] + 8);
    p[-2] += 100;
    out[5 + i] = (to_private(p - 2) != 0) | (to_local(p - 2) != 0) << 1 | (to_global(p - 2) != 0) << 2;
  }
  out[0] = mine[1], out[1] = own, out[2] = given[2], out[3] = out[20], out[4] = variable;
}
