; Typed pointers become opaque ones, hints and handles.
; llvm: 14
source_filename = "test"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

; has: @k parameter 0 points to %node
; has: @k parameter 1 points to float**
; has: @k parameter 4 points to i32 (i8)
%node = type { %node addrspace(1)*, [2 x %tree]*, void (%node)*, <2 x %node*>, %opencl.event_t* }
%tree = type { %node, %opencl.image2d_ro_t addrspace(1)* addrspace(4)* }
%opencl.image2d_ro_t = type opaque
%opencl.event_t = type opaque

@table = addrspace(2) constant [2 x i32] [i32 1, i32 2]
@first = global i8 addrspace(2)* bitcast (i32 addrspace(2)* getelementptr inbounds ([2 x i32], [2 x i32] addrspace(2)* @table, i64 0, i64 0) to i8 addrspace(2)*)

declare i32 @print(i8*, ...)
declare void @take(%tree* byval(%tree))
declare void @llvm.memset.p0i8.i64(i8* nocapture, i8, i64, i1)

define spir_kernel void @k(%node addrspace(1)* %list, float* addrspace(3)* * %deep, %opencl.image2d_ro_t addrspace(1)* %image, i32 %n, i32 (i8)* %callback) {
  %tree = alloca %tree, align 8
  %event = getelementptr %tree, %tree* %tree, i32 0, i32 0, i32 4
  store %opencl.event_t* null, %opencl.event_t** %event, align 8
  %bytes = bitcast %tree* %tree to i8*
  call void @llvm.memset.p0i8.i64(i8* %bytes, i8 0, i64 8, i1 false)
  %a = call i32 (i8*, ...) @print(i8* %bytes, i32 %n)
  %b = call i32 %callback(i8 1)
  call void bitcast (void (%tree*)* @take to void (i8*)*)(i8* %bytes)
  ret void
}
