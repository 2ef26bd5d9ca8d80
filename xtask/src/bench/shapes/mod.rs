//! Generates IR whose size is linear in a number *N*, in shapes that would make a careless
//! algorithm quadratic.

mod address_spaces;
mod indirect_calls;
mod linking;

use std::ops::Range;

/// Generates the modules for a given *N*.
pub type Shape = fn(usize) -> Modules;

/// Each subject, with the title of each of its shapes.
pub const ALL: [(&str, &[(&str, Shape)]); 3] = [
    ("Address spaces", address_spaces::SHAPES),
    ("Indirect calls", indirect_calls::SHAPES),
    ("Linking", linking::SHAPES),
];

/// What the text of every module goes after.
pub const HEADER: &str = "target triple = \"spir64-unknown-unknown\"\n";

/// The text of the modules that are compiled into one.
pub struct Modules {
    pub inputs: Vec<String>,
    pub libraries: Vec<String>,
}

fn alone(module: String) -> Modules {
    Modules { inputs: vec![module], libraries: Vec::new() }
}

/// Joins the lines for each number of a range.
fn each(range: Range<usize>, line: impl Fn(usize) -> String) -> String {
    range.map(|index| line(index) + "\n").collect()
}

/// Returns a kernel whose body can use the buffer `%out`, its flat address `%flat`, and `%x`.
fn kernel(body: &str) -> String {
    format!(
        "define spir_kernel void @k(ptr addrspace(1) %out, i32 %x) {{
        entry:
          %flat = addrspacecast ptr addrspace(1) %out to ptr
          {body}
          ret void
        }}\n"
    )
}
