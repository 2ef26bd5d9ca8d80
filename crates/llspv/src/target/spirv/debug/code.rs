//! States the scope and the line of each instruction of a function, and where its variables are.

use llspv_ir::debug::{Di, Field, Kind, Node, Record, Role, expression};
use llspv_ir::{
    Block, Body, CastOp, Cfg, Constant, ConstantKind, Dominators, EntityRef, Function, Inst,
    Location, Notes, Op, SecondaryMap, Type, TypeData, Value, ValueKind,
};
use llspv_spirv::{self as spirv, Id, ShaderDebugInfo as Instruction};
use rustc_hash::FxHashSet;

use super::sources::Position;
use super::{DebugWriter, Words, integer, is_kernel};
use crate::target::spirv::writer::{Typed, Writer};

/// How many casts are followed from an address back to its variable.
const MOST_CASTS: usize = 8;

/// The state of the function that is being written.
#[derive(Default)]
pub(super) struct Code {
    /// The scope and the place of its inlining that are in force in the current block.
    scope: (Di, Di),
    position: Option<Position>,
    /// The index of the first record that is not before an earlier instruction of the block.
    next_record: usize,
    /// The `OpVariable` or the `OpFunctionParameter` of each instruction that has one.
    storage: SecondaryMap<Inst, Option<Id>>,
    /// This is computed when a record first needs it.
    dominators: Option<Dominators>,
    /// The phis of the current block that have a line, until their block goes on.
    phis: Vec<(Inst, Location)>,
    /// The lines at which the function can stop. This is computed when a phi first needs it.
    stops: Option<FxHashSet<(Di, Di, u32)>>,
}

impl DebugWriter<'_> {
    /// Starts a function that has a subprogram, right after the label of its first block.
    pub fn begin_function(&mut self, w: &mut Writer, subprogram: Di, id: Id, params: &[Typed]) {
        let described = self.want(w, subprogram);
        self.functions.insert(subprogram, id);
        if self.version.is_non_semantic() {
            self.state(w, Instruction::DebugFunctionDefinition, &[described.get(), id.get()]);
        }
        self.code.storage.clear();
        (self.code.dominators, self.code.stops) = (None, None);
        for (index, param) in params.iter().enumerate() {
            self.code.storage[Inst::new(index)] = Some(param.id);
        }
    }

    pub fn note_entry_point(&mut self, function: &Function) {
        self.entry_points.extend(Some(function.location.scope).filter(|it| !it.is_null()));
    }

    /// A scope and a line hold only to the end of their block.
    pub fn begin_block(&mut self, body: &Body, block: Block) {
        let first = body.block_insts(block).next().map_or(0, Inst::index);
        (self.code.scope, self.code.position) = Default::default();
        self.code.next_record = body.records_in(0..first).len();
    }

    pub fn note_variable(&mut self, alloca: Inst, variable: Id) {
        self.code.storage[alloca] = Some(variable);
    }

    /// Writes the records that stand before an instruction, and then its location.
    #[inline]
    pub fn begin_instruction(&mut self, w: &mut Writer, body: &Body, notes: &Notes, inst: Inst) {
        let location = notes.locations[body.origin(inst).inst()];
        if matches!(body[inst].op, Op::Phi { .. }) {
            return self.code.phis.extend((location.line != 0).then_some((inst, location)));
        }
        if !self.code.phis.is_empty() {
            self.locate_phis(w, body, notes);
        }
        while let Some(record) =
            body.records.get(self.code.next_record).filter(|it| it.before == inst)
        {
            self.code.next_record += 1;
            self.record(w, body, record);
        }
        // A variable moves to the top of its function.
        if !matches!(body[inst].op, Op::Alloca { .. }) {
            self.locate(w, location);
        }
    }

    /// No scope may be stated among phis. So where a phi is all that is left of a line, an unused copy of
    /// it follows, at which a debugger can stop.
    fn locate_phis(&mut self, w: &mut Writer, body: &Body, notes: &Notes) {
        let stop = |it: Location| (it.scope, it.inlined_at, it.line);
        let mut stops = self.code.stops.take().unwrap_or_else(|| {
            let others = body.insts.iter().filter(|it| !matches!(it.1.op, Op::Phi { .. }));
            others.map(|(inst, _)| stop(notes.locations[body.origin(inst).inst()])).collect()
        });
        for (phi, location) in std::mem::take(&mut self.code.phis) {
            let is_plain = |it: &Typed| !matches!(w.module.types[it.ty], TypeData::Target(_));
            if let Some(Typed { id, ty }) = w.values[phi].filter(is_plain)
                && stops.insert(stop(location))
            {
                self.locate(w, location);
                w.value(spirv::Op::CopyObject, ty, id);
            }
        }
        self.code.stops = Some(stops);
    }

    #[inline]
    fn locate(
        &mut self,
        w: &mut Writer,
        Location { line, column, scope, inlined_at, .. }: Location,
    ) {
        let node = self.info.get(scope);
        if self.code.scope != (scope, inlined_at) {
            self.code.scope = (scope, inlined_at);
            if scope.is_null() {
                self.state(w, Instruction::DebugNoScope, &[]);
            } else {
                let nodes =
                    [scope_of_code(node).id, inlined_at].into_iter().filter(|it| !it.is_null());
                let operands = Words::from_iter(nodes.map(|it| self.want(w, it).get()));
                self.state(w, Instruction::DebugScope, &operands);
            }
        }
        // A kernel has `OpLine`, which a driver reads even if it skips the set, and it states line 0, since
        // the Khronos translator overlooks `OpNoLine`. A shader has `DebugLine`, which cannot state that.
        let is_shader = !is_kernel(w);
        let position =
            (!scope.is_null()).then(|| self.position(w, node.get(Field::File), line, column));
        let position = position.filter(|it| it.line != 0 || !is_shader);
        if std::mem::replace(&mut self.code.position, position) == position {
            return;
        }
        match position {
            Some(Position { source, line, column, .. }) if is_shader => {
                let [line, column] = [self.constant(w, line), self.constant(w, column)];
                self.state(w, Instruction::DebugLine, &[source, line, line, column, column]);
            }
            Some(Position { path, line, column, .. }) => {
                w.spirv.op(spirv::Op::Line, (path, line, column))
            }
            None if is_shader => self.state(w, Instruction::DebugNoLine, &[]),
            None => w.spirv.op(spirv::Op::NoLine, ()),
        }
    }

    fn record(&mut self, w: &mut Writer, body: &Body, record: &Record) {
        if record.role == Role::Label {
            return;
        }
        let variable = self.want(w, record.variable).get();
        let words = self.info.get(record.expression).fields;
        let (computation, fragment) = expression::split(words);
        let known = match (record.role, &record.values[..]) {
            (Role::Address, &[address]) if let Some(storage) = self.storage(w, body, address) => {
                self.expression(w, words).map(|it| (Instruction::DebugDeclare, storage.get(), it))
            }
            (role, &[value]) => {
                // Only a variable or a parameter can be declared, so any other address is loaded from.
                let loading =
                    expression::join(&[computation, &[expression::DEREF]].concat(), fragment);
                let operations =
                    self.expression(w, if role == Role::Address { &loading } else { words });
                operations.and_then(|it| {
                    Some((Instruction::DebugValue, self.value(w, body, value, record.before)?, it))
                })
            }
            _ => None,
        };
        let (instruction, value, operations) = match known {
            Some(known) => known,
            None if record.role == Role::Address => return,
            // An earlier value must not be shown any longer.
            None => {
                let part = self.expression(w, &expression::join(&[], fragment));
                let Some(operations) = part.or_else(|| self.expression(w, &[])) else { return };
                (Instruction::DebugValue, w.undef(Type::I32).id.get(), operations)
            }
        };
        self.locate(w, record.location);
        self.state(w, instruction, &[variable, value, operations]);
    }

    /// Returns the variable or the parameter that an address is, apart from casts.
    fn storage(&self, w: &Writer, body: &Body, address: Value) -> Option<Id> {
        let is_zero = |&index: &Value| w.module.constants.is_zero_value(index);
        let source = |&inst: &Inst| match body[inst].op {
            Op::Cast { op: CastOp::BitCast | CastOp::AddrSpaceCast, value, .. } => value.inst(),
            Op::Gep { base, indices, .. } if body[indices].iter().all(is_zero) => base.inst(),
            _ => None,
        };
        std::iter::successors(address.inst(), source)
            .take(MOST_CASTS)
            .find_map(|it| self.code.storage[it])
    }

    /// Returns the id of a value, if the instruction `user` could have it as an operand.
    fn value(&mut self, w: &mut Writer, body: &Body, value: Value, user: Inst) -> Option<u32> {
        let inst = match value.kind() {
            ValueKind::Constant(constant) => return constant_value(w, constant),
            ValueKind::Inst(inst) => inst,
        };
        let Typed { id, ty } = w.values[inst]?;
        let may_be_named = match &w.module.types[ty] {
            TypeData::Target(_) => {
                is_kernel(w) && !w.module.is_target_type(ty, "spirv.SampledImage")
            }
            _ => is_kernel(w) || w.module.types.address_space(ty).is_none(),
        };
        let [from, to] = [inst, user].map(|it| body.block_of(it));
        // A value of the same block has been written, so it comes earlier.
        let dominates =
            from == to || from == Block::ENTRY || self.dominators(body).dominates(from, to);
        (may_be_named && dominates).then_some(id.get())
    }

    fn dominators(&mut self, body: &Body) -> &Dominators {
        self.code.dominators.get_or_insert_with(|| {
            let (mut cfg, mut dominators) = (Cfg::default(), Dominators::default());
            cfg.compute(body);
            dominators.compute(&cfg);
            dominators
        })
    }
}

/// Returns the id of a constant that a variable has. No pass has made it legal, and it must not add a
/// capability, so a number of a type that the code does not have becomes an integer with its bits.
fn constant_value(w: &mut Writer, constant: Constant) -> Option<u32> {
    let (types, constants) = (&w.module.types, &w.module.constants);
    let ty = constants[constant].ty;
    let is_universal = [Type::I1, Type::I32, Type::FLOAT].contains(&types.scalar(ty))
        && types.lanes(ty).is_none_or(|lanes| (2..=4).contains(&lanes));
    match constants[constant].kind {
        ConstantKind::Zero if types.address_space(ty).is_some() => integer(w, 0),
        _ if !constants.is_literal(constant) || types.is_aggregate(ty) => None,
        _ if is_universal || w.has_values_of(ty) && !matches!(types[ty], TypeData::Target(_)) => {
            Some(w.constant(constant).id.get())
        }
        // A debugger would extend the sign of 32 bits.
        ConstantKind::Bits(bits) if types.bits(ty) > 32 && bits >> 31 == 1 => None,
        ConstantKind::Bits(bits) => integer(w, bits),
        _ => None,
    }
}

/// Returns the scope to state for code in `scope`.
///
/// SPIR-V's own form of a `DILexicalBlockFile` cannot be a scope, so one stays only if it changes the file,
/// and is then written as a block.
pub(super) fn scope_of_code(scope: Node) -> Node {
    let enclosing = enclosing_block(scope);
    let path =
        |node: Node| [Field::Name, Field::Directory].map(|it| node.get(Field::File).text(it));
    if enclosing.id == scope.id || path(enclosing) == path(scope) { enclosing } else { scope }
}

/// Returns the innermost block or subprogram that a scope is or lies in.
pub(super) fn enclosing_block(scope: Node) -> Node {
    let outer = std::iter::successors(Some(scope), |it| Some(it.get(Field::Scope)));
    let mut near = outer.take(llspv_ir::limits::TYPE_DEPTH as usize);
    near.find(|it| it.kind != Kind::BlockFile)
        .unwrap_or_else(|| scope.at(scope.subprogram().into()))
}
