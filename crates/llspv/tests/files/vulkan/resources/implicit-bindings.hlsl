// They fill the gaps of their own set in order, and a counter that nothing uses takes none.
// arg: buffer 1
// arg: buffer 20
// arg: buffer 300
// arg: @2.0 buffer 4000
// expect: 4321
RWStructuredBuffer<uint> Out;
StructuredBuffer<uint> Named : register(t1);
RWStructuredBuffer<uint> Second;
StructuredBuffer<uint> Third;
StructuredBuffer<uint> Apart : register(space2);

[numthreads(1, 1, 1)]
void main() { Out[0] = Named[0] + Second[0] + Third[0] + Apart[0]; }
