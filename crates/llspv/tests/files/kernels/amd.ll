; The conventions of AMD's HIP runtime. Its triple needs no flags.
; check: Generator: 65535
; check: OpExecutionMode %k MaxWorkgroupSizeINTEL 256 1 1
; check: OpName [..] "llvm.cmdline"
; check: OpTypeArray %uint [..]4294967295
; check-count: 1 LinkageAttributes "tile" Import
; check-count: 1 FuncParamAttr ByVal
; check-count: 1 "llvm.embedded.module"
; imports: spirv.llvm_amdgcn_workitem_id_x spirv.llvm_amdgcn_is_shared spirv.llvm_trap
; check-not: OpGenericCastToPtr
target datalayout = "e-i64:64-n32:64-S32-G1-P4-A0"
target triple = "spirv64-amd-amdhsa"

@tile = external hidden addrspace(3) global [0 x i32], align 4
@llvm.embedded.module = private addrspace(1) constant [0 x i8] zeroinitializer, section ".llvmbc"
@llvm.cmdline = private addrspace(1) constant [4 x i8] c"-O2\00", section ".llvmcmd"

declare i32 @llvm.amdgcn.workitem.id.x() addrspace(4)
declare i1 @llvm.amdgcn.is.shared(ptr) addrspace(4)
declare void @llvm.trap() addrspace(4)

define spir_kernel void @k(ptr addrspace(2) byref({ i32, i32 }) %pair) addrspace(4) !max_work_group_size !0 {
  %id = call addrspace(4) i32 @llvm.amdgcn.workitem.id.x()
  %x = load i32, ptr addrspace(2) %pair
  %at = getelementptr i32, ptr addrspace(3) @tile, i32 %id
  store i32 %x, ptr addrspace(3) %at
  %generic = addrspacecast ptr addrspace(3) %at to ptr addrspace(4)
  %flat = addrspacecast ptr addrspace(4) %generic to ptr
  %shared = call addrspace(4) i1 @llvm.amdgcn.is.shared(ptr %flat)
  call addrspace(4) void @llvm.trap()
  ret void
}

!0 = !{i32 256, i32 1, i32 1}
