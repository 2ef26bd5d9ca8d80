; The address of a block is its place in its function, which may be asked for before the function.
; llvm: 22
source_filename = "test"
target datalayout = "e"

@table = constant [2 x ptr] [ptr blockaddress(@f, %"last one"), ptr blockaddress(@f, %2)]

define i32 @f(ptr %p) {
  %1 = icmp eq ptr %p, blockaddress(@f, %middle)
  indirectbr ptr %p, [label %"last one", label %2, label %middle, label %2]
middle:
  indirectbr ptr %p, []
2:
  %3 = phi i32 [ 7, %0 ], [ 7, %0 ]
  ret i32 %3
"last one":
  %late = load ptr, ptr @table, align 8
  ret i32 0
}
