//! Gives functions their types, and the attributes for their controls and decorations.

use llspv_ir::{
    AttributeData, AttributeFlags as A, AttributeList, AttributeSet, CallSite, CallSiteData,
    CallingConvention, Fault, Func, Function, Intrinsic, MdKind, PointeeRole, Result, Type, Value,
};
use llspv_spirv::{Decoration, FunctionControl, FunctionParameterAttribute as Attribute};
use smallvec::SmallVec;

use super::functions::Head;
use super::words::Instruction;
use super::{Lifter, require};
use crate::source::sycl::requests::{OF_FUNCTION, OF_PARAMETER, OF_VALUE};

impl Lifter<'_> {
    /// Gives each function its type and attributes, once all types are known.
    pub(super) fn declare_functions(&mut self) -> Result<()> {
        self.functions.may_contract = self.settings.marks_contraction
            && !self.preamble.entry_points.is_empty()
            && self.allows_contraction();
        for func in self.b.module.functions.keys() {
            let Some(head) = self.functions.heads[func].clone() else { continue };
            let inst = self.definition(head.id)?;
            self.declare_function(func, &inst, &head).map_err(|fault| inst.blame(fault))?;
        }
        Ok(())
    }

    fn declare_function(&mut self, func: Func, inst: &Instruction, head: &Head) -> Result<()> {
        let (control, signature) = (inst.word(0)?, self.ty(inst.word(1)?)?);
        let parts = self.b.module.types.signature(signature);
        let (result, params) =
            parts.ok_or_else(|| self.is_no(inst.operands[1], "a function type"))?;
        let types = head.params.iter().map(|&it| self.ty(self.parameter(it).result_type).ok());
        // The old Khronos translator gives an import no parameters.
        let has_them = params.iter().map(|&it| Some(it)).eq(types)
            || head.params.is_empty() && head.body.is_none();
        require(has_them, "a function's parameters must be those of its type")?;
        self.b.module.functions[func].signature = signature;
        let (name, is_kernel) =
            (self.b.module.function_name(func), self.b.module.functions[func].is_kernel());
        require(!is_kernel || result == Type::VOID, "a kernel must return void")?;
        require(!is_kernel || head.body.is_some(), "an entry point must have a body")?;
        if name.starts_with(b"llvm.") {
            return self.declare_intrinsic(func, head);
        }
        let wrapper = self.functions.wrappers.get(&func).copied();
        let ids = [Some(head.id), wrapper];
        let mut flags = function_flags(control);
        if is_kernel {
            flags -= A::ALWAYS_INLINE;
        }
        let own = AttributeData { flags, ..AttributeData::default() };
        let mut sets = SmallVec::<[AttributeSet; 16]>::new();
        sets.push(self.string_attributes(head.id, &FUNCTION_ATTRIBUTES, own));
        let of_result = self.value_attributes(head.id, inst.result_type)?;
        let flags = of_result.flags & (A::SIGN_EXTEND | A::ZERO_EXTEND | A::NO_ALIAS);
        let of_result = AttributeData { flags, ..AttributeData::default() };
        sets.push(self.string_attributes(head.id, &OF_VALUE, of_result));
        let mut lists = SmallVec::<[_; 16]>::new();
        for &offset in &head.params {
            let param = self.parameter(offset);
            let data = self.value_attributes(param.result, param.result_type)?;
            sets.push(self.string_attributes(param.result, &PARAMETER_ATTRIBUTES, data));
            let is_attribute = |what| PARAMETER_ATTRIBUTES.iter().any(|row| row.1 == what);
            lists.push(self.remaining_decorations(param.result, is_attribute)?);
        }
        self.b.module.functions[func].attributes = self.b.module.attributes.list(&sets);
        if lists.iter().any(Option::is_some) {
            let lists =
                Vec::from_iter(lists.iter().map(|it| it.unwrap_or_else(|| self.md_tuple(&[]))));
            self.attach(func, MdKind::ParameterDecorations, &lists);
        }
        let is_attribute =
            |what| FUNCTION_ATTRIBUTES.iter().chain(&OF_VALUE).any(|it| it.1 == what);
        for id in ids.into_iter().flatten() {
            if let Some(list) = self.remaining_decorations(id, is_attribute)? {
                self.b.module.functions[func].attachments.set(MdKind::Decorations, list);
            }
        }
        Ok(())
    }

    /// Checks the import of an `llvm.*` name. LLVM has rules for each of its intrinsics, so a
    /// module may import only those whose rules llspv knows, and those of Intel's own compiler.
    fn declare_intrinsic(&mut self, func: Func, head: &Head) -> Result<()> {
        let name = self.b.module.function_name(func);
        let is_allowed = Intrinsic::from_name(name).is_some()
            || name.starts_with(b"llvm.genx.")
            || (self.settings.imports_intrinsic)(name);
        if !is_allowed || head.body.is_some() {
            let name = name[..name.len().min(100)].escape_ascii();
            return Err(Fault::unsupported(format!("`{name}` has a name that LLVM reserves")));
        }
        self.b.module.functions[func].convention = CallingConvention::C;
        Ok(())
    }

    /// Returns the attributes that the decorations of a parameter or a result give it.
    fn value_attributes(&mut self, id: u32, type_id: u32) -> Result<AttributeData> {
        if self.ids.get(id).decorations == 0 {
            return Ok(AttributeData::default());
        }
        let stated = self.decorations(id).filter_map(|decorated| match decorated.what {
            Decoration::Restrict => Some(Attribute::NoAlias),
            Decoration::FuncParamAttr => Some(Attribute(decorated.number())),
            _ => None,
        });
        let mut data = self.suitable_attributes(stated, type_id)?;
        if self.b.module.types.address_space(self.ty(type_id)?).is_some() {
            data.align = self.stated_alignment(id)?;
        }
        Ok(data)
    }

    /// Returns LLVM's form of those attributes that suit a type. It would refuse the others.
    pub(super) fn suitable_attributes(
        &self,
        stated: impl Iterator<Item = Attribute>,
        type_id: u32,
    ) -> Result<AttributeData> {
        let (ty, mut data, mut role) = (self.ty(type_id)?, AttributeData::default(), None);
        for attribute in stated {
            match attribute {
                Attribute::Zext => data.flags |= A::ZERO_EXTEND,
                Attribute::Sext => data.flags |= A::SIGN_EXTEND,
                Attribute::NoAlias => data.flags |= A::NO_ALIAS,
                Attribute::NoCapture => data.flags |= A::NO_CAPTURE,
                Attribute::NoWrite => data.flags |= A::READ_ONLY,
                Attribute::NoReadWrite => data.flags |= A::READ_NONE,
                Attribute::ByVal => role = Some(PointeeRole::ByVal),
                Attribute::Sret => role = role.or(Some(PointeeRole::StructRet)),
                _ => {}
            }
        }
        let (types, extensions) = (&self.b.module.types, A::ZERO_EXTEND | A::SIGN_EXTEND);
        if types.address_space(ty).is_none() {
            let is_extended = types.int_bits(ty).is_some() && !data.flags.contains(extensions);
            data.flags &= if is_extended { extensions } else { A::empty() };
            return Ok(data);
        }
        data.flags -= extensions;
        if data.flags.contains(A::READ_NONE) {
            data.flags -= A::READ_ONLY;
        }
        if let Some(role) = role {
            let pointee = self.pointee_id(type_id)?.map(|it| self.ty(it)).transpose()?;
            let pointee = pointee.filter(|&it| self.b.module.types.is_sized(it));
            let is_known = pointee.is_some() || role != PointeeRole::ByVal;
            require(is_known, "a `ByVal` parameter must point to a type with a size")?;
            data.pointee = pointee.map(|pointee| (role, pointee));
        }
        Ok(data)
    }

    /// Adds a string attribute for each decoration of `id` that is in the table, with its operand
    /// as the value.
    pub(super) fn string_attributes(
        &mut self,
        id: u32,
        table: &[(&str, Decoration)],
        mut data: AttributeData,
    ) -> AttributeSet {
        let may_have_any = self.decorations.has_foreign && self.ids.get(id).decorations != 0;
        if !may_have_any && data == AttributeData::default() {
            return AttributeSet::EMPTY;
        }
        for &(key, what) in table.iter().take_while(|_| may_have_any) {
            if let Some(decorated) = self.decoration(id, what) {
                let value = decorated.operands.first().map(u32::to_string).unwrap_or_default();
                let symbols = &mut self.b.module.symbols;
                data.strings
                    .push((symbols.intern(key.as_bytes()), symbols.intern(value.as_bytes())));
            }
        }
        let module = &mut *self.b.module;
        data.strings.sort_by(|a, b| module.symbols[a.0].cmp(&module.symbols[b.0]));
        module.attributes.set(data)
    }

    /// Returns the callee and the site of a direct call. The site repeats the attributes of the result and of the
    /// parameters, as LLVM demands for those that say how a value is passed.
    #[inline]
    pub(super) fn direct_call(&mut self, func: Func) -> (Value, CallSite) {
        *self.functions.calls[func].get_or_insert_with(|| {
            let module = &mut *self.b.module;
            let Function { signature, attributes, convention, .. } = module.functions[func];
            let mut sets = SmallVec::<[_; 16]>::from_slice(&module.attributes[attributes]);
            if let Some(own) = sets.get_mut(AttributeList::FUNCTION) {
                *own = AttributeSet::EMPTY;
            }
            let attributes = module.attributes.list(&sets);
            let site = CallSiteData { signature, attributes, convention };
            (module.function_address(func).into(), module.attributes.call_site(site))
        })
    }
}

const FUNCTION_ATTRIBUTES: [(&str, Decoration); 5] = {
    let [a, b, c, d] = OF_FUNCTION;
    [a, b, c, d, ("referenced-indirectly", Decoration::ReferencedIndirectlyINTEL)]
};

const PARAMETER_ATTRIBUTES: [(&str, Decoration); 3] =
    [OF_PARAMETER[0], OF_PARAMETER[1], OF_VALUE[0]];

/// Returns the attributes for a function's control. Any function may reach a barrier, so each is
/// convergent until the optimiser finds otherwise.
fn function_flags(control: u32) -> A {
    let has = |bit: FunctionControl| control & bit.0 != 0;
    let inlining = match () {
        () if has(FunctionControl::OptNoneEXT) => A::OPT_NONE | A::NO_INLINE,
        () if has(FunctionControl::DontInline) => A::NO_INLINE,
        () if has(FunctionControl::Inline) => A::ALWAYS_INLINE,
        () => A::empty(),
    };
    let is_const = has(FunctionControl::Const);
    A::CONVERGENT | inlining | A::of_memory(!is_const, !is_const && !has(FunctionControl::Pure))
}
