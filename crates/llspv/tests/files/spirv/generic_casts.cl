// clang: -cl-std=CL2.0
// build: -cl-std=CL2.0
// check: OpGenericCastToPtrExplicit [..] Workgroup
// expect: 5 _ 6
#define SPIRV __attribute__((overloadable))
SPIRV global void *__spirv_GenericCastToPtrExplicit_ToGlobal(const void *, int);
SPIRV local void *__spirv_GenericCastToPtrExplicit_ToLocal(const void *, int);
SPIRV void *__spirv_PtrCastToGeneric(const global void *);

kernel void k(global int *out) {
  int *anywhere = out;
  *(global int *)__spirv_GenericCastToPtrExplicit_ToGlobal(anywhere, 5) = 5;
  out[1] = __spirv_GenericCastToPtrExplicit_ToLocal(anywhere, 4) == 0;
  *(int *)__spirv_PtrCastToGeneric(out + 2) = 6;
}
