//! Writes the head of a function: `OpFunction` and its parameters, with the controls and
//! decorations that LLVM's attributes become.

use llspv_ir::{AttributeData, AttributeFlags, Func, MdKind, PointeeRole, Type};
use llspv_passes::Workarounds;
use llspv_spirv::{
    Decoration, FunctionControl, FunctionKind, FunctionParameterAttribute as Attribute, Id, Op,
};
use smallvec::SmallVec;

use super::{Backend, Emitter};
use crate::target::spirv::writer::{Typed, alignment};

const INTEGER_ATTRIBUTES: [(AttributeFlags, Attribute); 2] = [
    (AttributeFlags::ZERO_EXTEND, Attribute::Zext),
    (AttributeFlags::SIGN_EXTEND, Attribute::Sext),
];

const POINTER_ATTRIBUTES: [(AttributeFlags, Attribute); 4] = [
    (AttributeFlags::NO_ALIAS, Attribute::NoAlias),
    (AttributeFlags::NO_CAPTURE, Attribute::NoCapture),
    (AttributeFlags::READ_ONLY, Attribute::NoWrite),
    (AttributeFlags::READ_NONE, Attribute::NoReadWrite),
];

/// The function control for each attribute. The two of a pair exclude each other, so only the first
/// that applies is written.
const CONTROLS: [[(AttributeFlags, FunctionControl); 2]; 2] = [
    [
        (AttributeFlags::NO_INLINE, FunctionControl::DontInline),
        (AttributeFlags::ALWAYS_INLINE, FunctionControl::Inline),
    ],
    [
        (AttributeFlags::READ_NONE, FunctionControl::Const),
        (AttributeFlags::READ_ONLY, FunctionControl::Pure),
    ],
];

impl<B: Backend> Emitter<'_, B> {
    /// Opens a function with the signature of `func`, and returns its parameters.
    pub fn begin_function(
        &mut self,
        func: Func,
        id: Id,
        kind: FunctionKind,
    ) -> SmallVec<[Typed; 16]> {
        let module = &*self.writer.module;
        let (signature, attributes) =
            (module.functions[func].signature, module.functions[func].attributes);
        let (result, params) = module.signature(func);
        let params = SmallVec::<[Type; 16]>::from_slice(params);
        let mut flags = module.attributes.of_function(attributes).flags;
        // The runtime that crashes on such calls also garbles an argument of three lanes.
        let types = &module.types;
        if self.writer.workarounds.contains(Workarounds::AGGREGATE_CALLS)
            && (types.parts(signature).any(|ty| types.is_aggregate(ty))
                || params.iter().any(|&ty| types.lanes(ty) == Some(3)))
        {
            flags = (flags - AttributeFlags::NO_INLINE) | AttributeFlags::ALWAYS_INLINE;
        }
        let result_flags = module.attributes.of_result(attributes).flags;
        let is_unoptimised = flags.contains(AttributeFlags::OPT_NONE | AttributeFlags::NO_INLINE);
        let says_so = is_unoptimised && self.writer.spirv.carries(FunctionControl::OptNoneEXT);
        let avoids = |workaround| self.writer.workarounds.contains(workaround);
        let never_returns = flags.contains(AttributeFlags::NO_RETURN);
        if !says_so
            && ((is_unoptimised && avoids(Workarounds::NOINLINE_OF_OPTNONE))
                || (never_returns && avoids(Workarounds::UNREACHABLE_INSTRUCTION)))
        {
            flags -= AttributeFlags::NO_INLINE;
        }
        let mut control = CONTROLS
            .iter()
            .filter_map(|pair| pair.iter().find(|row| flags.contains(row.0)))
            .fold(FunctionControl::None, |all, row| all | row.1);
        if says_so {
            control |= FunctionControl::OptNoneEXT;
        }
        let (result_id, signature) = (self.writer.ty(result), self.writer.ty(signature));
        self.writer.spirv.begin_function(kind, result_id, id, control, signature);
        self.decorate_with(id, result_flags, &INTEGER_ATTRIBUTES);
        let param = |(index, ty)| {
            let param = self.writer.value(Op::FunctionParameter, ty, ());
            self.decorate_parameter(func, index, param);
            param
        };
        params.into_iter().enumerate().map(param).collect()
    }

    /// Gives `id` a `FuncParamAttr` for each row of `table` whose flag is set.
    fn decorate_with(
        &mut self,
        id: Id,
        flags: AttributeFlags,
        table: &[(AttributeFlags, Attribute)],
    ) {
        for &(_, attribute) in
            table.iter().filter(|row| flags.contains(row.0) && B::DIALECT.kernel_decorations)
        {
            self.writer.spirv.decorate(id, Decoration::FuncParamAttr, attribute);
        }
    }

    /// Decorates a parameter from its attributes and its OpenCL qualifiers.
    ///
    /// `dereferenceable` is left out: it is a lower bound, and `MaxByteOffset` is an upper one.
    fn decorate_parameter(&mut self, func: Func, index: usize, param: Typed) {
        let module = &*self.writer.module;
        let function = &module.functions[func];
        let &AttributeData { mut flags, align, pointee, .. } =
            module.attributes.of_param(function.attributes, index);
        if module.types.address_space(param.ty).is_none() {
            return self.decorate_with(param.id, flags, &INTEGER_ATTRIBUTES);
        }
        // `const` is no promise: C lets a kernel cast it away.
        let qualifiers = function
            .attachments
            .get(MdKind::KernelArgTypeQual)
            .and_then(|node| module.md_string(node, index));
        let is = |word: &[u8]| {
            qualifiers.is_some_and(|all| all.split(|&byte| byte == b' ').any(|each| each == word))
        };
        if is(b"restrict") {
            flags |= AttributeFlags::NO_ALIAS;
        }
        if is(b"volatile") {
            self.writer.spirv.decorate(param.id, Decoration::Volatile, ());
        }
        self.decorate_with(param.id, flags, &POINTER_ATTRIBUTES);
        let spirv = &mut self.writer.spirv;
        match pointee {
            Some((PointeeRole::ByVal, _)) => {
                spirv.decorate(param.id, Decoration::FuncParamAttr, Attribute::ByVal)
            }
            Some((PointeeRole::StructRet, _)) => {
                spirv.decorate(param.id, Decoration::FuncParamAttr, Attribute::Sret)
            }
            _ => {}
        }
        if let Some(align) = align {
            spirv.decorate(param.id, Decoration::Alignment, alignment(align));
        }
    }
}
