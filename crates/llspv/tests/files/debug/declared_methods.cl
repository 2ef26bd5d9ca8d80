// A method that the module only declares is in the IR that is written, but not in SPIR-V.
// clang: -g -cl-std=clc++2021
// levels: O0
// expect: 42
//
// case: spirv
// check: OpString "doubled"
// check-not: never_called
//
// case: llvm
// flags: --emit=llvm
// check: !DISubprogram([..] name: "never_called"

struct Number {
    int value;
    int doubled() const { return 2 * value; }
    int never_called(float) const;
};

kernel void k(global int *out) { out[0] = Number{21}.doubled(); }
