//! Test support for llspv. Internal and never published.

pub mod damage;
pub mod differential;
pub mod driver;
pub mod filetest;
pub mod process;
pub mod spirv;
pub mod tools;
