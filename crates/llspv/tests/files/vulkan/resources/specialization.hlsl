// check: SpecId 3
// specialize: 3 40
// specialize: 4 1
// expect: 42 f32 1.5
[[vk::constant_id(3)]] const int base = 1;
[[vk::constant_id(4)]] const bool adds = false;
[[vk::constant_id(5)]] const float kept = 1.5;
RWStructuredBuffer<int> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
  Out[0] = adds ? base + 2 : base;
  Out[1] = asint(kept);
}
