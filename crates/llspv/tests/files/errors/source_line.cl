// With debug information, an error gives the line of the source.
// clang: -g
// error: inline assembly is not supported
// error: from [..]source_line.cl:6:3
kernel void k(void) {
  __asm__ volatile("nop");
}
