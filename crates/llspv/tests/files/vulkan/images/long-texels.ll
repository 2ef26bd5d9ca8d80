; Texels of 64 bits are loaded, stored and changed atomically, with and without a sign.
; check: OpCapability Int64ImageEXT
; arg: image2d 3x1 r u64 u64 0x1ffffffff 0 0x500000000
; arg: image2d 3x1 r i64 i64 -4294967296 0 -1
; expect-arg: 1 u64 0x1ffffffff 0x200000000 0x500000007
; expect-arg: 2 i64 -4294967296 -8589934592 4294967296
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"

%unsigned = type target("spirv.Image", i64, 1, 2, 0, 0, 2, 40)
%signed = type target("spirv.SignedImage", i64, 1, 2, 0, 0, 2, 41)

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %u = call %unsigned @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %u.0 = call ptr addrspace(11) @llvm.spv.resource.getpointer(%unsigned %u, <2 x i32> <i32 0, i32 0>)
  %u.1 = call ptr addrspace(11) @llvm.spv.resource.getpointer(%unsigned %u, <2 x i32> <i32 1, i32 0>)
  %u.2 = call ptr addrspace(11) @llvm.spv.resource.getpointer(%unsigned %u, <2 x i32> <i32 2, i32 0>)
  %first = load i64, ptr addrspace(11) %u.0
  %next = add i64 %first, 1
  store i64 %next, ptr addrspace(11) %u.1
  atomicrmw add ptr addrspace(11) %u.2, i64 7 monotonic

  %s = call %signed @llvm.spv.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, ptr null)
  %s.0 = call ptr addrspace(11) @llvm.spv.resource.getpointer(%signed %s, <2 x i32> <i32 0, i32 0>)
  %s.1 = call ptr addrspace(11) @llvm.spv.resource.getpointer(%signed %s, <2 x i32> <i32 1, i32 0>)
  %negative = load i64, ptr addrspace(11) %s.0
  %doubled = shl i64 %negative, 1
  store i64 %doubled, ptr addrspace(11) %s.1
  %s.2 = call ptr addrspace(11) @llvm.spv.resource.getpointer(%signed %s, <2 x i32> <i32 2, i32 0>)
  atomicrmw max ptr addrspace(11) %s.2, i64 4294967296 monotonic
  ret void
}
