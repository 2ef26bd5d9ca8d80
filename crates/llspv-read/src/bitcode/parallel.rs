//! Reads runs of functions on several threads.
//!
//! Each run but the first goes to a fork: a copy of the reader as it was before any function. What
//! the forks add to the module's tables is interned afterwards, in order, so the module is the one
//! that a single thread reads. A fault may differ, so the caller reads again on one thread.

use std::ops::Range;

use llspv_ir::threads::{even_runs, in_parallel};
use llspv_ir::{
    CallSite, Constant, ConstantKind, EntityRef, Function, Md, MdNode, Module, Op, Result, Symbol,
    Type, Value,
};

use super::Reader;
use super::codes::block;
use super::stream::Stream;

/// Where the block of a function lies, from after its id.
type Extent = Range<usize>;

impl<'a> Reader<'a> {
    /// Reads the function whose id has just been passed, and those right after it.
    pub(super) fn read_functions(&mut self, stream: &mut Stream<'a>) -> Result<()> {
        let threads = std::mem::replace(&mut self.threads, 1);
        let mut extents = Vec::new();
        while extents.is_empty() || stream.eat_block(block::FUNCTION) {
            let start = stream.position();
            stream.skip()?;
            extents.push(start..stream.position());
        }
        let runs = even_runs(&extents, threads, Extent::len);
        let (shared, share) = (Renumbering::of_copy(&self.module), self.allowance / threads);
        let (mut forks, mut earlier) = (Vec::new(), 0);
        for previous in &runs[..runs.len() - 1] {
            earlier += previous.len();
            let mut fork = Reader { allowance: share, is_fork: true, ..self.clone() };
            fork.globals.bodies.drain(..earlier.min(fork.globals.bodies.len()));
            forks.push(fork);
        }
        let readers = std::iter::once(&mut *self).chain(&mut forks);
        let read = |(reader, run): (&mut Self, &&[Extent])| reader.read_run(stream.clone(), run);
        in_parallel(threads, readers.zip(&runs).collect(), read)
            .into_iter()
            .collect::<Result<()>>()?;
        for (mut fork, run) in forks.into_iter().zip(&runs[1..]) {
            self.spend(share - fork.allowance)?;
            self.absorb(&mut fork, shared.clone(), run.len());
        }
        Ok(())
    }

    fn read_run(&mut self, mut stream: Stream<'a>, run: &[Extent]) -> Result<()> {
        run.iter().try_for_each(|extent| {
            stream.seek(extent.start);
            self.read_function(&mut stream)
        })
    }

    /// Takes over the next `count` functions from a fork.
    fn absorb(&mut self, fork: &mut Self, mut new: Renumbering, count: usize) {
        // A node of the module's own that both have made stays one node.
        let mut made = vec![None; fork.module.metadata.nodes.len()];
        for (own, other) in self.metadata.nodes().zip(fork.metadata.nodes()) {
            if let Some(other) = other {
                made[other.index()] = *own;
            }
        }
        new.intern(&fork.module, &made, &mut self.module);
        for (own, other) in self.metadata.nodes().zip(fork.metadata.nodes()) {
            *own = own.or(other.map(|other| new.nodes.of(other)));
        }
        for func in self.globals.bodies.drain(..count) {
            new.function(&mut fork.module.functions[func]);
            std::mem::swap(&mut self.module.functions[func], &mut fork.module.functions[func]);
        }
    }
}

/// What the handles of one kind become. Those from before the fork stay as they are.
#[derive(Clone)]
struct Map<H> {
    shared: usize,
    later: Vec<H>,
}

impl<H: EntityRef> Map<H> {
    fn new(shared: usize) -> Self {
        Self { shared, later: Vec::new() }
    }

    #[inline]
    fn of(&self, handle: H) -> H {
        self.later.get(handle.index().wrapping_sub(self.shared)).copied().unwrap_or(handle)
    }
}

/// From the handles of a fork to those of the module. Functions add no lists of attributes.
#[derive(Clone)]
struct Renumbering {
    symbols: Map<Symbol>,
    types: Map<Type>,
    constants: Map<Constant>,
    call_sites: Map<CallSite>,
    nodes: Map<Md>,
}

impl Renumbering {
    fn of_copy(module: &Module) -> Self {
        Self {
            symbols: Map::new(module.symbols.handles().len()),
            types: Map::new(module.types.handles().len()),
            constants: Map::new(module.constants.handles().len()),
            call_sites: Map::new(module.attributes.call_sites().len()),
            nodes: Map::new(module.metadata.nodes.len()),
        }
    }

    /// Adds to `module` what is new in `fork`, but for the nodes that it has `made` itself.
    fn intern(&mut self, fork: &Module, made: &[Option<Md>], module: &mut Module) {
        let symbols = fork.symbols.handles().skip(self.symbols.shared);
        self.symbols.later.extend(symbols.map(|it| module.symbols.intern(&fork.symbols[it])));
        for ty in fork.types.handles().skip(self.types.shared) {
            let mut data = fork.types[ty].clone();
            data.parts_mut().for_each(|part| *part = self.types.of(*part));
            self.types.later.push(module.types.intern(data));
        }
        for site in fork.attributes.call_sites().skip(self.call_sites.shared) {
            self.call_sites.later.push(module.attributes.call_site(fork.attributes[site]));
        }
        // Nodes and constants hold each other, so nodes get their numbers first.
        let shared = self.nodes.shared;
        let nodes = || fork.metadata.nodes.iter().zip(made).skip(shared);
        let mut number = || module.metadata.nodes.push(MdNode::Skipped);
        self.nodes.later = nodes().map(|(_, made)| made.unwrap_or_else(&mut number)).collect();
        for constant in fork.constants.handles().skip(self.constants.shared) {
            let data = &fork.constants[constant];
            let (ty, kind) = (self.types.of(data.ty), self.constant(data.kind.clone()));
            self.constants.later.push(module.constants.intern(ty, kind));
        }
        for ((node, data), _) in nodes().filter(|(_, made)| made.is_none()) {
            module.metadata[self.nodes.of(node)] = self.node(data.clone());
        }
    }

    fn constant(&self, mut kind: ConstantKind) -> ConstantKind {
        match &mut kind {
            ConstantKind::Aggregate(members) => {
                members.iter_mut().for_each(|member| *member = self.constants.of(*member));
            }
            ConstantKind::Expr(expr) => {
                expr.op.map_operands(&mut expr.pool, &mut [], |operand| self.value(operand));
            }
            ConstantKind::Metadata(node) => *node = self.nodes.of(*node),
            ConstantKind::InlineAsm(asm) => {
                asm.text = self.symbols.of(asm.text);
                asm.constraints = self.symbols.of(asm.constraints);
            }
            _ => {}
        }
        kind
    }

    fn node(&self, mut node: MdNode) -> MdNode {
        match &mut node {
            MdNode::String(text) => *text = self.symbols.of(*text),
            MdNode::Constant(constant) => *constant = self.constants.of(*constant),
            MdNode::Tuple { items, .. } => {
                items.iter_mut().flatten().for_each(|item| *item = self.nodes.of(*item));
            }
            MdNode::Skipped => {}
        }
        node
    }

    #[inline]
    fn value(&self, value: Value) -> Value {
        value.constant().map_or(value, |constant| self.constants.of(constant).into())
    }

    /// The types that an operation names come from the module's table, and so are shared.
    fn function(&self, function: &mut Function) {
        let Function { body: Some(body), notes, location, attachments, .. } = function else {
            return;
        };
        for instruction in body.insts.values_mut() {
            instruction.ty = self.types.of(instruction.ty);
            instruction.op.map_operands(&mut body.values, &mut body.edges, |it| self.value(it));
            if let Op::Call { site, .. } = &mut instruction.op {
                *site = self.call_sites.of(*site);
            }
        }
        for block in body.blocks() {
            body.set_block_name(block, self.symbols.of(body.block_name(block)));
        }
        let files = notes.locations.values_mut().chain([location]).map(|it| &mut it.file);
        files.chain(notes.names.values_mut()).for_each(|it| *it = self.symbols.of(*it));
        let nodes = notes.attachments.iter_mut().map(|entry| &mut entry.2);
        nodes.chain(attachments.nodes_mut()).for_each(|node| *node = self.nodes.of(*node));
    }
}
