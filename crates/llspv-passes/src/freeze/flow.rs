//! Finds what can flow into a `freeze`, as a backward slice of the whole module.
//!
//! The search starts at each `freeze` and follows operands, and from there parameters to the
//! arguments of calls, and calls to the values that the callee returns. At a load it follows the
//! control flow backwards, into callers and callees too, to each store that can come before it in
//! the same kind of memory. So what a kernel stores last is not in the slice of what it loads
//! first. An address is not in the slice of its load either, since loading from poison is undefined
//! behaviour. That leaves out most addresses and loop counters, whose flags matter most.
//!
//! Each instruction has one byte of marks, and is visited once for each bit, so the work is linear.

use std::cell::OnceCell;

use llspv_ir::{
    Block, Body, Cfg, EntityRef, Func, Inst, Intrinsic, IntrinsicClass, Module, Op, SecondaryMap,
    Value,
};
use rustc_hash::FxHashMap;

use crate::Legality;

bitflags::bitflags! {
    /// What the search has found out about an instruction.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub(super) struct Mark: u8 {
        /// Its result can reach a `freeze`.
        const VALUE = 1;
        /// Its result is a pointer through which something is read that can.
        const POINTEE = 1 << 1;
        /// One of its constant operands can.
        const CONSTANTS = 1 << 2;
        /// What private memory holds just before the instruction can. The next two say the same of
        /// local and of global memory.
        const PRIVATE = 1 << 3;
        const LOCAL = 1 << 4;
        const GLOBAL = 1 << 5;
        const MEMORY = Self::PRIVATE.bits() | Self::LOCAL.bits() | Self::GLOBAL.bits();
    }
}

pub(super) type Marks = SecondaryMap<Inst, Mark>;

/// The slice.
pub(super) struct Reached {
    /// The functions that have a part in it, in the module's order.
    pub functions: Vec<(Func, Marks)>,
    /// Whether it reads memory that may hold the initializer of a global variable.
    pub initializers: bool,
}

pub(super) fn find(module: &Module, legality: &Legality) -> Reached {
    let (call_sites, intrinsics) = (OnceCell::new(), module.intrinsics());
    let mut search = Search {
        module,
        legality,
        intrinsics,
        call_sites: &call_sites,
        marks: SecondaryMap::new(),
        graphs: FxHashMap::default(),
        crossed: FxHashMap::default(),
        pending: Vec::new(),
        initializers: false,
    };
    for (func, body) in module.bodies().filter(|(_, body)| body.has_freeze) {
        let freezes = body.insts.iter().filter(|(_, data)| matches!(data.op, Op::Freeze { .. }));
        freezes.for_each(|(inst, _)| search.mark(func, inst, Mark::VALUE));
    }
    while let Some(task) = search.pending.pop() {
        match task {
            Task::Inst(func, inst, mark) => search.follow(func, inst, mark),
            Task::Cross(callee, boundary, mark) => search.cross_now(callee, boundary, mark),
        }
    }
    let marked = search.marks.iter_mut().filter(|(_, marks)| !marks.is_empty());
    let functions = marked.map(|(func, marks)| (func, std::mem::take(marks))).collect();
    Reached { functions, initializers: search.initializers }
}

fn copies(intrinsic: Intrinsic) -> bool {
    matches!(intrinsic, Intrinsic::MemCpy | Intrinsic::MemCpyInline | Intrinsic::MemMove)
}

/// A function that is called, or `None` for whichever is called through a pointer.
type Callee = Option<Func>;

/// A place where the search passes between a function and its callers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Boundary {
    /// From the parameter with this index to the arguments.
    Parameter(usize),
    /// From the memory at the start of a function to the memory before each call.
    Entry,
    /// From the result of a call to the values that are returned.
    Result,
    /// From the memory after a call to all that the callee writes.
    Exit,
}

/// Marks that are new, and whose consequences have yet to be followed.
enum Task {
    Inst(Func, Inst, Mark),
    Cross(Callee, Boundary, Mark),
}

struct Search<'a> {
    module: &'a Module,
    legality: &'a Legality,
    intrinsics: SecondaryMap<Func, Option<Intrinsic>>,
    /// The calls of each defined function, listed when the search first leaves one for its callers.
    call_sites: &'a OnceCell<FxHashMap<Callee, Vec<(Func, Inst)>>>,
    marks: SecondaryMap<Func, Marks>,
    /// The predecessors of the blocks of each function whose control flow has been followed.
    graphs: FxHashMap<Func, Cfg>,
    crossed: FxHashMap<(Callee, Boundary), Mark>,
    pending: Vec<Task>,
    initializers: bool,
}

impl<'a> Search<'a> {
    fn body(&self, func: Func) -> &'a Body {
        self.module.functions[func].body.as_ref().expect("only definitions are searched")
    }

    /// Adds marks to an instruction, and returns those that are new.
    fn add(&mut self, func: Func, inst: Inst, mark: Mark) -> Mark {
        let known = &mut self.marks[func][inst];
        let new = mark - *known;
        *known |= mark;
        new
    }

    fn mark(&mut self, func: Func, inst: Inst, mark: Mark) {
        let new = self.add(func, inst, mark);
        if !new.is_empty() {
            self.pending.push(Task::Inst(func, inst, new));
        }
    }

    /// Passes `VALUE` or `POINTEE` on to an operand of the instruction `user`.
    fn mark_operand(&mut self, func: Func, user: Inst, operand: Value, mark: Mark) {
        match operand.inst() {
            Some(inst) => self.mark(func, inst, mark),
            None if mark.contains(Mark::VALUE) => _ = self.add(func, user, Mark::CONSTANTS),
            None => {}
        }
    }

    fn cross(&mut self, callee: Callee, boundary: Boundary, mark: Mark) {
        let known = self.crossed.entry((callee, boundary)).or_default();
        let new = mark - *known;
        *known |= mark;
        if !new.is_empty() {
            self.pending.push(Task::Cross(callee, boundary, new));
        }
    }

    /// Returns the kinds of memory that a value may point to, which are none unless it is a
    /// pointer. Constant memory has no kind, since nothing is stored there.
    fn memory_of(&self, func: Func, value: Value) -> Mark {
        let Legality { spaces, private_pointers_may_be_shared, .. } = *self.legality;
        let ty = self.body(func).type_of(&self.module.constants, value);
        match self.module.types.address_space(ty) {
            None => Mark::empty(),
            Some(space) if space == spaces.constant => Mark::empty(),
            Some(space) if space == spaces.global => Mark::GLOBAL,
            Some(space) if space == spaces.local => Mark::LOCAL,
            Some(space) if space == spaces.private && !private_pointers_may_be_shared => {
                Mark::PRIVATE
            }
            Some(_) => Mark::MEMORY,
        }
    }

    fn is_pointer(&self, func: Func, value: Value) -> bool {
        let ty = self.body(func).type_of(&self.module.constants, value);
        self.module.types.address_space(ty).is_some()
    }

    /// Notes that what `inst` reads through `pointer` can reach a `freeze`.
    fn read(&mut self, func: Func, inst: Inst, pointer: Value) {
        let memory = self.memory_of(func, pointer);
        self.initializers |= memory != Mark::PRIVATE && memory != Mark::LOCAL;
        self.mark(func, inst, memory);
        self.mark_operand(func, inst, pointer, Mark::POINTEE);
    }

    /// Returns the callee of a call, unless that is only declared.
    fn defined_callee(&self, callee: Value) -> Option<Callee> {
        let func = self.module.constants.function(callee);
        func.is_none_or(|func| self.module.functions[func].body.is_some()).then_some(func)
    }

    /// Follows the new marks of an instruction.
    fn follow(&mut self, func: Func, inst: Inst, mark: Mark) {
        let (body, is_value) = (self.body(func), mark.contains(Mark::VALUE));
        if mark.intersects(Mark::MEMORY) {
            self.follow_memory(func, inst, mark & Mark::MEMORY);
        }
        let mark = mark - Mark::MEMORY;
        match body[inst].op {
            _ if mark.is_empty() => {}
            Op::Param => self.leave(func, Boundary::Parameter(inst.index()), mark),
            Op::Call { callee, .. } if let Some(callee) = self.defined_callee(callee) => {
                self.cross(callee, Boundary::Result, mark);
            }
            // A builtin or an intrinsic may compute its result from any argument, and from what a
            // pointer among them points to.
            Op::Call { args, .. } => {
                let returns_pointer = self.is_pointer(func, inst.into());
                for &arg in &body[args] {
                    if is_value && self.is_pointer(func, arg) {
                        self.read(func, inst, arg);
                    }
                    if returns_pointer || !self.is_pointer(func, arg) {
                        self.mark_operand(func, inst, arg, mark);
                    }
                }
            }
            Op::Load { pointer, .. } | Op::AtomicRmw { pointer, .. } if is_value => {
                self.read(func, inst, pointer);
            }
            Op::CmpXchg { pointer, expected, .. } if is_value => {
                self.read(func, inst, pointer);
                self.mark_operand(func, inst, expected, Mark::VALUE);
            }
            Op::Load { .. } | Op::AtomicRmw { .. } | Op::CmpXchg { .. } | Op::Alloca { .. } => {}
            Op::Gep { base, .. } if !is_value => self.mark_operand(func, inst, base, mark),
            _ => body.for_each_operand(inst, |operand| {
                let is_pointer = self.is_pointer(func, operand);
                self.mark_operand(
                    func,
                    inst,
                    operand,
                    if is_pointer { mark } else { mark & Mark::VALUE },
                );
            }),
        }
    }

    /// Goes from a function to its callers, which may also reach it through a pointer.
    fn leave(&mut self, func: Func, boundary: Boundary, mark: Mark) {
        self.cross(Some(func), boundary, mark);
        if !self.module.functions[func].is_kernel() {
            self.cross(None, boundary, mark);
        }
    }

    /// Walks back from `inst` to the start of its block, looking for what writes to `memory`.
    fn follow_memory(&mut self, func: Func, inst: Inst, mut memory: Mark) {
        let body = self.body(func);
        let block = body.block_of(inst);
        let first = body.block_insts(block).next().unwrap_or(inst);
        for earlier in (first.index()..inst.index()).rev().map(Inst::new) {
            self.follow_write(func, earlier, memory);
            memory = self.add(func, earlier, memory);
            if memory.is_empty() {
                return;
            }
        }
        if block == Block::ENTRY {
            return self.leave(func, Boundary::Entry, memory);
        }
        let graph = self.graphs.remove(&func).unwrap_or_else(|| {
            let mut graph = Cfg::default();
            graph.find_predecessors(body);
            graph
        });
        for &predecessor in graph.predecessors(block) {
            self.mark(func, body.terminator(predecessor), memory);
        }
        self.graphs.insert(func, graph);
    }

    /// Marks whatever an instruction writes to these kinds of memory.
    fn follow_write(&mut self, func: Func, inst: Inst, memory: Mark) {
        let body = self.body(func);
        let is_target = |pointer| self.memory_of(func, pointer).intersects(memory);
        match body[inst].op {
            Op::Store { pointer, value, .. }
            | Op::AtomicRmw { pointer, value, .. }
            | Op::CmpXchg { pointer, new: value, .. }
                if is_target(pointer) =>
            {
                self.mark_operand(func, inst, value, Mark::VALUE);
            }
            Op::Call { callee, .. } if let Some(callee) = self.defined_callee(callee) => {
                self.cross(callee, Boundary::Exit, memory);
            }
            Op::Call { callee, args, .. } => {
                let (args, callee) = (&body[args], self.module.constants.function(callee));
                match callee.and_then(|callee| self.intrinsics[callee]) {
                    Some(intrinsic) if intrinsic.class() == IntrinsicClass::Hint => {}
                    Some(intrinsic) if copies(intrinsic) && !is_target(args[0]) => {}
                    Some(intrinsic) if copies(intrinsic) => self.read(func, inst, args[1]),
                    // A builtin may store any argument through a pointer, as `vstore4` does, or
                    // copy from one pointer to another, as `async_work_group_copy` does.
                    _ if args.iter().any(|&arg| is_target(arg)) => {
                        for &arg in args {
                            match self.is_pointer(func, arg) {
                                true => self.mark(func, inst, self.memory_of(func, arg) - memory),
                                false => self.mark_operand(func, inst, arg, Mark::VALUE),
                            }
                        }
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }

    fn cross_now(&mut self, callee: Callee, boundary: Boundary, mark: Mark) {
        let module = self.module;
        match (boundary, callee) {
            (Boundary::Parameter(_) | Boundary::Entry, _) => {
                let sites = self.call_sites.get_or_init(|| self.list_call_sites());
                for &(caller, call) in sites.get(&callee).into_iter().flatten() {
                    let body = self.body(caller);
                    match (boundary, body[call].op) {
                        (Boundary::Parameter(index), Op::Call { args, .. }) => {
                            let arg = body[args].get(index);
                            arg.inspect(|&&arg| self.mark_operand(caller, call, arg, mark));
                        }
                        _ => self.mark(caller, call, mark),
                    }
                }
            }
            (_, None) => {
                let others =
                    module.bodies().filter(|&(func, _)| !module.functions[func].is_kernel());
                others.for_each(|(func, _)| self.cross(Some(func), boundary, mark));
            }
            (Boundary::Result, Some(func)) => {
                let body = self.body(func);
                for last in body.blocks().map(|block| body.terminator(block)) {
                    if let Op::Return { value: Some(value) } = body[last].op {
                        self.mark_operand(func, last, value, mark);
                    }
                }
            }
            (Boundary::Exit, Some(func)) => {
                self.body(func).insts.keys().for_each(|inst| self.follow_write(func, inst, mark));
            }
        }
    }

    fn list_call_sites(&self) -> FxHashMap<Callee, Vec<(Func, Inst)>> {
        let mut sites = FxHashMap::<Callee, Vec<_>>::default();
        for (func, body) in self.module.bodies() {
            for (inst, data) in &body.insts {
                if let Op::Call { callee, .. } = data.op
                    && let Some(callee) = self.defined_callee(callee)
                {
                    sites.entry(callee).or_default().push((func, inst));
                }
            }
        }
        sites
    }
}
