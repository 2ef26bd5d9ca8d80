; Attributes that took their type from the pointer.
; llvm: none
source_filename = "test"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

define void @f({ i32, i8 }* sret %out, [2 x i8]* byval align 1 %in) readonly argmemonly {
  call void @f({ i32, i8 }* sret %out, [2 x i8]* byval %in)
  ret void
}
