; An alloca of several elements is an array. In a loop, one variable serves if each round is done with it, or frees it.
; arg: 4
; expect: 12
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

declare ptr @llvm.stacksave.p0()
declare void @llvm.stackrestore.p0(ptr)

define internal spir_func void @fill(ptr %at, i32 %value) noinline {
  store i32 %value, ptr %at
  ret void
}

define spir_kernel void @k(ptr addrspace(1) %out, i32 %count) {
entry:
  %slot = alloca ptr
  %none = alloca i32, i32 0
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %total, %loop ]
  %row = alloca i32, i64 4
  %at = getelementptr i32, ptr %row, i32 %i
  call spir_func void @fill(ptr %at, i32 %i)
  %first = load i32, ptr %at
  %saved = call ptr @llvm.stacksave.p0()
  %freed = alloca i32
  store ptr %freed, ptr %slot
  store i32 %i, ptr %freed
  %same = load ptr, ptr %slot
  %second = load i32, ptr %same
  call void @llvm.stackrestore.p0(ptr %saved)
  %both = add i32 %first, %second
  %total = add i32 %sum, %both
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %count
  br i1 %again, label %loop, label %done
done:
  store i32 %total, ptr addrspace(1) %out
  ret void
}
