// clang: -cl-std=CL2.0
// build: -cl-std=CL2.0
// arg: pipe 4 8
// kernel: send
// kernel: receive
// expect: 0 1 0 42
#define SPIRV __attribute__((overloadable))
SPIRV int __spirv_WritePipe(write_only pipe int, const int *, uint, uint);
SPIRV int __spirv_ReadPipe(read_only pipe int, int *, uint, uint);
SPIRV uint __spirv_GetNumPipePackets(read_only pipe int, uint, uint);

kernel void send(global int *out, write_only pipe int to) {
  int packet = 42;
  out[0] = __spirv_WritePipe(to, &packet, 4, 4);
}

kernel void receive(global int *out, read_only pipe int from) {
  out[1] = __spirv_GetNumPipePackets(from, 4, 4);
  out[2] = __spirv_ReadPipe(from, out + 3, 4, 4);
}
