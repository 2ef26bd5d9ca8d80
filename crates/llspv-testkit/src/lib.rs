//! What llspv's tests and development tasks share. This crate is never published.
//!
//! A compiler's output is best judged by programs that others wrote, so most of it drives such
//! programs: [`tools`] finds them, [`spirv`] validates modules, and [`driver`] runs them on OpenCL
//! and Vulkan. [`ptx`] validates and runs PTX. On those stand the two main suites, [`filetest`] for
//! written tests and [`differential`] for generated ones. [`damage`] makes bad input.

mod c_format;
pub mod damage;
pub mod differential;
pub mod driver;
pub mod filetest;
pub mod process;
pub mod ptx;
pub mod reverse;
pub mod spirv;
pub mod tools;
