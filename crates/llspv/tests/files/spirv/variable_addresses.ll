; The address of a builtin variable is chosen, passed, returned, stored, indexed and copied from.
; The same code still reads ordinary memory when it gets an ordinary pointer.
; no-vulkan: lavapipe loads from an invalid address in a branch that is not taken
; arg: buffer i64 70 80 90
; global: 2 3 5
; expect: i64 3 80 5 2 3 5 3 90 2
target triple = "spir64"

@__spirv_BuiltInGlobalSize = external addrspace(1) constant <3 x i64>
@__spirv_BuiltInWorkDim = external addrspace(1) constant i32
@table = addrspace(1) global [1 x ptr addrspace(1)] [ptr addrspace(1) @__spirv_BuiltInGlobalSize]

define internal spir_func i64 @lane(ptr addrspace(4) %vector, i64 %index) noinline {
  %at = getelementptr inbounds i64, ptr addrspace(4) %vector, i64 %index
  %x = load i64, ptr addrspace(4) %at
  ret i64 %x
}

define internal spir_func ptr addrspace(1) @choose(i1 %builtin, ptr addrspace(1) %other) noinline {
  %p = select i1 %builtin, ptr addrspace(1) @__spirv_BuiltInGlobalSize, ptr addrspace(1) %other
  ret ptr addrspace(1) %p
}

define internal spir_func void @put(ptr addrspace(1) %out, i64 %index, i64 %x) {
  %at = getelementptr i64, ptr addrspace(1) %out, i64 %index
  store i64 %x, ptr addrspace(1) %at
  ret void
}

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %plain) {
entry:
  %slot = alloca ptr addrspace(1)
  %sizes = call spir_func ptr addrspace(1) @choose(i1 true, ptr addrspace(1) %plain)
  %sizes.generic = addrspacecast ptr addrspace(1) %sizes to ptr addrspace(4)
  %a = call spir_func i64 @lane(ptr addrspace(4) %sizes.generic, i64 1)
  call spir_func void @put(ptr addrspace(1) %out, i64 0, i64 %a)
  %other = call spir_func ptr addrspace(1) @choose(i1 false, ptr addrspace(1) %plain)
  %other.generic = addrspacecast ptr addrspace(1) %other to ptr addrspace(4)
  %b = call spir_func i64 @lane(ptr addrspace(4) %other.generic, i64 1)
  call spir_func void @put(ptr addrspace(1) %out, i64 1, i64 %b)

  store ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @__spirv_BuiltInGlobalSize, i64 16), ptr %slot
  %stored = load ptr addrspace(1), ptr %slot
  %c = load i64, ptr addrspace(1) %stored
  call spir_func void @put(ptr addrspace(1) %out, i64 2, i64 %c)

  %out3 = getelementptr i64, ptr addrspace(1) %out, i64 3
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) align 8 %out3, ptr addrspace(1) align 32 @__spirv_BuiltInGlobalSize, i64 24, i1 false)

  %last = getelementptr i64, ptr addrspace(1) %plain, i64 2
  br label %loop
loop:
  %index = phi i64 [ 6, %entry ], [ 7, %loop ]
  %from = phi ptr addrspace(1) [ @__spirv_BuiltInWorkDim, %entry ], [ %last, %loop ]
  %d = load i32, ptr addrspace(1) %from
  %wide = zext i32 %d to i64
  call spir_func void @put(ptr addrspace(1) %out, i64 %index, i64 %wide)
  %again = icmp eq i64 %index, 6
  br i1 %again, label %loop, label %done
done:
  %listed = load ptr addrspace(1), ptr addrspace(1) @table
  %e = load i64, ptr addrspace(1) %listed
  call spir_func void @put(ptr addrspace(1) %out, i64 8, i64 %e)
  ret void
}
