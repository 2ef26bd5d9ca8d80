// llvm: 23
// arg: image2d 2x2 rgba f32 f32 1 0 0 0  2 0 0 0  3 0 0 0  4 0 0 0
// expect-arg: 1 f32 1 0 0 1  2 1 0 1  3 0 1 1  4 1 1 1
RWTexture2D<float4> Image : register(u1);

[numthreads(2, 2, 1)]
void main(uint3 id : SV_GroupThreadID) { Image[id.xy] = float4(Image[id.xy].x, id.xy, 1); }
