//! Adds the nodes and the edges of instructions, and of constant expressions.

use llspv_ir::{
    Body, CastOp, Func, Inst, Instruction, Intrinsic, IntrinsicClass, Module, Op, PointeeRole,
    Site, Type, Value,
};

use super::Finder;
use crate::address_spaces::graph::{Memory, Node};
use crate::references::fitting_callee;

impl Finder<'_> {
    pub(super) fn function(&mut self, func: Func, body: &Body) {
        self.values = self.flows.functions[func].values.clone();
        self.values.resize(body.insts.len());
        self.variables.find(self.module, body);
        self.contents.clear();
        let code = || body.insts.iter().skip(body.params().len());
        // Every result gets its node first, because a use may come before its definition.
        for (inst, &instruction) in code() {
            self.values[inst] = self.result(func, body, instruction);
        }
        for (inst, &instruction) in code() {
            let site = Site::Inst(func, body.origin(inst).inst());
            match instruction.op {
                Op::Return { value: Some(value) } => {
                    self.flow(value, self.flows.functions[func].result);
                }
                Op::Cast { op: CastOp::AddrSpaceCast, value, .. }
                    if self.space_of(body.type_of(&self.module.constants, value))
                        == Some(self.flows.scope.spaces.private) =>
                {
                    let cast = self.node(value).zip(self.space_of(instruction.ty));
                    self.narrowing_casts.extend(cast.map(|(node, to)| (site, node, to)));
                    self.operation(body, instruction, self.values[inst]);
                }
                _ => self.operation(body, instruction, self.values[inst]),
            }
        }
        self.flows.functions[func].values = std::mem::take(&mut self.values);
    }

    /// Returns the node for an instruction. See [`super::FunctionNodes::values`].
    fn result(&mut self, func: Func, body: &Body, instruction: Instruction) -> Option<Node> {
        let (Instruction { op, ty }, module) = (instruction, self.module);
        match op {
            Op::Load { pointer, .. } => self.variable(func, pointer, ty).or(self.heap_of(ty)),
            Op::Store { value, pointer, .. } => {
                self.variable(func, pointer, body.type_of(&module.constants, value))
            }
            _ if !module.types.holds_pointer(ty) => None,
            Op::Call { callee, site, .. }
                if let Some(callee) =
                    fitting_callee(module, callee, module.attributes[site].signature)
                    && module.functions[callee].body.is_some() =>
            {
                self.flows.functions[callee].result
            }
            _ => self.derived(op, ty).or_else(|| self.fresh(ty)),
        }
    }

    /// Returns the node that an operation's result shares with something else, if there is one.
    pub(super) fn derived(&self, op: Op, ty: Type) -> Option<Node> {
        match op {
            _ if self.module.types.lanes(ty).is_some() => self.heap_of(ty),
            // An offset from null is a way to make a pointer from an integer.
            Op::Gep { base, .. } if self.module.constants.is_zero_value(base) => self.heap_of(ty),
            Op::Gep { base: value, .. }
            | Op::Cast { op: CastOp::BitCast, value, .. }
            | Op::Freeze { value } => self.node(value),
            Op::Alloca { .. }
            | Op::Phi { .. }
            | Op::Select { .. }
            | Op::Call { .. }
            | Op::Cast { op: CastOp::AddrSpaceCast, .. } => None,
            _ => self.heap_of(ty),
        }
    }

    /// Returns the node of the pointer of type `ty` that is held at `address`, if that is a
    /// variable.
    fn variable(&mut self, func: Func, address: Value, ty: Type) -> Option<Node> {
        let alloca = self.variables.at(address)?;
        if self.contents[alloca].is_none() {
            let node = self.fresh(ty)?;
            self.contents[alloca] = Some(node);
            self.flows.functions[func].variables.push((alloca, node));
        }
        self.contents[alloca]
    }

    /// Adds the edges of an instruction or a constant expression, whose own node is `node`.
    pub(super) fn operation(
        &mut self,
        body: &Body,
        Instruction { op, ty }: Instruction,
        node: Option<Node>,
    ) {
        let module = self.module;
        let type_of = |value| body.type_of(&module.constants, value);
        match op {
            Op::Alloca { .. } => {
                node.into_iter().for_each(|it| _ = self.flows.graph.extend(it, Memory::PRIVATE));
            }
            Op::Load { pointer, access } => {
                if access.is_atomic() || access.volatile {
                    self.pin(pointer);
                }
                if module.types.holds_pointer(ty) && self.variables.at(pointer).is_none() {
                    self.carry(pointer, type_of(pointer));
                }
            }
            Op::Store { value, .. } if node.is_some() => self.flow(value, node),
            Op::Store { value, pointer, .. }
            | Op::AtomicRmw { pointer, value, .. }
            | Op::CmpXchg { pointer, new: value, .. } => {
                self.pin(pointer);
                self.flow(value, self.heap_of(type_of(value)));
                if let Op::CmpXchg { expected, .. } = op {
                    self.flow(expected, self.heap_of(type_of(expected)));
                }
                if module.types.holds_pointer(type_of(value)) {
                    self.carry(pointer, type_of(pointer));
                } else if let Some(source) = self.copied_from(body, value) {
                    [source, pointer].into_iter().for_each(|it| self.carry(it, type_of(it)));
                }
            }
            Op::Cast { op: CastOp::AddrSpaceCast, value, .. } => {
                self.cast(value, type_of(value), ty, node);
            }
            Op::Cast { op: CastOp::IntToPtr, value, .. } => {
                // A constant is a marker or the number of a function, and not a buffer's address.
                self.shares_with_host |= value.inst().is_some();
            }
            Op::Cast { op: CastOp::PtrToInt | CastOp::PtrToAddr, value, .. } => {
                // The integer may come back as a pointer into global memory.
                self.pin(value);
                self.flow(value, self.heap_of(type_of(value)));
            }
            Op::Call { callee, site, args, .. } => {
                self.call(body, callee, module.attributes[site].signature, &body[args], node);
            }
            Op::Compare { lhs, rhs, .. } => {
                let meeting = self.fresh(type_of(lhs));
                [lhs, rhs].into_iter().for_each(|side| self.flow(side, meeting));
            }
            Op::Bundle { .. } => {}
            Op::InsertValue { member, .. } => self.flow(member, self.heap_of(type_of(member))),
            Op::ExtractElement { .. } | Op::ExtractValue { .. } => {}
            _ if node.is_some() => {
                op.for_each_operand(&body.values, &body.edges, |it| self.flow(it, node));
            }
            _ => {}
        }
    }

    /// Returns where a stored value was loaded from, if it is of a kind that the optimiser copies
    /// pointers as.
    fn copied_from(&self, body: &Body, value: Value) -> Option<Value> {
        let (types, Instruction { op, ty }) = (&self.module.types, body[value.inst()?]);
        let pointer_bits = types.data_layout().pointer_bits(self.flows.scope.spaces.global);
        match op {
            Op::Load { pointer, .. } if types.int_bits(types.scalar(ty))? >= pointer_bits => {
                Some(pointer)
            }
            _ => None,
        }
    }

    fn cast(&mut self, value: Value, from: Type, to: Type, node: Option<Node>) {
        if !self.flows.scope.follows_cast(&self.module.types, from, to) {
            self.pin(value);
            self.unknown(node, to);
        } else if self.heap_of(from).is_none() {
            self.unknown(node, from);
        } else if node.is_some() {
            self.flow(value, node);
        } else {
            self.pin(value);
        }
    }

    fn call(
        &mut self,
        body: &Body,
        callee: Value,
        signature: Type,
        args: &[Value],
        node: Option<Node>,
    ) {
        let module = self.module;
        let (result, _) = module.types.signature(signature).expect("a call has a function type");
        let func = fitting_callee(module, callee, signature);
        if let Some(func) = func.filter(|&it| module.functions[it].body.is_some()) {
            let attributes = module.functions[func].attributes;
            for (index, &arg) in args.iter().enumerate() {
                match module.attributes.of_param(attributes, index).pointee_as(PointeeRole::ByVal) {
                    Some(_) => self.carry(arg, body.type_of(&module.constants, arg)),
                    None => {
                        let param = self.flows.functions[func].values[Inst::from_u32(index as u32)];
                        self.flow(arg, param);
                    }
                }
            }
        } else if let Some(intrinsic) = func.and_then(|func| self.intrinsics[func]) {
            self.intrinsic(body, intrinsic, result, args, node);
        } else {
            let is_builtin = func.is_some_and(|func| self.builtins.contains(func));
            if args.iter().any(|&arg| self.node(arg).is_some())
                && !(is_builtin && func.is_some_and(|func| (self.reads_any_memory)(module, func)))
            {
                args.iter().for_each(|&arg| self.pin(arg));
            }
            if !is_builtin {
                self.open_to_modules(signature);
            }
            self.pin(callee);
            self.unknown(node, result);
        }
    }

    fn intrinsic(
        &mut self,
        body: &Body,
        intrinsic: Intrinsic,
        result: Type,
        args: &[Value],
        node: Option<Node>,
    ) {
        use Intrinsic as I;
        let type_of = |value| body.type_of(&self.module.constants, value);
        let types = smallvec::SmallVec::<[Type; 4]>::from_iter(args.iter().map(|&it| type_of(it)));
        let is_copy = matches!(intrinsic, I::MemCpy | I::MemCpyInline | I::MemMove);
        let passes_on = returns_first_argument(self.module, result, &types);
        if passes_on {
            self.flow(args[0], node);
        } else if matches!(intrinsic.class(), IntrinsicClass::Hint | IntrinsicClass::Zero) {
            return;
        } else {
            self.unknown(node, result);
        }
        for (index, (&arg, &ty)) in args.iter().zip(&types).enumerate() {
            if !(passes_on || intrinsic == I::ObjectSize || (is_copy && index == 1)) {
                self.pin(arg);
            }
            if is_copy && index < 2 {
                self.carry(arg, ty);
            }
        }
    }
}

/// Whether an intrinsic with these types returns a pointer that is based on its first argument, as
/// `llvm.ptrmask` does.
pub fn returns_first_argument(module: &Module, result: Type, params: &[Type]) -> bool {
    module.types.address_space(result).is_some() && params.first() == Some(&result)
}
