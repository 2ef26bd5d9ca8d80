// Unions and packed structs are accessed at odd offsets, in each kind of memory.
// arg: 3
// expect: 0x44332211 0x2211 0x11000000 0x443322 0x11000000 0x443322 0x11000000 0x443322

// case: with_narrow_integers
// check: OpCapability Int8
// case: without
// flags: --avoid-spirv-capabilities=Int8,Int16
// check: OpAtomicAnd
// check-not: OpTypePointer PhysicalStorageBuffer %uchar
typedef struct __attribute__((packed)) { uint word; } Loose;
typedef union { uint words[2]; uchar bytes[8]; } Both;

kernel void k(global uint *out, int at) {
  Both mine = {{0, 0}};
  local Both ours;
  ours.words[0] = ours.words[1] = 0;
  ((Loose *)(mine.bytes + at))->word = 0x44332211;
  ((local Loose *)(ours.bytes + at))->word = ((Loose *)(mine.bytes + 6 - at))->word;
  ((global Loose *)((global uchar *)(out + 8) - 8 + at))->word = 0x44332211;
  out[0] = ((global Loose *)((global uchar *)(out + 6) + at))->word;
  out[1] = ours.bytes[at] | ours.bytes[at + 1] << 8;
  out[2] = mine.words[0], out[3] = mine.words[1], out[4] = ours.words[0], out[5] = ours.words[1];
}
