//! Spells the name of a `__spirv_*` function as Khronos's translator does, since drivers link it.
//!
//! ```text
//! OpConvertFToU, saturated, <4 x i32> (<4 x float>)   =>   _Z30__spirv_ConvertFToU_Ruint4_satDv4_f
//! ```
//!
//! Where overloads differ only in their result, that follows `_R`. SPIR-V's integers have no sign,
//! so each is mangled as signed unless [`unsigned_operands`] lists it. Nothing is `const`, except
//! what Intel's block reads point to.

use std::fmt::Write;

use llspv_ir::{AddressSpace, FloatKind, Module, TargetType, Type, TypeData};
use llspv_passes::is_bfloat;
use llspv_spirv::{BuiltIn, Class, Op, OpenClStd};

use super::conversions;
use super::instructions::{may_lack_opencl_name, range_operand};
use crate::lift::Lifter;
use crate::source::mangling::{Layer, Layers, mangle};
use crate::source::opencl::builtins::lookup::{Found, Prototype};
use crate::source::opencl::builtins::{Element, Kind, Matrix, Scalar, has_row, names};
use crate::space;
use crate::target::spirv::builtins::Instruction as Selected;

/// A `__spirv_*` function.
pub(super) struct Spelling {
    pub name: String,
    /// Its overload in the table, if the instruction has a row for such types.
    pub found: Option<Found>,
    /// The types that a call passes.
    pub passed: Prototype,
}

/// Returns the name of an instruction's row in the table.
pub(super) fn stem(selected: Selected) -> String {
    match selected {
        Selected::Core(op) | Selected::Group(op, ..) => [names::PREFIX, op.name()].concat(),
        Selected::Extended(function) => ["__spirv_ocl_", function.name()].concat(),
        Selected::Variable(variable) => [names::VARIABLE_PREFIX, variable.name()].concat(),
        Selected::Nothing => String::new(),
    }
}

impl Lifter<'_> {
    /// Returns the function for an instruction, or `None` if it cannot have these types. `texel` is
    /// the sign that its image operands state.
    pub(super) fn spell_instruction(
        &mut self,
        selected: Selected,
        texel: Option<Kind>,
        prototype: &Prototype,
    ) -> Option<Spelling> {
        let (mut name, module) = (stem(selected), &mut *self.b.module);
        let op = if let Selected::Core(op) = selected { op } else { Op::Nop };
        // The translator calls clang's functions for the queries of a block in this convention too.
        let queries =
            Op::GetKernelNDrangeSubGroupCount.0..=Op::GetKernelPreferredWorkGroupSizeMultiple.0;
        if queries.contains(&op.0) && !self.settings.is_for_llspv {
            return None;
        }
        let found = prototype.find_instruction(module, &name);
        // Without a row, only what the name cannot show is checked, where that is known.
        let is_shuffle =
            (Op::SubgroupShuffleINTEL.0..=Op::SubgroupShuffleXorINTEL.0).contains(&op.0);
        let is_unchecked = may_lack_opencl_name(op)
            && !has_row(&name)
            && (!is_shuffle || prototype.params.first() == Some(&prototype.result));
        if found.is_none() && !is_unchecked && !is_on_special_types(module, op, prototype) {
            return None;
        }
        let mut passed = prototype.clone();
        if op.class() == Class::RelationalAndLogical {
            for ty in passed.params.iter_mut().chain([&mut passed.result]) {
                *ty = self.with_byte_lanes(*ty);
            }
        }
        let module = &*self.b.module;
        name += &qualifier(module, selected, &passed);
        // When llspv compiles the IR onwards, it takes the sign of a texel from the name. The instruction
        // states none, so the name ends in a unique `_RP…` and not in a type such as `_Rint4`.
        let has_texel = matches!(op, Op::ImageRead | Op::ImageWrite | Op::ImageSampleExplicitLod);
        if has_texel && texel.is_none() && self.settings.is_for_llspv {
            let name = format!("{name}_RP{}", module.functions.len());
            return Some(Spelling { name, found, passed });
        }
        // The translator's name for filling a matrix is the same for matrices of every shape.
        let is_ambiguous = op == Op::CompositeConstruct && !self.spells_instructions();
        if let Some(sign) = result_sign(selected, texel).or(is_ambiguous.then_some(Kind::Signed)) {
            _ = write!(name, "_R{}", type_name(module, passed.result, sign));
        }
        _ = write!(name, "{}", passed.suffixes);
        let unsigned = unsigned_operands(selected, texel);
        let param = |(index, &ty): (usize, &Type)| {
            let param = found.as_ref().and_then(|it| it.signature.params.get(index).copied());
            let is_unsigned = unsigned >> index.min(31) & 1 != 0;
            let sign = if is_unsigned { Kind::Unsigned } else { Kind::Signed };
            // An untyped pointer points to what the overload says, if that says anything.
            let number = found.as_ref().zip(param).and_then(|(found, it)| found.number(it));
            let mut layers = layers(module, ty, sign, number);
            match (param.map(|it| it.element), layers.get_mut(1)) {
                (Some(Element::Invoke), _) => layers = [Layer::Block].into_iter().collect(),
                _ if range_operand(op) == Some(index) => {
                    layers = [Layer::Named("ndrange_t".into())].into_iter().collect();
                }
                (_, Some(Layer::Qualified { is_const, .. })) => {
                    *is_const = op == Op::SubgroupBlockReadINTEL;
                }
                _ => {}
            }
            layers
        };
        let params = Vec::from_iter(passed.params.iter().enumerate().map(param));
        Some(Spelling { name: mangle(&name, &params), found, passed })
    }
}

/// Whether an instruction is on cooperative matrices or on `bfloat`, which no row can spell.
fn is_on_special_types(module: &Module, op: Op, prototype: &Prototype) -> bool {
    let types = &module.types;
    let mut all = prototype.params.iter().copied().chain([prototype.result]);
    match (op, &prototype.params[..]) {
        (Op::Nop, _) => false,
        _ if all.any(|ty| Matrix::of(module, types.pointee(ty).unwrap_or(ty)).is_some()) => true,
        (Op::Dot, &[x, y]) => x == y && types.scalar(x) == prototype.result && is_bfloat(types, x),
        (Op::FConvert, &[from]) => {
            let sides = [from, prototype.result];
            sides.iter().any(|&ty| is_bfloat(types, ty))
                && sides.iter().all(|&ty| types.is_float(types.scalar(ty)))
                && types.lanes(from) == types.lanes(prototype.result)
        }
        _ => false,
    }
}

/// Returns what the translator has after the instruction's own name, and before any `_R`.
fn qualifier(module: &Module, selected: Selected, prototype: &Prototype) -> String {
    let types = &module.types;
    let text = match selected {
        Selected::Core(Op::GenericCastToPtrExplicit) => {
            match types.address_space(prototype.result).map(space::canonical) {
                Some(space::GLOBAL) => "_ToGlobal",
                Some(space::LOCAL) => "_ToLocal",
                _ => "_ToPrivate",
            }
        }
        Selected::Core(Op::BuildNDRange) => {
            let count = prototype.params.first().and_then(|&ty| types.member_count(ty));
            return format!("_{}D", count.unwrap_or(1));
        }
        Selected::Core(Op::CreatePipeFromPipeStorage) => match &types[prototype.result] {
            TypeData::Target(pipe) if *pipe.numbers == [1] => "_write",
            _ => "_read",
        },
        // These became part of the core, and keep the names that their extensions had.
        Selected::Core(op) if is_integer_dot(op) => "KHR",
        Selected::Variable(variable) if is_mask(variable) => "KHR",
        _ => "",
    };
    text.to_owned()
}

fn is_integer_dot(op: Op) -> bool {
    (Op::SDot.0..=Op::SUDotAccSat.0).contains(&op.0)
}

fn is_mask(variable: BuiltIn) -> bool {
    (BuiltIn::SubgroupEqMask.0..=BuiltIn::SubgroupLtMask.0).contains(&variable.0)
}

/// Returns the sign of the result, if the name has that after `_R`.
fn result_sign(selected: Selected, texel: Option<Kind>) -> Option<Kind> {
    let op = match selected {
        Selected::Core(op) => op,
        Selected::Extended(function) if function.name().starts_with("vload") => {
            return Some(Kind::Signed);
        }
        _ => return None,
    };
    match op {
        Op::UDot | Op::UDotAccSat | Op::ReadClockKHR => Some(Kind::Unsigned),
        Op::ImageRead | Op::ImageSampleExplicitLod => texel.or(Some(Kind::Signed)),
        Op::ImageQuerySize
        | Op::ImageQuerySizeLod
        | Op::SubgroupBlockReadINTEL
        | Op::SubgroupImageBlockReadINTEL
        | Op::SubgroupImageMediaBlockReadINTEL
        | Op::CooperativeMatrixLoadKHR
        | Op::CooperativeMatrixLoadCheckedINTEL
        | Op::ConvertHandleToImageINTEL
        | Op::ConvertHandleToSampledImageINTEL
        | Op::ConvertHandleToSamplerINTEL
        | Op::Bitcast => Some(Kind::Signed),
        _ if is_integer_dot(op) => Some(Kind::Signed),
        _ => conversions::kinds(op).map(|[_, to]| to),
    }
}

/// Returns a bit for each operand whose integers are mangled as unsigned.
fn unsigned_operands(selected: Selected, texel: Option<Kind>) -> u32 {
    const ALL: u32 = u32::MAX;
    let op = match selected {
        Selected::Core(op) => op,
        Selected::Extended(OpenClStd::s_upsample) => return 0b10,
        Selected::Extended(function) if function.name().starts_with("u_") => return ALL,
        _ => return 0,
    };
    match op {
        Op::ConvertUToF | Op::UConvert | Op::SatConvertUToS | Op::UDot | Op::UDotAccSat => ALL,
        Op::SubgroupBlockReadINTEL | Op::SubgroupBlockWriteINTEL => ALL,
        Op::AtomicUMin | Op::AtomicUMax => 0b1001,
        Op::SUDot
        | Op::SUDotAccSat
        | Op::EnqueueMarker
        | Op::SubgroupShuffleINTEL
        | Op::SubgroupShuffleXorINTEL
        | Op::GroupNonUniformInverseBallot
        | Op::GroupNonUniformBallotFindLSB
        | Op::GroupNonUniformBallotFindMSB => 0b10,
        Op::GroupNonUniformBallotBitExtract => 0b110,
        Op::ImageWrite if texel == Some(Kind::Unsigned) => 0b100,
        Op::GroupUMin
        | Op::GroupUMax
        | Op::SubgroupShuffleUpINTEL
        | Op::SubgroupShuffleDownINTEL
        | Op::SubgroupImageBlockWriteINTEL
        | Op::GroupNonUniformBroadcast
        | Op::GroupNonUniformBallotBitCount
        | Op::GroupNonUniformShuffle
        | Op::GroupNonUniformShuffleXor
        | Op::GroupNonUniformShuffleUp
        | Op::GroupNonUniformShuffleDown => 0b100,
        Op::GroupNonUniformUMin | Op::GroupNonUniformUMax => 0b1100,
        // In the other non-uniform instructions, only the size of a cluster is unsigned.
        _ if op.name().starts_with("GroupNonUniform") => 0b1000,
        _ => 0,
    }
}

/// Returns a type as it follows `_R`: as OpenCL C spells it if it is a number, or else mangled.
fn type_name(module: &Module, ty: Type, sign: Kind) -> String {
    let types = &module.types;
    match (Scalar::of(types.scalar(ty), sign), types.lanes(ty)) {
        (Some(scalar), None) => scalar.name().to_owned(),
        (Some(scalar), Some(lanes)) => format!("{}{lanes}", scalar.name()),
        (None, _) => layers(module, ty, sign, None).iter().map(Layer::to_string).collect(),
    }
}

/// Describes a type for mangling. An untyped pointer points to `number`, or else to `char`.
fn layers(module: &Module, mut ty: Type, sign: Kind, mut number: Option<(Scalar, u32)>) -> Layers {
    let mut layers = Layers::new();
    let point_into = |layers: &mut Layers, space: AddressSpace| {
        let qualifiers = Layer::Qualified { space, is_volatile: false, is_const: false };
        layers.push(Layer::Pointer);
        layers.extend((space != space::PRIVATE).then_some(qualifiers));
    };
    let last = loop {
        ty = match module.types[ty] {
            TypeData::TypedPointer { pointee, space } => {
                point_into(&mut layers, space);
                number = None;
                pointee
            }
            TypeData::Pointer(space) => {
                point_into(&mut layers, space);
                let (scalar, lanes) = number.take().map_or((Type::I8, 1), |it| (it.0.ty(), it.1));
                layers.extend((lanes > 1).then_some(Layer::Vector(lanes)));
                scalar
            }
            // An array is mangled as C passes it.
            TypeData::Array { element, .. } => {
                layers.extend(layers.is_empty().then_some(Layer::Pointer));
                element
            }
            TypeData::Vector { element, lanes } => {
                layers.push(Layer::Vector(lanes));
                element
            }
            TypeData::Target(ref target) => {
                point_into(&mut layers, handle_space(&module.symbols[target.name]));
                break Layer::Named(handle_name(module, target).into());
            }
            TypeData::Struct { name, .. } | TypeData::Opaque(name) => {
                break Layer::Named(struct_name(&module.symbols[name]).into());
            }
            TypeData::Int(1) => break Layer::Basic("b"),
            TypeData::Float(FloatKind::BFloat) => break Layer::Basic("DF16b"),
            TypeData::Int(bits) if Scalar::of(ty, sign).is_none() => {
                let letter = if sign == Kind::Unsigned { 'u' } else { 'i' };
                break Layer::Named(format!("{letter}{bits}").into());
            }
            _ => break Layer::Basic(Scalar::of(ty, sign).map_or("v", Scalar::code)),
        };
    };
    layers.push(last);
    layers
}

/// Returns the address space of the pointer that a handle was before LLVM had target types.
fn handle_space(name: &[u8]) -> AddressSpace {
    match name.strip_prefix(b"spirv.").unwrap_or(name) {
        b"Sampler" => space::CONSTANT,
        b"Image" | b"SampledImage" | b"VmeImageINTEL" | b"Pipe" | b"CooperativeMatrixKHR" => {
            space::GLOBAL
        }
        _ => space::PRIVATE,
    }
}

/// Returns the name of the struct that such a pointer pointed to, such as `__spirv_Pipe__0`.
fn handle_name(module: &Module, target: &TargetType) -> String {
    let own = String::from_utf8_lossy(&module.symbols[target.name]);
    let mut name = own.replacen("spirv.", names::PREFIX, 1);
    let types = target.types.iter().map(|&ty| match ty {
        Type::VOID => "void".to_owned(),
        Type::I8 | Type::I16 => type_name(module, ty, Kind::Signed),
        _ => type_name(module, ty, Kind::Unsigned),
    });
    for (index, part) in types.chain(target.numbers.iter().map(u32::to_string)).enumerate() {
        _ = write!(name, "{}{part}", if index == 0 { "__" } else { "_" });
    }
    name
}

/// Returns a struct's name as an identifier, without `struct.` or `class.`.
fn struct_name(name: &[u8]) -> String {
    const LONGEST: usize = 128;
    let prefixes = [&b"struct."[..], b"class."];
    let name = prefixes.iter().find_map(|prefix| name.strip_prefix(*prefix)).unwrap_or(name);
    match name.first() {
        Some(first) if !first.is_ascii_digit() => {
            let letter = |&byte: &u8| if byte.is_ascii_alphanumeric() { byte.into() } else { '_' };
            name.iter().take(LONGEST).map(letter).collect()
        }
        _ => "structtype".to_owned(),
    }
}
