//! Declares constants on first use, each after everything that it refers to.
//!
//! The address of a global variable is a constant too, so using it declares the variable, and
//! before that its initializer. A constant expression becomes an `OpSpecConstantOp`.

use bitflags::bitflags;
use llspv_ir::{Constant, ConstantKind, Fault, Numbers, Site, Type, TypeData, Value, print};
use llspv_spirv::{Id, Op, Operand, Operands, SamplerAddressingMode, SamplerFilterMode};
use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use super::{Matrix, Request, Typed, Writer};

/// A constant sampler: its addressing mode, whether its coordinates are normalised, and its filter.
pub(crate) type Sampling = (SamplerAddressingMode, bool, SamplerFilterMode);

/// A constant that has been declared.
#[derive(Clone, Copy)]
pub(super) struct Declared {
    value: Typed,
    holds: Holds,
}

bitflags! {
    /// What a constant is, or has among its parts at any depth.
    #[derive(Clone, Copy)]
    struct Holds: u8 {
        const ADDRESS = 1;
        const EXPRESSION = 1 << 1;
    }
}

/// The instructions that `OpSpecConstantOp` can stand for in a kernel module.
#[rustfmt::skip]
const CONSTANT_OPERATIONS: &[Op] = &[
    Op::SConvert, Op::UConvert, Op::FConvert, Op::SNegate, Op::Not, Op::IAdd, Op::ISub, Op::IMul,
    Op::UDiv, Op::SDiv, Op::UMod, Op::SRem, Op::ShiftRightLogical, Op::ShiftRightArithmetic,
    Op::ShiftLeftLogical, Op::BitwiseOr, Op::BitwiseXor, Op::BitwiseAnd, Op::VectorShuffle,
    Op::CompositeExtract, Op::CompositeInsert, Op::LogicalOr, Op::LogicalAnd, Op::LogicalEqual,
    Op::LogicalNotEqual, Op::Select, Op::IEqual, Op::INotEqual, Op::ULessThan, Op::SLessThan,
    Op::UGreaterThan, Op::SGreaterThan, Op::ULessThanEqual, Op::SLessThanEqual,
    Op::UGreaterThanEqual, Op::SGreaterThanEqual, Op::ConvertFToS, Op::ConvertSToF, Op::ConvertFToU,
    Op::ConvertUToF, Op::ConvertPtrToU, Op::ConvertUToPtr, Op::GenericCastToPtr,
    Op::PtrCastToGeneric, Op::Bitcast, Op::FNegate, Op::FAdd, Op::FSub, Op::FMul, Op::FDiv,
    Op::AccessChain, Op::InBoundsAccessChain, Op::PtrAccessChain, Op::InBoundsPtrAccessChain,
];

impl Writer<'_> {
    /// Returns the value of a constant, which is declared if this is its first use.
    #[inline]
    pub fn constant(&mut self, constant: Constant) -> Typed {
        match self.constants[constant] {
            Some(Declared { value, holds }) if holds.is_empty() => value,
            _ => self.use_constant(constant),
        }
    }

    /// Returns a constant that is new, or that holds an address, each use of which must be noted
    /// for the interfaces of entry points.
    fn use_constant(&mut self, constant: Constant) -> Typed {
        if self.requests.is_some() {
            return self.draft_constant(constant);
        }
        let Declared { value, holds } =
            self.constants[constant].unwrap_or_else(|| self.declare_with_parts(constant));
        if holds.contains(Holds::ADDRESS) && !self.in_constant {
            self.uses.note_address(constant);
        }
        value
    }

    /// Returns a stand-in for a constant. One that may hold an address is requested again at each
    /// use, because the module's writer notes each use of an address.
    fn draft_constant(&mut self, constant: Constant) -> Typed {
        let data = &self.module.constants[constant];
        let (ty, holds) = match data.kind {
            ConstantKind::Global(global) => {
                let global = &self.module.globals[global];
                (self.pointer_type(global.value_type, global.space), Holds::ADDRESS)
            }
            ConstantKind::Aggregate(_) => (data.ty, Holds::ADDRESS),
            ConstantKind::Bits(_)
            | ConstantKind::Numbers(_)
            | ConstantKind::Zero
            | ConstantKind::Undef
            | ConstantKind::Poison => (data.ty, Holds::empty()),
            // The fault makes the helper return the function. The rest of the instruction is still
            // written, and may rely on the verified type of its operand.
            _ => {
                let (ty, fault) = (data.ty, "a draft cannot tell this constant's type");
                return Typed { ty, ..self.fail(Fault::unsupported(fault)) };
            }
        };
        let id = self.stand_in(Request::Constant(constant)).unwrap_or(Id::PLACEHOLDER);
        self.constants[constant].get_or_insert(Declared { value: Typed { id, ty }, holds }).value
    }

    pub(super) fn holds_address(&self, constant: Constant) -> bool {
        self.constants[constant].is_some_and(|declared| declared.holds.contains(Holds::ADDRESS))
    }

    /// Returns the number with these bits, in every lane if `ty` is a vector.
    pub fn int(&mut self, ty: Type, bits: u64) -> Typed {
        let (constants, types) = (&mut self.module.constants, &self.module.types);
        let scalar = constants.number(types, types.scalar(ty), bits);
        let constant = constants.splat(types, ty, scalar);
        self.constant(constant)
    }

    /// Declares a specialization constant that is a number or an `i1`, with the bits of its default.
    pub fn spec_constant(&mut self, ty: Type, spec_id: u32, default: u64) -> Typed {
        let (op, literal) = match ty {
            Type::I1 if default == 0 => (Op::SpecConstantFalse, None),
            Type::I1 => (Op::SpecConstantTrue, None),
            _ => (Op::SpecConstant, Some(self.literal(ty, default))),
        };
        let ty_id = self.ty(ty);
        Typed { id: self.spirv.spec_constant(op, ty_id, literal, spec_id), ty }
    }

    /// Returns the number one, as an integer or a float.
    pub fn one(&mut self, ty: Type) -> Typed {
        self.int(ty, one_of(self.module.types.scalar(ty)))
    }

    pub fn u32(&mut self, value: u32) -> Id {
        self.int(Type::I32, value.into()).id
    }

    pub fn null(&mut self, ty: Type) -> Typed {
        let constant = self.module.constants.zero(&self.module.types, ty);
        self.constant(constant)
    }

    /// Whether a value is the constant zero. This declares nothing.
    pub fn is_zero(&mut self, value: Typed) -> bool {
        let zero = self.module.constants.zero(&self.module.types, value.ty);
        self.constants[zero].is_some_and(|declared| declared.value == value)
    }

    pub fn sampler(&mut self, ty: Type, sampling: Sampling) -> Typed {
        let (addressing, is_normalized, filter) = sampling;
        let operands = (addressing, u32::from(is_normalized), filter);
        match self.stand_in(Request::Sampler(ty, sampling)) {
            Some(id) => Typed { id, ty },
            None => self.plain_constant(Op::ConstantSampler, ty, operands),
        }
    }

    pub fn undef(&mut self, ty: Type) -> Typed {
        let constant = self.module.constants.undef(ty);
        self.constant(constant)
    }

    /// Declares an operation in an initializer as an `OpSpecConstantOp`.
    pub(super) fn constant_operation(&mut self, op: Op, ty: Id, operands: impl Operands) -> Id {
        if !CONSTANT_OPERATIONS.contains(&op) {
            let message =
                format!("this initializer needs {op}, which SPIR-V does not allow in a constant");
            return self.fail(Fault::unsupported(message)).id;
        }
        self.spirv.constant(Op::SpecConstantOp, ty, (op, operands))
    }

    /// Whether a type has an `OpConstantNull`. Images, samplers and pipes have none, and neither
    /// has anything that holds one.
    pub(super) fn has_null(&mut self, ty: Type) -> bool {
        let (types, symbols) = (&self.module.types, &self.module.symbols);
        match &types[ty] {
            _ if types.is_padding(ty) => true,
            TypeData::Target(target) => {
                let nullable: [&[u8]; _] =
                    [b"spirv.Event", b"spirv.DeviceEvent", b"spirv.Queue", b"spirv.ReserveId"];
                nullable.contains(&&symbols[target.name]) || Matrix::of(self.module, ty).is_some()
            }
            _ if !types.is_aggregate(ty) => true,
            _ if let Some(&known) = self.nullable.get(&ty) => known,
            _ => {
                let parts: SmallVec<[Type; 8]> = types.parts(ty).collect();
                let has_null = parts.into_iter().all(|part| self.has_null(part));
                *self.nullable.entry(ty).or_insert(has_null)
            }
        }
    }

    /// Visits what must be declared before a constant: its parts, or a global's initializer.
    pub(super) fn for_each_dependency(&self, constant: Constant, mut visit: impl FnMut(Constant)) {
        match self.module.constants[constant].kind {
            ConstantKind::Global(global) => {
                self.initializer(global).into_iter().for_each(&mut visit)
            }
            _ => self.module.constants.for_each_part(constant, visit),
        }
    }

    /// Whether a part of a constant has yet to be declared before it.
    fn awaits_declaration(&self, constant: Constant) -> bool {
        self.constants[constant].is_none() && !self.is_untyped_pointer(constant)
    }

    /// Whether a constant is a null or undefined pointer. Such a pointer takes its type from each
    /// use, and so is declared there.
    pub(super) fn is_untyped_pointer(&self, constant: Constant) -> bool {
        let data = &self.module.constants[constant];
        matches!(data.kind, ConstantKind::Zero | ConstantKind::Undef | ConstantKind::Poison)
            && self.module.types.address_space(data.ty).is_some()
    }

    /// Declares a constant and all that it depends on, depth first. This keeps its own stack,
    /// because a chain of initializers can have any length.
    fn declare_with_parts(&mut self, root: Constant) -> Declared {
        let was_in_constant = std::mem::replace(&mut self.in_constant, true);
        let mut open_globals = FxHashSet::default();
        let mut stack: SmallVec<[(Constant, bool); 16]> = smallvec![(root, false)];
        while let Some((constant, parts_are_done)) = stack.pop() {
            if parts_are_done {
                self.constants[constant] = Some(self.declare_one(constant));
                if let Some(global) =
                    self.module.constants.global(constant).filter(|_| self.fault.is_some())
                {
                    self.fault = self.fault.take().map(|fault| fault.at(Site::Global(global)));
                }
            } else if self.constants[constant].is_none() {
                if self.module.constants.global(constant).is_some()
                    && !open_globals.insert(constant)
                {
                    self.refuse_cycle(constant, &stack);
                    self.constants[constant] =
                        Some(Declared { value: Typed::FAILED, holds: Holds::empty() });
                    continue;
                }
                stack.push((constant, true));
                let first = stack.len();
                self.for_each_dependency(constant, |part| {
                    if self.awaits_declaration(part) {
                        stack.push((part, false));
                    }
                });
                stack[first..].reverse();
            }
        }
        self.in_constant = was_in_constant;
        self.constants[root].expect("the root is declared last")
    }

    /// Fails with the names of the global variables whose initializers lead back to `repeated`.
    #[cold]
    fn refuse_cycle(&mut self, repeated: Constant, stack: &[(Constant, bool)]) {
        const MOST_NAMES: usize = 12;
        let open = stack.iter().filter(|entry| entry.1).map(|entry| entry.0);
        let cycle = open.skip_while(|&constant| constant != repeated).chain([repeated]);
        let mut names: Vec<_> = cycle
            .filter_map(|constant| self.module.constants.global(constant))
            .map(|global| {
                format!("@{}", self.module.symbols.display(self.module.globals[global].name))
            })
            .collect();
        if names.len() > MOST_NAMES {
            names.splice(MOST_NAMES - 2..names.len() - 1, ["...".to_owned()]);
        }
        let message =
            format!("SPIR-V cannot express a cycle of initializers: {}", names.join(" -> "));
        let site = self.module.constants.global(repeated).map_or(Site::Module, Site::Global);
        self.fail(Fault::unsupported(message).at(site));
    }

    /// Declares a constant whose dependencies have been declared.
    fn declare_one(&mut self, constant: Constant) -> Declared {
        let ty = self.module.constants[constant].ty;
        let mut holds = Holds::empty();
        self.module.constants.for_each_part(constant, |part| {
            holds |= self.constants[part].map_or(Holds::empty(), |declared| declared.holds);
        });
        let value = match self.module.constants[constant].kind.clone() {
            ConstantKind::Bits(0) if ty == Type::I1 => {
                self.plain_constant(Op::ConstantFalse, ty, ())
            }
            ConstantKind::Bits(_) if ty == Type::I1 => {
                self.plain_constant(Op::ConstantTrue, ty, ())
            }
            ConstantKind::Bits(bits) => {
                let (ty_id, width) = (self.ty(ty), self.module.types.bits(ty) as u32);
                Typed { id: self.spirv.number(ty_id, width, bits), ty }
            }
            ConstantKind::Numbers(numbers) => self.table(ty, &numbers),
            ConstantKind::Zero if self.has_null(ty) => {
                self.plain_constant(Op::ConstantNull, ty, ())
            }
            // A null image, sampler or pipe cannot be used, only overwritten.
            ConstantKind::Zero | ConstantKind::Undef | ConstantKind::Poison => {
                self.plain_constant(Op::Undef, ty, ())
            }
            ConstantKind::Aggregate(members) => {
                let members: SmallVec<[Id; 16]> = (0..)
                    .zip(members)
                    .map(|(index, member)| self.constituent(ty, index, member))
                    .collect();
                let is_plain = !holds.intersects(Holds::ADDRESS | Holds::EXPRESSION);
                self.plain_constant(
                    if is_plain { Op::ConstantComposite } else { Op::SpecConstantComposite },
                    ty,
                    members,
                )
            }
            ConstantKind::Global(global) => {
                holds |= Holds::ADDRESS;
                self.declare_global(global)
            }
            ConstantKind::Function(func) => {
                holds |= Holds::EXPRESSION;
                self.function_pointer(func)
            }
            ConstantKind::Expr(expr) if self.computes_with_bfloat(expr.op, ty, &expr.pool) => {
                self.fail(Fault::unsupported("an initializer cannot compute with `bfloat`"))
            }
            ConstantKind::Expr(expr) => {
                holds |= Holds::EXPRESSION;
                self.operation(expr.op, ty, &expr.pool)
            }
            ref other => {
                // If the type has no form either, as that of a wide number, its fault is the better
                // one.
                self.ty(ty);
                let what = match other {
                    ConstantKind::InlineAsm(_) => "inline assembly is not supported",
                    _ => "this constant has no form in SPIR-V",
                };
                self.fail(Fault::unsupported(format!(
                    "{what}: {}",
                    print::constant(self.module, constant)
                )))
            }
        };
        Declared { value, holds }
    }

    /// Declares an array of numbers, after those of its elements that are new.
    fn table(&mut self, ty: Type, numbers: &Numbers) -> Typed {
        let mut ids = self.element_ids.take().unwrap_or_else(|| self.expect_tables());
        let element = self.member_type(ty, 0);
        let element = self.ty(element);
        ids.extend(numbers.iter().map(|bits| self.spirv.number(element, numbers.width(), bits)));
        // The IR has each array once, so the builder need not look for it.
        let ty_id = self.ty(ty);
        let id = self.spirv.unique_composite(ty_id, &ids);
        ids.clear();
        self.element_ids = Some(ids);
        Typed { id, ty }
    }

    /// Tells the builder how large all the module's arrays of numbers are, and returns a buffer for
    /// the ids of the longest.
    #[cold]
    fn expect_tables(&mut self) -> Vec<Id> {
        let constants = &self.module.constants;
        let ([mut bytes, mut shorts, mut others], mut longest) = ([0; 3], 0);
        for constant in constants.keys() {
            let ConstantKind::Numbers(numbers) = &constants[constant].kind else { continue };
            *match numbers.width() {
                8 => &mut bytes,
                16 => &mut shorts,
                _ => &mut others,
            } += numbers.count();
            longest = longest.max(numbers.count());
        }
        let distinct = bytes.min(1 << 8) + shorts.min(1 << 16) + others;
        self.spirv.expect_numbers(distinct, bytes + shorts + others);
        Vec::with_capacity(longest)
    }

    /// Returns the member at `index` of a constant aggregate, cast to the type of that member.
    fn constituent(&mut self, composite: Type, index: u64, member: Constant) -> Id {
        let ty = self.member_type(composite, index);
        let value = self.operand_as(Value::from(member), ty);
        // A variable may be an initializer, but only a constant may be a part of one.
        let is_variable = self.module.types.address_space(ty).is_some()
            && self.spirv.describe(value.id).is_some_and(|(op, _)| op == Op::Variable);
        if is_variable { self.value(Op::Bitcast, ty, value.id).id } else { value.id }
    }

    fn plain_constant(&mut self, op: Op, ty: Type, operands: impl Operands) -> Typed {
        let ty_id = self.ty(ty);
        Typed { id: self.spirv.constant(op, ty_id, operands), ty }
    }

    /// Returns a number of type `ty` as a literal operand, of one word or two.
    pub fn literal(&self, ty: Type, bits: u64) -> Operand<'static> {
        if self.module.types.bits(ty) > 32 {
            Operand::Literal64(bits)
        } else {
            Operand::Literal(bits as u32)
        }
    }
}

/// Returns the bits of the number one in a scalar type.
pub(super) fn one_of(scalar: Type) -> u64 {
    match scalar {
        Type::HALF => 0x3C00,
        Type::FLOAT => 1_f32.to_bits().into(),
        Type::DOUBLE => 1_f64.to_bits(),
        _ => 1,
    }
}
