// A shader has variables and its source text only on request.
// levels: Od
// expect: 6
//
// case: requested
// clang: -g -Xclang -gembed-source
// flags: --debug-info=full
// check: OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
// check: DebugLine
// check: DebugValue
//
// case: without_text
// clang: -g
// flags: --debug-info=full
// warning: the shader has no source text
// check: OpString "total"
// check: DebugInlinedAt
//
// case: default
// clang: -g
// check-not: OpExtension
// check: OpLine
RWStructuredBuffer<int> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
  int total = 0;
  for (int term = 1; term <= 3; ++term)
    total += term;
  Out[0] = total;
}
