// clang: -cl-std=CL2.0
// build: -cl-std=CL2.0
// llvm: 14 16 22
// arg: pipe 8 16
// kernel: produce
// expect: 0 3 16
// kernel: consume
// expect: 1 0.5 3 2.5 2 1.5 1
typedef struct {
    int key;
    float value;
} Packet;

kernel void produce(global int *out, write_only pipe Packet to) {
    Packet packets[] = {{1, 0.5f}, {2, 1.5f}, {3, 2.5f}};
    out[0] = write_pipe(to, &packets[0]);
    reserve_id_t id = reserve_write_pipe(to, 2);
    if (is_valid_reserve_id(id)) {
        write_pipe(to, id, 1, packets + 1);
        write_pipe(to, id, 0, packets + 2);
        commit_write_pipe(to, id);
    }
    out[1] = get_pipe_num_packets(to);
    out[2] = min(get_pipe_max_packets(to), 16u);
}

kernel void consume(global Packet *out, read_only pipe Packet from) {
    read_pipe(from, out);
    reserve_id_t id = work_group_reserve_read_pipe(from, 2);
    read_pipe(from, id, 0, out + 1);
    read_pipe(from, id, 1, out + 2);
    work_group_commit_read_pipe(from, id);
    out[3].key = read_pipe(from, out + 4) < 0;
}
