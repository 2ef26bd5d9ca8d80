// A struct of 16-bit members may lie at any even address, though it is copied as one word or more.
// llvm: 23
// clang: -enable-16bit-types
// arg: buffer u16 2 10 11 12 13 14
// expect: u16 0 10 11 0 0 11 12 13 0
RWByteAddressBuffer Out : register(u0);
ByteAddressBuffer In : register(t1);

struct Two { uint16_t first, second; };
struct Three { uint16_t first, second, third; };

[numthreads(1, 1, 1)]
void main() {
  uint address = In.Load<uint16_t>(0);
  Out.Store<Two>(address, In.Load<Two>(address));
  Out.Store<Three>(address + 8, In.Load<Three>(address + 2));
}
