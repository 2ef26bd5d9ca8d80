// Local arguments of odd sizes do not overlap, even where a kernel chooses among them.
// global: 3
// local: 3
// arg: local 3
// arg: local 48
// arg: local 7
// expect: 2 0 1 i32 22 20 21 12 10 11
kernel void k(global int *out, local char *small, local float4 *wide, local char *other) {
  int id = get_local_id(0), next = (id + 2) % 3;
  local char *both[] = {small, other + 4};
  both[out[20]][id] = id, both[out[20] + 1][id] = 10 + id, wide[id] = 20 + id;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[id] = small[next], out[3 + id] = wide[next].w, out[6 + id] = other[4 + next];
}
