//! Skips the blocks of functions, and reads each only when the linker asks for it.
//!
//! A block's header gives its length, so the bodies of a library that are not used cost one step
//! each.

use std::mem;

use llspv_ir::{Func, Module, Result, SecondaryMap};

use super::Reader;
use super::stream::Stream;
use crate::opened::UnreadBodies;

#[derive(Clone, Default)]
pub(super) struct Skipped<'a> {
    /// The position of each body that has not been read.
    starts: SecondaryMap<Func, Option<usize>>,
    /// The stream as it was at the first body, inside the module's block.
    stream: Option<Stream<'a>>,
}

impl<'a> Reader<'a> {
    /// Notes where the function block is that the stream has just announced, and passes over it.
    pub(super) fn skip_function(&mut self, stream: &mut Stream<'a>) -> Result<()> {
        let func = self.next_body()?;
        let skipped = self.skipped.get_or_insert_default();
        skipped.starts[func] = Some(stream.position());
        skipped.stream.get_or_insert_with(|| stream.clone());
        stream.skip()
    }
}

impl UnreadBodies for Reader<'_> {
    fn has(&self, func: Func) -> bool {
        self.skipped.as_ref().is_some_and(|skipped| skipped.starts[func].is_some())
    }

    fn read(&mut self, module: &mut Module, func: Func) -> Result<()> {
        let skipped = self.skipped.get_or_insert_default();
        let Some(start) = skipped.starts[func].take() else { return Ok(()) };
        let mut stream = skipped.stream.take().expect("it is kept with the first start");
        stream.seek(start);
        self.is_out_of_order = true;
        mem::swap(&mut self.module, module);
        let result = self.with_function(func, |reader, it| reader.read_function(&mut stream, it));
        mem::swap(&mut self.module, module);
        self.skipped.get_or_insert_default().stream = Some(stream);
        result
    }
}
