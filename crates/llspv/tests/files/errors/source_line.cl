// In bitcode an error names the function, prints the instruction, and gives the source line.
// clang: -g
// error: in @[..]k: [..]call void asm sideeffect "nop"
// error: source_line.cl:6:3
kernel void k(void) {
  __asm__ volatile("nop");
}
