struct Factor { float a; };
[[vk::push_constant]] Factor pushed;
StructuredBuffer<float> x : register(t0);
RWStructuredBuffer<float> y : register(u1);

[numthreads(4, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  y[id.x] = pushed.a * x[id.x] + y[id.x];
}
