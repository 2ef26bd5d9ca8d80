// Values of every size arrive whole, wherever the host is told to put them.
// arg: i8 -3
// arg: i16 -300
// arg: i64 0x500000004
// arg: 1.5 2.5 3.5 0.0
// arg: i16 7 0 8 0 9 10 11 0
// arg: buffer 12
// expect: -3 -300 4 5 3 7 8 9 10 11 12

// case: pushed
// check: ArgumentPodPushConstant
// check-not: ArgumentPodUniform
// case: too_many_to_push
// flags: -max-pushconstant-size=32
// check: ArgumentPointerUniform
// check-not: PushConstant
// case: one_block
// flags: -x=ir --physical-storage-buffers -spv-version=1.5 --arch=spir64 -long-vector --pod-ubo
// check-count: 1 Binding
// case: a_block_each
// flags: -x=ir --physical-storage-buffers --pod-ubo --cluster-pod-kernel-args=0
// check-count: 7 Binding
typedef struct { char tag; int number; short parts[3]; } Record;

kernel void k(global int *out, char c, short s, long l, float3 v, Record r, constant int *table) {
  out[0] = c, out[1] = s, out[2] = l, out[3] = l >> 32, out[4] = v.z;
  out[5] = r.tag, out[6] = r.number;
  for (int i = 0; i < 3; i++) out[7 + i] = r.parts[i + out[20]];
  out[10] = *table;
}
