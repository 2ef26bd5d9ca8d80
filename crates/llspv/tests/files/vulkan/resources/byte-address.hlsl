// llvm: 23
// clang: -enable-16bit-types
// check-not: Int8
// check-not: Int64
// arg: buffer exact 4 0x00020001 f32 1.5 2.5 f64 0.25
// expect: f32 2.5 1.5 f64 0.75 u16 3 0 0 7 u32 24
RWByteAddressBuffer Out : register(u0);
ByteAddressBuffer In : register(t1);

[numthreads(1, 1, 1)]
void main() {
  uint at = In.Load(0), size;
  Out.Store<float2>(0, In.Load<float2>(at + 4).yx);
  Out.Store<double>(at * 2, In.Load<double>(16) + 0.5l);
  Out.Store<uint16_t>(16, In.Load<uint16_t>(at) + In.Load<uint16_t>(at + 2));
  Out.Store<uint16_t>(at + 18, (uint16_t)7);
  In.GetDimensions(size);
  Out.Store(24, size);
}
