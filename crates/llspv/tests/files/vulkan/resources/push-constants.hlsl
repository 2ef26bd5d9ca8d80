// check: OpVariable [..] PushConstant
// push: 5 f32 0.5 u32 10 20
// expect: f32 7.5 12.5
struct Pushed { uint count; float scale; uint table[2]; };
[[vk::push_constant]] Pushed pushed;
RWStructuredBuffer<float> Out : register(u0);

[numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex) { Out[i] = (pushed.count + pushed.table[i]) * pushed.scale; }
