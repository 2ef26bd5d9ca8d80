// Trait objects, closures, strings and empty slices, whose pointers are made from integers.
// flags: --link tests/files/languages/inputs/kernel.ll -mtriple=spirv64
// no-vulkan: without optimisation, panicking is recursive.
// expect: 49 12 1 0 3 15 123 2
#![no_std]
use core::hint::black_box;

trait Shape {
    fn area(&self) -> i32;
}
struct Square(i32);
struct Rectangle(i32, i32);
impl Shape for Square {
    fn area(&self) -> i32 {
        self.0 * self.0
    }
}
impl Shape for Rectangle {
    fn area(&self) -> i32 {
        self.0 * self.1
    }
}
static NAMES: [&str; 3] = ["a", "bb", "ccc"];

#[no_mangle]
pub extern "C" fn work(out: &mut [i32; 8]) {
    let (zero, mut total) = (out[0], 0);
    let (square, rectangle) = (Square(7 + zero), Rectangle(3, 4));
    let shapes: [&dyn Shape; 2] = black_box([&square, &rectangle]);
    (out[0], out[1]) = (shapes[0].area(), shapes[1].area());
    out[2] = i32::from(black_box(&b"abc"[..]) == black_box(b"abc"));
    out[3] = i32::from(black_box("abd") < "abc");
    out[4] = NAMES[(2 + zero) as usize].len() as i32;
    (1..=5).for_each(black_box::<&mut dyn FnMut(i32)>(&mut |x| total += x));
    out[5] = total;
    out[6] = black_box("123").parse().unwrap_or(-1);
    let none: &[i32] = black_box(&[]);
    out[7] = none.iter().sum::<i32>() + [1, 5, 9].binary_search(&black_box(9)).unwrap_or(7) as i32;
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {}
}
