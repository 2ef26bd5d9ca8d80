// Structs by value and as results, packed and not, on 64-bit pointers.
// check: CPacked
// check: FuncParamAttr ByVal
// arg: 5 6
// expect: 7 12 0x11223344 11 1
typedef struct { int a, b; } Pair;
typedef struct __attribute__((packed)) { char tag; int value; } Packed;
typedef struct { long sum; int parts[5]; } Large;

__attribute__((noinline)) Large combine(Pair pair) {
  pair.a += 1;
  return (Large){pair.a + pair.b, {pair.a + 1}};
}

__attribute__((noinline)) void fill(Packed *packed) {
  packed[1].value = 0x11223344;
  packed[1].tag = 1;
}

kernel void k(global int *out, Pair pair) {
  Large large = combine(pair);
  Packed packed[2];
  fill(packed);
  out[0] = large.parts[0];
  out[1] = large.sum;
  out[2] = as_int(vload4(0, (uchar *)packed + 6));
  out[3] = pair.a + pair.b;
  out[4] = ((char *)packed)[5];
}
