// `printf` of a `float` needs no `double`, and returns -1 once the buffer is full.
// flags: -printf-buffer-size=64
// check-not: Float64
// stdout: plain
// stdout: two: -1,2,3 1.50 ff
// expect: 0 0 -1
kernel void k(global int *out) {
  out[0] = printf("plain\n");
  out[1] = printf("%s: %v3hhd %.2f %x\n", out[9] ? "one" : "two", (char3)(-1, 2, 3), 1.5f + out[9], 255);
  out[2] = printf("%v8hld\n", (int8)out[9]);
}
