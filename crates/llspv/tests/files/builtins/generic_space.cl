// A CPU has one address space, so only the casts that succeed can be run.
// clang: -cl-std=CLC++2021
// build: -cl-std=CL2.0
// check: OpGenericCastToPtrExplicit [..] CrossWorkgroup
// check: OpGenericCastToPtrExplicit [..] Workgroup
// check: OpGenericCastToPtrExplicit [..] Function
// expect: 2 1.5 7
template <typename T> __attribute__((noinline)) T *generalize(T *pointer) { return pointer; }

kernel void k(global int *out) {
    local float shared;
    shared = 1.5f;
    int own = 7;
    *to_global(generalize<int>(out)) = get_fence(generalize<int>(out));
    out[1] = as_int(*to_local(generalize<float>(&shared)));
    out[2] = *to_private(generalize<int>(&own));
}
