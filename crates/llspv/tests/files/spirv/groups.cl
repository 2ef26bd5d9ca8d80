// Barriers, atomics, collectives and an asynchronous copy.
// clang: -cl-std=CL2.0
// build: -cl-std=CL2.0
// arg: buffer 10 20 30 40
// global: 4
// local: 4
// expect: 100 40 7 0  0 10 30 60  30 30 30 30  40 30 20 10  1 1 1 1
#define SPIRV __attribute__((overloadable, convergent))
enum { Device = 1, Workgroup = 2, ExclusiveScan = 2, LocalAcquireRelease = 0x108 };
SPIRV size_t __spirv_BuiltInLocalInvocationId(int);
SPIRV void __spirv_ControlBarrier(int, int, int);
SPIRV int __spirv_AtomicIAdd(global int *, int, int, int);
SPIRV int __spirv_AtomicSMax(global int *, int, int, int);
SPIRV int __spirv_AtomicCompareExchange(global int *, int, int, int, int, int);
SPIRV int __spirv_GroupIAdd(int, int, int);
SPIRV int __spirv_GroupBroadcast(int, int, size_t);
SPIRV bool __spirv_GroupAny(int, bool);
SPIRV event_t __spirv_GroupAsyncCopy(int, local int *, const global int *, size_t, size_t, event_t);
SPIRV void __spirv_GroupWaitEvents(int, int, event_t *);

kernel void k(global int *out, global int *in) {
  local int copy[4];
  size_t id = __spirv_BuiltInLocalInvocationId(0);
  event_t copied = __spirv_GroupAsyncCopy(Workgroup, copy, in, 4, 1, 0);
  __spirv_GroupWaitEvents(Workgroup, 1, &copied);
  __spirv_ControlBarrier(Workgroup, Workgroup, LocalAcquireRelease);
  int own = copy[id];
  __spirv_AtomicIAdd(out, Device, 0, own);
  __spirv_AtomicSMax(out + 1, Device, 0, own);
  __spirv_AtomicCompareExchange(out + 2, Device, 0, 0, 7, 0);
  __spirv_AtomicCompareExchange(out + 3, Device, 0, 0, 0, 7);
  out[4 + id] = __spirv_GroupIAdd(Workgroup, ExclusiveScan, own);
  out[8 + id] = __spirv_GroupBroadcast(Workgroup, own, 2);
  out[12 + id] = copy[3 - id];
  out[16 + id] = __spirv_GroupAny(Workgroup, own == 20);
}
