; The kernel for a language that cannot declare one. It passes its buffer as a flat pointer.
declare void @work(ptr)

define spir_kernel void @k(ptr %out) {
  call void @work(ptr %out)
  ret void
}
