// A pipe's access comes from the kernel's metadata or from the builtin that it reaches.
// llvm: 14 16
// clang: -cl-std=CL2.0
// build: -cl-std=CL2.0
// check-count: 1 OpTypePipe ReadOnly
// check-count: 1 OpTypePipe WriteOnly
// check-count: 1 OpTypeReserveId
// arg: pipe 4 8
// kernel: produce
// expect: 0 0
// kernel: consume
// expect: 3 10 11 12
__attribute__((noinline)) reserve_id_t reserve(write_only pipe int sink) {
    return reserve_write_pipe(sink, 2);
}

kernel void produce(global int *out, write_only pipe int sink) {
    int values[3] = {10, 11, 12};
    reserve_id_t place = reserve(sink);
    if (is_valid_reserve_id(place)) {
        out[0] = write_pipe(sink, place, 0, &values[0]) + write_pipe(sink, place, 1, &values[1]);
        commit_write_pipe(sink, place);
    }
    out[1] = write_pipe(sink, &values[2]);
}

kernel void consume(global int *out, read_only pipe int source) {
    out[0] = get_pipe_num_packets(source);
    for (int i = 1; i <= 3; i++)
        read_pipe(source, &out[i]);
}
