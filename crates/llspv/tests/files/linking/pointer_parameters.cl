// The two sides use the pointers as different types, and still agree on the signatures.
// link: inputs/library.cl
// expect: 3 7 0x40000000 12
typedef struct Opaque Opaque;
typedef struct { global int *where; int what; } Request;

void set_pair(global Opaque *pair, int first, int second);
global void *as_float_slot(global void *base, int index, float value);
void serve(Request request);
__attribute__((overloadable)) int first_of(global int *values);

kernel void k(global int *out) {
  set_pair((global Opaque *)out, 3, 7);
  global int *slot = as_float_slot(out, 2, 2.0f);
  serve((Request){slot + 1, first_of(out) * 4});
}
