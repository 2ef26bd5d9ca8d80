//! Reads function blocks on several threads.
//!
//! A block's header gives its length, so the caller first finds where each function starts. It then
//! reads functions from the front while helpers read them from the back. Each helper has a fork: a
//! copy of the reader as it was before any function. What the forks add to the module's tables is
//! interned afterwards, so only the numbering depends on which thread read what.
//!
//! A helper's fault need not be the first in the file. If a helper fails, the caller therefore
//! reads the remaining functions itself, in order.

use llspv_ir::renumber::Renumbering;
use llspv_ir::threads::{self, Queue, with_helpers};
use llspv_ir::{EntityRef, Func, Function, Instruction, PrimaryMap, Result, SecondaryMap};

use super::Reader;
use super::codes::block;
use super::stream::Stream;

/// About how many bits of code make one byte of IR.
const BITS_PER_BYTE_OF_IR: usize = 2;

/// How reading on several threads ended, when the caller met no fault itself.
enum Outcome {
    Complete,
    /// The work of all helpers is discarded. The caller has read the first `read` bodies.
    HelperFailed {
        read: usize,
    },
}

/// Returns each function that has a start, with that position in the stream.
fn bodies<'f>(
    functions: &'f mut PrimaryMap<Func, Function>,
    starts: &SecondaryMap<Func, Option<usize>>,
) -> impl DoubleEndedIterator<Item = (&'f mut Function, usize)> {
    functions.iter_mut().filter_map(|(func, function)| Some((function, starts[func]?)))
}

impl<'a> Reader<'a> {
    /// Reads the function block that the stream has just announced, and all that directly follow
    /// it. Any later function blocks are read on one thread.
    pub(super) fn read_functions(&mut self, stream: &mut Stream<'a>) -> Result<()> {
        let (first, mut starts, mut count) = (stream.position(), SecondaryMap::new(), 0);
        while count == 0 || stream.eat_block(block::FUNCTION) {
            starts[self.next_body()?] = Some(stream.position());
            stream.skip()?;
            count += 1;
        }
        let threads = std::mem::replace(&mut self.options.threads, 1).min(count);
        let bytes = (stream.position() - first) / BITS_PER_BYTE_OF_IR;
        let (instructions, constants) =
            (bytes / size_of::<Instruction>(), self.module.constants.keys().len());
        let threads = threads::worth_copying(threads, instructions, constants);
        let memory = bytes / threads;
        let mut functions = std::mem::take(&mut self.module.functions);
        self.is_out_of_order = true;
        let queue = Queue::new(bodies(&mut functions, &starts));
        if let Outcome::HelperFailed { read } = self.read_shared(stream, threads, memory, queue)? {
            self.read_each(stream.clone(), bodies(&mut functions, &starts).skip(read))?;
        }
        (self.module.functions, self.is_out_of_order) = (functions, false);
        Ok(())
    }

    /// Reads the functions in `queue` on `threads` threads, each of which is expected to allocate
    /// about `memory` bytes.
    fn read_shared<'f>(
        &mut self,
        stream: &Stream<'a>,
        threads: usize,
        memory: usize,
        queue: Queue<impl DoubleEndedIterator<Item = (&'f mut Function, usize)> + Send>,
    ) -> Result<Outcome> {
        let (shared, allowance) = (Renumbering::of_copy(&self.module), self.allowance / threads);
        let task = |_| {
            let (mut fork, stream) = (Reader { allowance, ..self.clone() }, stream.clone());
            let bodies = queue.back();
            move || {
                threads::expect_allocations(memory);
                fork.read_each(stream, bodies).map(|read| (fork, read))
            }
        };
        let tasks = (1..threads).map(task).collect();
        let (own, forks) = with_helpers(tasks, || self.read_each(stream.clone(), queue.front()));
        let read = own?.len();
        let Ok(forks) = forks.into_iter().collect::<Result<Vec<_>>>() else {
            return Ok(Outcome::HelperFailed { read });
        };
        let mut absorbed = Vec::new();
        for (mut fork, read) in forks {
            self.spend(allowance - fork.allowance)?;
            absorbed.push((self.absorb(&mut fork, shared.clone()), read));
        }
        let read = absorbed
            .iter_mut()
            .flat_map(|(new, read)| read.iter_mut().map(|it| (&*new, &mut **it)));
        Renumbering::functions(threads, read);
        Ok(Outcome::Complete)
    }

    fn read_each<'f>(
        &mut self,
        mut stream: Stream<'a>,
        bodies: impl Iterator<Item = (&'f mut Function, usize)>,
    ) -> Result<Vec<&'f mut Function>> {
        let read = |(function, start): (&'f mut Function, usize)| {
            stream.seek(start);
            self.read_function(&mut stream, function).map(|()| function)
        };
        bodies.map(read).collect()
    }

    /// Merges what a fork has added to its tables into the module, and returns the renumbering for
    /// the fork's functions.
    fn absorb(&mut self, fork: &mut Self, mut new: Renumbering) -> Renumbering {
        // If both readers have made a node for the same module-level record, it must stay one node.
        let mut made = vec![None; fork.module.metadata.nodes.len()];
        for (own, other) in self.metadata.nodes().zip(fork.metadata.nodes()) {
            if let Some(other) = other {
                made[other.index()] = *own;
            }
        }
        new.intern_all(&fork.module, &made, &mut self.module);
        for (own, other) in self.metadata.nodes().zip(fork.metadata.nodes()) {
            *own = own.or(other.map(|other| new.node(other)));
        }
        new
    }
}
