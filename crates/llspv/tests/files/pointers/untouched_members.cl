// A `double` or a generic pointer that is only stepped over or copied needs no capability.
// clang: -cl-std=CL2.0
// check-not: Float64
// check-not: Generic
// arg: buffer f64 0.5 i64 8 i32 3 0
// expect: f64 0.5 i64 8 i32 4
typedef struct { double weight; int *owner; int count; } Record;

kernel void k(global Record *out, global const Record *in) {
    size_t id = get_global_id(0);
    out[id] = in[id];
    out[id].count = in[id].count + 1;
}
