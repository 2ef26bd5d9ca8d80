// levels: O0
// case: recursion
// clang: -DRECURSION
// error: Vulkan does not allow recursion: `even` calls `odd`, which calls `even`
// case: import
// clang: -DIMPORT
// error: `elsewhere` is not defined, and a module for Vulkan can import nothing
// case: narrow_pointers
// clang: --target=spir
// error: a kernel for Vulkan needs 64-bit pointers
// case: large_variable
// clang: -DLARGE -cl-std=CL2.0
// error: the module's variables have more than the 131000 bytes
// case: push_constants
// flags: -pod-pushconstant -max-pushconstant-size=8
// error: the kernel needs 12 bytes of push constants
// case: pipe
// clang: -DPIPE -cl-std=CL2.0
// error: a kernel for Vulkan cannot take a
int elsewhere(int), odd(int);
int even(int n) { return n == 0 || odd(n - 1); }
int odd(int n) { return n != 0 && even(n - 1); }
#if LARGE
global int large[40000];
#elif PIPE
kernel void piped(read_only pipe int packets) {}
#endif

kernel void k(global int *out, int n) {
#if RECURSION
  n = even(n);
#elif IMPORT
  n = elsewhere(n);
#elif LARGE
  n = large[n]++;
#endif
  *out = n;
}
