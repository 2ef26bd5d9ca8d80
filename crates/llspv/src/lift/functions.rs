//! Gives functions their public names and their linkage, and has their bodies lifted.
//!
//! The Khronos translator exports each kernel as an ordinary function, and adds an entry point of
//! the same name that only calls it. Such a pair becomes one kernel again.

use llspv_ir::{
    CallSite, CallingConvention, EntityRef, Fault, Func, Function, Inst, Linkage, Op as Ir, Result,
    SecondaryMap, Site, Symbol, Value,
};
use llspv_spirv::Op;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::ids::Entity;
use super::words::Instruction;
use super::{Lifter, require};

#[derive(Default)]
pub(super) struct Functions {
    /// The head that gives each function its type and its body.
    pub heads: SecondaryMap<Func, Option<Head>>,
    /// The id of the entry point that has been merged with a function, if one has.
    pub wrappers: FxHashMap<Func, u32>,
    /// The callee and the site of each function that has been called.
    pub calls: SecondaryMap<Func, Option<(Value, CallSite)>>,
    /// Whether arithmetic gets the flag `contract`.
    pub may_contract: bool,
}

impl Functions {
    /// Whether the module declares a function and does not define it.
    pub fn is_import(&self, func: Func) -> bool {
        self.heads[func].as_ref().is_some_and(|head| head.body.is_none())
    }
}

/// An `OpFunction` and its parameters.
#[derive(Clone)]
pub(super) struct Head {
    pub id: u32,
    pub params: SmallVec<[u32; 8]>,
    /// The offset of the first `OpLabel`, unless the function is only declared.
    pub body: Option<usize>,
}

impl<'a> Lifter<'a> {
    pub(super) fn function(&self, id: u32) -> Result<Func> {
        match self.ids.get(id).entity {
            Entity::Function(func) => Ok(func),
            _ => Err(self.is_no(id, "a function")),
        }
    }

    /// Returns the next instruction from `offset` on that has an effect.
    fn next_effective(&self, offset: &mut usize) -> Result<Instruction<'a>> {
        loop {
            let inst = Instruction::read(self.words, offset)?;
            if !self.has_no_effect(&inst).map_err(|fault| inst.blame(fault))? {
                return Ok(inst);
            }
        }
    }

    pub(super) fn head(&self, function: Instruction) -> Result<Head> {
        let mut offset = function.offset as usize + 3 + function.operands.len();
        let mut head = Head { id: function.result, params: SmallVec::new(), body: None };
        loop {
            let inst = self.next_effective(&mut offset)?;
            match inst.op {
                Op::FunctionParameter => head.params.push(inst.offset),
                Op::Label => return Ok(Head { body: Some(inst.offset as usize), ..head }),
                Op::FunctionEnd => return Ok(head),
                _ => return Err(inst.blame(Fault::invalid("an instruction must be in a block"))),
            }
        }
    }

    /// Returns an `OpFunctionParameter` of a [`Head`].
    pub(super) fn parameter(&self, offset: u32) -> Instruction<'a> {
        Instruction::read(self.words, &mut (offset as usize)).expect("it has been read before")
    }

    /// Returns the function that a definition passes its parameters to, if that is all it does.
    fn only_callee(&self, head: &Head) -> Option<u32> {
        let mut offset = head.body?;
        let [_label, call, exit, end] = [(); 4].map(|()| self.next_effective(&mut offset).ok());
        let (call, params) = (call?, head.params.iter().map(|&it| self.parameter(it).result));
        let is_all =
            [call.op, exit?.op, end?.op] == [Op::FunctionCall, Op::Return, Op::FunctionEnd];
        (is_all && params.eq(call.rest(1).iter().copied())).then(|| call.word(0).ok())?
    }

    /// Gives each function its number and its public name, before any constant can refer to it.
    pub(super) fn number_functions(&mut self) -> Result<()> {
        let mut entries = FxHashMap::default();
        for inst in self.preamble.entry_points.iter().rev() {
            let name = inst.string(2).map_err(|fault| inst.blame(fault))?.0;
            require(!name.is_empty(), "an entry point must have a name")?;
            entries.insert(inst.word(1)?, self.b.module.symbols.intern(&name));
        }
        let (mut by_name, mut wrappers) = (FxHashMap::default(), Vec::new());
        // The rest of the room is for the builtins that will be declared.
        let count = self.preamble.functions.len();
        self.b.module.functions.reserve(count + count / 2);
        self.functions.heads.resize(count);
        by_name.reserve(count);
        for inst in std::mem::take(&mut self.preamble.functions) {
            let (head, entry) = (self.head(inst)?, entries.get(&inst.result).copied());
            let callee = entry.and_then(|_| self.only_callee(&head));
            let callee = callee.filter(|callee| !entries.contains_key(callee));
            let link = callee.map_or(Ok(None), |callee| self.link_of(callee))?;
            match entry.zip(callee).zip(link) {
                Some(((name, callee), link)) if link.name[..] == self.b.module.symbols[name] => {
                    wrappers.push((inst, callee));
                }
                _ => (self.number_function(&inst, head, entry, &mut by_name))
                    .map_err(|fault| inst.blame(fault))?,
            }
        }
        for (inst, callee) in wrappers {
            let func = self.function(callee).map_err(|fault| inst.blame(fault))?;
            let same_type = self.definition(callee)?.word(1)? == inst.word(1)?;
            require(same_type, "an entry point must have the type of the function that it calls")?;
            self.ids.define(&inst, Entity::Function(func))?;
            self.functions.wrappers.insert(func, inst.result);
            let function = &mut self.b.module.functions[func];
            (function.convention, function.linkage) =
                (CallingConvention::SPIR_KERNEL, Linkage::External);
        }
        Ok(())
    }

    fn number_function(
        &mut self,
        inst: &Instruction,
        head: Head,
        entry: Option<Symbol>,
        by_name: &mut FxHashMap<Symbol, Func>,
    ) -> Result<()> {
        let link = self.link_of(inst.result)?;
        let mut function =
            Function { convention: CallingConvention::SPIR_FUNC, ..Default::default() };
        match (entry, &link) {
            (Some(name), _) => {
                (function.name, function.convention) = (name, CallingConvention::SPIR_KERNEL);
            }
            (None, Some(link)) => {
                function.name = self.b.module.symbols.intern(&link.name);
                // Every module of the Khronos translator exports its expansions of intrinsics.
                let is_shared = link.name.starts_with(b"spirv.llvm_");
                if head.body.is_some() {
                    function.linkage = if is_shared { Linkage::WeakOdr } else { link.linkage };
                }
            }
            (None, None) if head.body.is_some() => function.linkage = Linkage::Internal,
            // LLVM's back end imports some functions by their `OpName` alone.
            (None, None) => function.name = self.name(inst.result)?,
        }
        let (name, module) = (function.name, &mut *self.b.module);
        require(
            head.body.is_some() || name != Symbol::EMPTY,
            "a function has no body and no name",
        )?;
        let is_defined =
            |func| self.functions.heads[func].as_ref().is_some_and(|it| it.body.is_some());
        let func = match by_name.get(&name).copied() {
            // Modules that were joined may declare one name several times.
            Some(func) if head.body.is_none() => {
                return self.ids.define(inst, Entity::Function(func));
            }
            Some(func) if !is_defined(func) => {
                module.functions[func] = function;
                func
            }
            // A kernel keeps its name, and an export of that name becomes internal.
            Some(func) if module.functions[func].is_kernel() != function.is_kernel() => {
                let new = module.functions.push(function);
                let yielding = if module.functions[new].is_kernel() { func } else { new };
                let id = self.functions.heads[yielding].as_ref().map_or(inst.result, |it| it.id);
                self.names.internal_functions.push((yielding, id));
                let yielding = &mut module.functions[yielding];
                (yielding.name, yielding.linkage) = (Symbol::EMPTY, Linkage::Internal);
                new
            }
            Some(_) => {
                let name = module.symbols.display(name);
                return Err(Fault::invalid(format!("two functions are defined as `{name}`")));
            }
            None => module.functions.push(function),
        };
        if name == Symbol::EMPTY {
            self.names.internal_functions.push((func, inst.result));
        } else if module.functions[func].name == name {
            by_name.insert(name, func);
        }
        self.functions.heads[func] = Some(head);
        self.ids.define(inst, Entity::Function(func))
    }

    pub(super) fn define_functions(&mut self) -> Result<()> {
        self.ids.begin_functions();
        // An id is the current function's if it is defined after its start, so the bodies must be
        // lifted in the order of the words. A function that was declared first has an earlier number.
        let heads = self.functions.heads.iter();
        let mut bodies = Vec::from_iter(heads.filter_map(|it| Some((it.1.as_ref()?.body?, it.0))));
        bodies.sort_unstable();
        for (body, func) in bodies {
            let Head { id, params, .. } =
                self.functions.heads[func].clone().expect("it has a body");
            (self.code.start, self.code.func) = (self.ids.get(id).definition, Some(func));
            self.define_function(func, &params, body).map_err(|mut fault| {
                let name = self.b.module.functions[func].name;
                let name = if name == Symbol::EMPTY { self.name(id) } else { Ok(name) };
                let name = &self.b.module.symbols[name.unwrap_or_default()];
                fault.site = Site::Module;
                fault.note(format!(
                    "in the function %{id} `{}`",
                    name[..name.len().min(100)].escape_ascii()
                ))
            })?;
            self.ids.end_function();
        }
        (self.code.start, self.code.func) = (0, None);
        Ok(())
    }

    fn define_function(&mut self, func: Func, params: &[u32], body: usize) -> Result<()> {
        let wrapper = self.functions.wrappers.get(&func).map(|&id| self.definition(id));
        let wrapper = wrapper.map(|inst| self.head(inst?)).transpose()?;
        for (index, &offset) in params.iter().enumerate() {
            let param = self.parameter(offset);
            let value = self.b.push(Ir::Param, self.ty(param.result_type)?);
            self.ids.define(&param, Entity::Value(value)).map_err(|fault| param.blame(fault))?;
            // The Khronos translator names only the parameters of the entry point.
            let twin = wrapper.as_ref().and_then(|it| it.params.get(index));
            let twin = twin.filter(|_| self.ids.get(param.result).name == 0);
            let named = twin.map_or(param.result, |&it| self.parameter(it).result);
            if self.ids.get(named).name != 0 {
                self.code.notes.names[Inst::new(index)] = self.local_name(named)?;
            }
        }
        let mut offset = self.lift_blocks(body)?;
        if offset < self.words.len() {
            let next = self.next_effective(&mut offset).map_or(Op::Function, |it| it.op);
            require(next == Op::Function, "only functions may follow a function")?;
        }
        self.finish_function(func)
    }
}
