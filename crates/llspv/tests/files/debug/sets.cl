// Each instruction set, with the kinds of type that C has.
// clang: -g
// levels: O0
// expect: 7
//
// case: default
// check: OpExtension "SPV_KHR_non_semantic_info"
// check: OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
// check: DebugFunctionDefinition
// check: DebugDeclare
// check: OpLine [..] 51 18
//
// case: opencl
// flags: --spirv-debug-info-version=ocl-100
// check-not: OpExtension
// check: OpExtInstImport "OpenCL.DebugInfo.100"
// check: DebugTypeEnum
// check-count: 1 DebugTypeVector
// check-count: 2 DebugTypeArray
// check-count: 5 DebugTypeMember
// check-count: 1 DebugGlobalVariable
//
// case: lines
// flags: --debug-info=lines
// check-not: OpExtInstImport
// check: OpLine [..] 51 18
//
// case: extension_forbidden
// flags: --spirv-ext=-all
// check-not: OpExtInstImport
// check: OpLine [..] 51 18
//
// case: full_without_extension
// flags: --spirv-ext=-all --debug-info=full
// ptx-warning: PTX gets only the lines
// check-not: OpExtension
// check: OpExtInstImport "OpenCL.DebugInfo.100"
#pragma OPENCL EXTENSION __cl_clang_bitfields : enable
enum colour { red = -1, green = 5 };
typedef struct node {
  global struct node *next;
  enum colour colour;
  unsigned low : 3, high : 5;
  float2 grid[2][3];
} node;

constant int stride = 2;

kernel void k(global int *out) {
  node first = {0, green};
  out[0] = first.colour + stride;
}
