// A `double` that is only stepped over or copied needs no capability.
// check-not: Float64
// arg: buffer f64 0.5 i32 3 0
// expect: f64 0.5 i32 4
typedef struct { double weight; int count; } Record;

kernel void k(global Record *out, global const Record *in) {
    size_t id = get_global_id(0);
    out[id] = in[id];
    out[id].count = in[id].count + 1;
}
