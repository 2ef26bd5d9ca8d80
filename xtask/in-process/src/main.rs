//! Compiles one file a thousand times through the library, as a JIT compiler would, and prints the
//! time and the allocations that a compilation takes.
//!
//! It is a package of its own because it must be built with optimisation, which `xtask` is not, and
//! replaces the global allocator.

use std::alloc::System;
use std::error::Error;
use std::hint::black_box;
use std::time::Instant;
use std::{env, fs};

use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const COMPILATIONS: usize = 1000;

fn main() -> Result<(), Box<dyn Error>> {
    let input = fs::read(env::args_os().nth(1).ok_or("usage: in-process FILE")?)?;
    let options = llspv::Options::default();
    let mut times = Vec::with_capacity(COMPILATIONS);
    let region = Region::new(ALLOCATOR);
    for _ in 0..COMPILATIONS {
        let start = Instant::now();
        drop(black_box(llspv::compile(black_box(&input), &options)?));
        times.push(start.elapsed());
    }
    let (all, first) = (region.change(), times[0]);
    times.sort_unstable();
    println!("nanoseconds for the first: {}", first.as_nanos());
    println!("nanoseconds, the median: {}", times[COMPILATIONS / 2].as_nanos());
    println!("allocations for each: {}", (all.allocations + all.reallocations) / COMPILATIONS);
    println!("bytes allocated for each: {}", all.bytes_allocated / COMPILATIONS);
    Ok(())
}
