; Two arrays change places in a loop. As whole phis they crash the vectoriser of Intel's runtime.
; check-count: 4 OpPhi %float
; expect: i64 0x40400000
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

define internal spir_func float @swap(float %x, i32 %rounds) noinline {
entry:
  %start = insertvalue [2 x float] [float 1.0, float 2.0], float %x, 1
  br label %loop
loop:
  %round = phi i32 [ 1, %entry ], [ %after, %loop ]
  %a = phi [2 x float] [ %start, %entry ], [ %b, %loop ]
  %b = phi [2 x float] [ zeroinitializer, %entry ], [ %a, %loop ]
  %after = add i32 %round, 1
  %again = icmp ult i32 %round, %rounds
  br i1 %again, label %loop, label %end
end:
  %result = extractvalue [2 x float] %b, 1
  ret float %result
}

@x = internal addrspace(1) global float 3.0
@n = internal addrspace(1) global i32 4

define spir_kernel void @k(ptr addrspace(1) %out) {
  %x = load volatile float, ptr addrspace(1) @x
  %n = load volatile i32, ptr addrspace(1) @n
  %r = call spir_func float @swap(float %x, i32 %n)
  %out0 = getelementptr i8, ptr addrspace(1) %out, i64 0
  store float %r, ptr addrspace(1) %out0, align 8
  ret void
}
