// `core::fmt` calls through pointers in cycles, and `sort_unstable` calls itself.
// flags: --link tests/files/languages/inputs/kernel.ll -mtriple=spirv64 --target-env opencl3.0
// no-vulkan: the library is recursive.
// warning: may call itself
// expect: 12 120 61 52 0 1 39
#![no_std]
use core::fmt::{self, Write};

struct Text([u8; 32], usize);
impl Write for Text {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0[self.1..][..text.len()].copy_from_slice(text.as_bytes());
        self.1 += text.len();
        Ok(())
    }
}

#[no_mangle]
pub extern "C" fn work(out: &mut [i32; 8]) {
    let (zero, mut text) = (out[0], Text([0; 32], 0));
    _ = write!(text, "x={} {:?}", 42 + zero, Some(7));
    out[0] = text.1 as i32;
    (0..3).for_each(|at| out[1 + at] = text.0[at].into());
    let mut numbers: [i32; 40] = core::array::from_fn(|at| (at as i32 * 17 + zero) % 40);
    numbers.sort_unstable();
    (out[4], out[5], out[6]) = (numbers[0], numbers[1], numbers[39]);
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {}
}
