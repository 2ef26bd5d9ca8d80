//! Reads function bodies on several threads.
//!
//! The caller reads entities from the front, as it would alone. Each helper reads bodies from the
//! back with a fork: a parser that has a copy of the tables as they were after the heads were read.
//!
//! Whatever depends on the order of reading is left for the caller to do when it reaches that
//! function:
//!
//! - Which nodes in a cycle of metadata are equal depends on where the cycle is entered. A fork
//!   therefore skips the text of each node and makes a stand-in, which the caller replaces.
//! - A fork gives up on a body that has a fault or that would declare an intrinsic, and the caller
//!   reads that body again. Faults and declarations thus come in the order of the text.

use std::ops::Range;

use llspv_ir::renumber::Renumbering;
use llspv_ir::threads::{self, Queue, with_helpers};
use llspv_ir::{Func, Function, Md, MdNode, Module, Result, Site};

use super::entities::Entity;
use super::{Parser, invalid};

/// About how many bytes of code make one byte of IR.
const TEXT_PER_BYTE_OF_IR: usize = 2;

/// A body that a fork has parsed. Its entity references index the fork's tables.
struct ParsedBody {
    func: Func,
    /// What follows the function's head: its body, notes, attachments and location.
    rest: Function,
    /// Which of the fork's stand-ins are for this function.
    stand_ins: Range<usize>,
}

/// The bodies that one helper has parsed, and the tables that they refer to.
struct HelperResult {
    module: Module,
    stand_ins: Vec<Range<usize>>,
    /// The bodies, from the last in the text to the first.
    parsed_bodies: Vec<ParsedBody>,
    splat_budget: usize,
}

impl Entity {
    fn with_body(&self) -> Option<(&Self, Func)> {
        match self.site {
            Site::Function(func) if self.is_defined => Some((self, func)),
            _ => None,
        }
    }
}

/// The part that runs on the caller's thread.
impl Parser<'_> {
    /// Reads what follows the head of each entity.
    pub(super) fn definitions(&mut self, entities: &[Entity]) -> Result<()> {
        let bodies = || entities.iter().filter_map(Entity::with_body);
        let threads = bodies().take(self.options.threads).count();
        if threads < 2 {
            return entities.iter().try_for_each(|entity| self.definition(entity));
        }
        let code: usize = bodies().map(|(entity, _)| entity.end - entity.rest).sum();
        let (shared, budget) = (Renumbering::of_copy(&self.module), self.splat_budget / threads);
        let queue = Queue::new(entities.iter());
        let task = |_| {
            let (fork, bodies) = (self.fork(budget), queue.back().filter_map(Entity::with_body));
            move || {
                threads::expect_allocations(code / TEXT_PER_BYTE_OF_IR / threads);
                fork.parse_bodies(bodies)
            }
        };
        let tasks = (1..threads).map(task).collect();
        let (own, mut results) = with_helpers(tasks, || {
            let read = |count, entity| self.definition(entity).map(|()| count + 1);
            // After a fault, the helpers need not go on.
            queue.front().try_fold(0, read).inspect_err(|_| queue.front().for_each(drop))
        });
        let rest = &entities[own?..];
        for result in &results {
            self.spend_lanes(0, budget - result.splat_budget)?;
        }
        let nodes = self.catch_up(rest, &results)?;
        self.absorb(&mut results, &nodes, &shared);
        Ok(())
    }

    /// Returns a parser for a helper. It must be made before any definition is read.
    fn fork(&self, splat_budget: usize) -> Self {
        let Module { symbols, types, constants, attributes, .. } = &self.module;
        Self {
            module: Module {
                symbols: symbols.clone(),
                types: types.clone(),
                constants: constants.clone(),
                attributes: attributes.clone(),
                ..Module::default()
            },
            named_types: self.named_types.clone(),
            splat_budget,
            globals: self.globals.clone(),
            signatures: self.signatures.clone(),
            attribute_groups: self.attribute_groups.clone(),
            nodes: self.nodes.clone(),
            stand_ins: Some(Vec::new()),
            has_debug_info: self.has_debug_info,
            params: self.params.clone(),
            ..Self::at_start(self.input.text(), self.options)
        }
    }

    /// Goes through the entities that the caller has not read, in order. It reads those that no
    /// helper has parsed, and the metadata of the others. Returns the real node for each stand-in
    /// of each helper.
    fn catch_up(
        &mut self,
        entities: &[Entity],
        results: &[HelperResult],
    ) -> Result<Vec<Vec<Option<Md>>>> {
        let mut nodes = Vec::from_iter(results.iter().map(|it| vec![None; it.stand_ins.len()]));
        let mut parsed_bodies =
            Vec::from_iter(results.iter().map(|it| it.parsed_bodies.iter().rev().peekable()));
        for entity in entities {
            let is_for_entity = |parsed: &&ParsedBody| entity.site == Site::Function(parsed.func);
            let mut helpers = parsed_bodies.iter_mut().enumerate();
            let Some((helper, parsed)) =
                helpers.find_map(|(at, it)| Some((at, it.next_if(is_for_entity)?)))
            else {
                self.definition(entity)?;
                continue;
            };
            for index in parsed.stand_ins.clone() {
                nodes[helper][index] = Some(self.read_node_at(&results[helper].stand_ins[index])?);
            }
        }
        Ok(nodes)
    }

    fn read_node_at(&mut self, text: &Range<usize>) -> Result<Md> {
        self.input.seek(text.start);
        let node = self.metadata()?;
        // The fork found the end only by counting brackets, so it may differ from the real one.
        if self.input.offset() != text.end {
            return Err(invalid(text.start, "the brackets in this metadata do not pair up"));
        }
        Ok(node)
    }

    /// Moves the parsed bodies into the module, with what the forks have added to their tables.
    fn absorb(
        &mut self,
        results: &mut [HelperResult],
        nodes: &[Vec<Option<Md>>],
        shared: &Renumbering,
    ) {
        let mut renumberings = vec![shared.clone(); results.len()];
        for ((new, result), nodes) in renumberings.iter_mut().zip(&*results).zip(nodes) {
            new.intern_all(&result.module, nodes, &mut self.module);
        }
        let parsed_bodies = renumberings.iter().zip(&mut *results).flat_map(|(new, result)| {
            result.parsed_bodies.iter_mut().map(move |parsed| (new, &mut parsed.rest))
        });
        Renumbering::functions(nodes.len() + 1, parsed_bodies);
        for parsed in results.iter_mut().flat_map(|result| result.parsed_bodies.drain(..)) {
            self.complete(parsed.func, parsed.rest);
        }
    }
}

/// The part that runs on a helper's thread.
impl Parser<'_> {
    fn parse_bodies<'e>(
        mut self,
        bodies: impl Iterator<Item = (&'e Entity, Func)>,
    ) -> HelperResult {
        let parsed_bodies =
            bodies.filter_map(|(entity, func)| self.parse_body(entity, func)).collect();
        let Self { module, stand_ins, splat_budget, .. } = self;
        HelperResult {
            module,
            stand_ins: stand_ins.unwrap_or_default(),
            parsed_bodies,
            splat_budget,
        }
    }

    /// Parses one body, or returns `None` to leave it to the caller.
    fn parse_body(&mut self, entity: &Entity, func: Func) -> Option<ParsedBody> {
        let (first, mut rest) = (self.module.metadata.nodes.len(), Function::default());
        match self.body(entity, func, &mut rest) {
            Ok(()) if self.input.offset() == entity.end => {
                Some(ParsedBody { func, rest, stand_ins: first..self.module.metadata.nodes.len() })
            }
            _ => {
                self.code.abandon();
                self.constant_depth = 0;
                None
            }
        }
    }

    /// Returns a stand-in for the metadata between `start` and the cursor.
    pub(super) fn stand_in(&mut self, start: usize) -> Md {
        self.stand_ins.get_or_insert_default().push(start..self.input.offset());
        self.module.metadata.nodes.push(MdNode::Skipped)
    }
}
