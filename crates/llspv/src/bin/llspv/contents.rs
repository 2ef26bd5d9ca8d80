//! Gets the bytes of an input file, by mapping it if it is large.
//!
//! Reading costs a copy and a page fault for each page, whereas a mapping shares the pages that the
//! system has cached. That counts most for a library, little of which is decoded.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Deref;
use std::path::Path;

use memmap2::Mmap;

/// A smaller file is read in less time than it takes to map it.
const LEAST_MAPPED: u64 = 64 << 10;

pub enum Contents {
    Read(Vec<u8>),
    Mapped(Mmap),
}

impl Contents {
    pub fn of_file(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        let length = file.metadata()?.len();
        // Windows would not let a result replace a file that is mapped.
        if length >= LEAST_MAPPED && !cfg!(windows) {
            // SAFETY: the file must not change while it is mapped. llspv writes a result only when
            // it is done with the inputs, and like any linker relies on others to leave them alone.
            #[expect(unsafe_code, reason = "no program can keep another from changing a file")]
            if let Ok(mapping) = unsafe { Mmap::map(&file) } {
                return Ok(Self::Mapped(mapping));
            }
        }
        // `take` keeps the standard library from asking for the length again.
        Self::of_stream(file.take(u64::MAX), length.min(LEAST_MAPPED) as usize)
    }

    pub fn of_stream(mut stream: impl Read, expected: usize) -> io::Result<Self> {
        let mut bytes = Vec::with_capacity(expected);
        stream.read_to_end(&mut bytes).map(|_| Self::Read(bytes))
    }
}

impl Deref for Contents {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Read(bytes) => bytes,
            Self::Mapped(mapping) => mapping,
        }
    }
}
