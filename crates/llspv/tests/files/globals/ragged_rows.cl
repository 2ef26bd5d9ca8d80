// Clang writes these rows as a struct of 17,000 members, because they end in zeros of two lengths.
// SPIR-V allows 16,383. Row r starts with r, and the odd rows go on with 7 and 8.
// no-vulkan: the table is larger than the reflection can describe
// llvm: 14 22
// arg: buffer 0 16382 16383 16999
// expect: 0 0 0 16382 0 0 16383 8 0 16999 8 0 16501 16999 99
#define PAIR(r) {r}, {r + 1, 7, 8},
#define TEN(r) PAIR(r) PAIR(r + 2) PAIR(r + 4) PAIR(r + 6) PAIR(r + 8)
#define TIMES_TEN(F, r, n) F(r) F(r + n) F(r + 2 * n) F(r + 3 * n) F(r + 4 * n) \
  F(r + 5 * n) F(r + 6 * n) F(r + 7 * n) F(r + 8 * n) F(r + 9 * n)
#define HUNDRED(r) TEN(r) TEN(r + 10) TEN(r + 20) TEN(r + 30) TEN(r + 40) \
  TEN(r + 50) TEN(r + 60) TEN(r + 70) TEN(r + 80) TEN(r + 90)
#define THOUSAND(r) HUNDRED(r) HUNDRED(r + 100) HUNDRED(r + 200) HUNDRED(r + 300) HUNDRED(r + 400) \
  HUNDRED(r + 500) HUNDRED(r + 600) HUNDRED(r + 700) HUNDRED(r + 800) HUNDRED(r + 900)
#define ROWS TIMES_TEN(THOUSAND, 0, 1000) THOUSAND(10000) THOUSAND(11000) THOUSAND(12000) \
  THOUSAND(13000) THOUSAND(14000) THOUSAND(15000) THOUSAND(16000)

constant struct { char tag; int rows[17000][12]; long after; } table = {1, {ROWS}, 99};
constant int *constant marks[2] = {table.rows[16501], table.rows[16999]};

kernel void k(global int *out, global int *rows) {
  for (int i = 0; i < 4; i++) {
    out[3 * i] = table.rows[rows[i]][0];
    out[3 * i + 1] = table.rows[rows[i]][2];
    out[3 * i + 2] = table.rows[rows[i]][11];
  }
  out[12] = *marks[rows[0]];
  out[13] = *marks[rows[0] + 1];
  out[14] = (&table.after)[rows[0]];
}
