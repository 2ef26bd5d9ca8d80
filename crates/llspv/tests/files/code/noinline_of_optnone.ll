; LLVM demands `noinline` beside `optnone`. It is left out with it, but stays where it stands alone.
; check: %plain = OpFunction %void None
; check: %apart = OpFunction %void DontInline
target triple = "spir64"

define spir_func void @plain() noinline optnone {
  ret void
}

define spir_func void @apart() noinline {
  ret void
}
