// clang: -g -fno-discard-value-names
// flags: --strip
// check-not: OpString
// check-not: OpLine
// check-not: OpName
// expect: 42
struct Box { int value; };

kernel void k(global struct Box *out) {
  out->value = 42;
}
