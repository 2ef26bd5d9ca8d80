// llvm: 14 22
// stdout: -3 2.50 text 1,2,3,4 123456789012 x
// stdout: plain
kernel void k(global int *out) {
    printf("%d %.2f %s %v4hld %ld %c\n", -3, 2.5f, "text", (int4)(1, 2, 3, 4), 123456789012, 'x');
    printf("plain\n");
}
