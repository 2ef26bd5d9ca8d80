; The guard on a frozen conversion lets through every number that fits, up to the very ends.
; arg: f64 -2147483648.9 2147483647.9
; arg: f64 -0.9 4294967295.9
; arg: -2147483648.0 2147483520.0
; expect: 0x80000000 0x7fffffff 0 0xffffffff 0x80000000 2147483520
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out, <2 x double> %signed, <2 x double> %unsigned, <2 x float> %single) {
  %a = fptosi <2 x double> %signed to <2 x i32>
  %b = fptoui <2 x double> %unsigned to <2 x i32>
  %c = fptosi <2 x float> %single to <2 x i32>
  %one = insertvalue [3 x <2 x i32>] poison, <2 x i32> %a, 0
  %two = insertvalue [3 x <2 x i32>] %one, <2 x i32> %b, 1
  %all = insertvalue [3 x <2 x i32>] %two, <2 x i32> %c, 2
  %frozen = freeze [3 x <2 x i32>] %all
  store [3 x <2 x i32>] %frozen, ptr addrspace(1) %out
  ret void
}
