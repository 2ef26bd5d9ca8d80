typedef struct Opaque { int first, second; } Opaque;
typedef struct { global int *where; int what; } Request;

void set_pair(global Opaque *pair, int first, int second) {
  pair->first = first;
  pair->second = second;
}

global void *as_float_slot(global void *base, int index, float value) {
  global float *slot = (global float *)base + index;
  *slot = value;
  return slot;
}

void serve(Request request) {
  *request.where = request.what;
}

__attribute__((overloadable)) int first_of(global int *values) {
  return *(global char *)values;
}
