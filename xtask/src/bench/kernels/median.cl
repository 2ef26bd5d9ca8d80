// The median of a window, by insertion into a private array.
#define SIDE 5

kernel void k(global float *out, global const float *in) {
    int width = get_global_size(0) + SIDE, at = get_global_id(1) * width + get_global_id(0);
    float sorted[SIDE * SIDE];
    for (int count = 0; count < SIDE * SIDE; count++) {
        float next = in[at + count / SIDE * width + count % SIDE];
        int place = count;
        for (; place > 0 && sorted[place - 1] > next; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = next;
    }
    out[at] = sorted[SIDE * SIDE / 2];
}
