//! Parses calls, with their attributes and operand bundles.
//!
//! A call of a debug intrinsic becomes a record, or is dropped. Any other intrinsic that the text calls without
//! declaring it is declared here, as newer releases of LLVM do.

use llspv_ir::{
    AttributeList, AttributeSet, CallSiteData, Constant, ConstantKind, Function, List, Op, Result,
    Symbol, Type, TypeData, Value,
};
use smallvec::{SmallVec, smallvec};

use super::Parser;
use super::attributes::Owner;
use crate::upgrade;

enum Callee {
    Known(Value),
    /// An intrinsic that the text does not declare.
    Undeclared(Symbol),
}

type Sets = SmallVec<[AttributeSet; 16]>;
type ArgumentTypes = SmallVec<[Type; 16]>;

impl Parser<'_> {
    /// Parses and appends a call, and returns its result if it has one.
    pub(super) fn call(&mut self) -> Result<Option<Value>> {
        let math = self.fast_math();
        let convention = self.input.convention()?;
        let mut sets: Sets = smallvec![AttributeSet::EMPTY, self.attributes(Owner::Result)?];
        let space = self.address_space()?.unwrap_or(self.module.types.data_layout().program_space);
        let at = self.input.offset();
        let spelled = self.ty()?;
        let pointer = self.pointer(space);
        let start = self.input;
        let Some(callee) = self.callee(pointer)? else {
            match start.word_at(1).strip_prefix(b"llvm.dbg.") {
                Some(kind) => self.record_operands(kind)?,
                None => self.input.skip_arguments()?,
            }
            self.attributes(Owner::Call)?;
            let has_bundles = self.input.peek() == b'[';
            return if has_bundles { self.input.skip_group().map(|()| None) } else { Ok(None) };
        };
        let mut types = ArgumentTypes::new();
        let args = self.arguments(&mut types, &mut sets)?;
        sets[AttributeList::FUNCTION] = self.attributes(Owner::Call)?;
        if self.input.eat(b'[') {
            self.list::<(), ()>(b']', Self::bundle)?;
        }

        let (signature, ty) = match self.module.types.signature(spelled) {
            Some((result, _)) => (spelled, result),
            None => (self.implied_signature(at, &callee, spelled, &types)?, spelled),
        };
        let callee = match callee {
            Callee::Undeclared(name) => self.declare(at, name, signature).into(),
            Callee::Known(value) => value,
        };
        let attributes = self.module.attributes.list(&sets);
        let site =
            self.module.attributes.call_site(CallSiteData { signature, attributes, convention });
        Ok(self.append(Op::Call { math, site, callee, args }, ty))
    }

    /// Parses the callee. Returns `None` for a function whose calls are dropped.
    fn callee(&mut self, pointer: Type) -> Result<Option<Callee>> {
        let at = self.input.offset();
        if self.input.peek() != b'@' {
            return self.value(pointer).map(Callee::Known).map(Some);
        }
        let name = self.name(1)?;
        if let Some(address) = self.globals.get(name) {
            self.check_type(at, pointer, self.module.constants[address].ty)?;
            return Ok(Some(Callee::Known(address.into())));
        }
        match &self.module.symbols[name.symbol()] {
            text if upgrade::is_dropped(text) => Ok(None),
            // The order of declarations affects the output, so a fork fails here and leaves the
            // body to the caller.
            text if text.starts_with(b"llvm.") && self.stand_ins.is_none() => {
                Ok(Some(Callee::Undeclared(name.symbol())))
            }
            _ => Err(self.bad_name(at, '@', name, "is not defined")),
        }
    }

    fn arguments(&mut self, types: &mut ArgumentTypes, sets: &mut Sets) -> Result<List<Value>> {
        self.input.expect(b'(')?;
        // A `musttail` call passes its own `...` on.
        self.parameters(|this| {
            let ty = this.value_type()?;
            let (set, value) = if ty == Type::METADATA {
                let kind = ConstantKind::Metadata(this.metadata()?);
                (AttributeSet::EMPTY, this.module.constants.intern(ty, kind).into())
            } else {
                (this.attributes(Owner::Param)?, this.value(ty)?)
            };
            types.push(ty);
            sets.push(set);
            this.code.values.push(value);
            Ok(())
        })?;
        Ok(self.code.body.value_list(self.code.values.drain(..)))
    }

    fn bundle(&mut self) -> Result<()> {
        let tag = self.symbol_after(0)?;
        let args = self.arguments(&mut ArgumentTypes::new(), &mut Sets::new())?;
        if &self.module.symbols[tag] != upgrade::PAD_BUNDLE {
            self.code.body.push(Op::Bundle { tag, args }, Type::VOID);
        }
        Ok(())
    }

    /// Returns the function type of a call that spells only the type of its result.
    fn implied_signature(
        &mut self,
        at: usize,
        callee: &Callee,
        result: Type,
        params: &[Type],
    ) -> Result<Type> {
        if let Callee::Known(callee) = *callee
            && let Some(func) = self.module.constants.function(callee)
            && let Some(own) = self.signatures[func]
            && let TypeData::Function { variadic: false, .. } = self.module.types[own]
            && self.module.types.signature(own) == Some((result, params))
        {
            return Ok(own);
        }
        self.signature(at, result, params, false)
    }

    /// Returns the address of an undeclared intrinsic, which the first call with this signature
    /// declares.
    fn declare(&mut self, at: usize, name: Symbol, signature: Type) -> Constant {
        let module = &mut self.module;
        let (func, _) = *self.undeclared.entry((name, signature)).or_insert_with(|| {
            let (space, mut name) = (module.types.data_layout().program_space, name);
            // Overloads may be called by one name, which LLVM would complete with their types.
            if !self.undeclared_names.insert(name) {
                let number = format!(".{}", module.functions.len());
                name = module.symbols.intern(&[&module.symbols[name], number.as_bytes()].concat());
            }
            let func = module.functions.push(Function { space, ..Function::new(name, signature) });
            (func, at)
        });
        module.function_address(func)
    }
}
