//! Tests how the builder chooses a module's capabilities, extensions and version.

use llspv_spirv::*;

use crate::{INT, failure, kernel, kernel_for};

const WRAP: Extension = Extension::SPV_KHR_no_integer_wrap_decoration;

fn within(max_version: Version, extensions: &[Extension]) -> Builder {
    kernel_for(Target {
        max_version,
        extensions: extensions.iter().copied().collect(),
        ..Target::default()
    })
}

fn shader() -> Builder {
    let mut builder = Builder::new(Target::default());
    builder.memory_model(AddressingModel::Logical, MemoryModel::GLSL450);
    builder
}

/// Finishes the module, and lists its requirements without those that every kernel module has.
fn needs(builder: Builder) -> String {
    let needs = builder.finish().unwrap().needs;
    let names = needs.iter().map(|need| match need.requirement {
        Requirement::Capability(capability) => capability.to_string(),
        Requirement::Extension(extension) => extension.to_string(),
        Requirement::Version(version) => version.to_string(),
    });
    names.collect::<Vec<_>>().join(" ").trim_start_matches("Addresses Kernel").trim().to_owned()
}

fn using(mut builder: Builder, thing: impl Into<Enumerant>) -> Builder {
    builder.require(thing);
    builder
}

fn with_type(mut builder: Builder, ty: Type<'_>) -> Builder {
    builder.ty(ty);
    builder
}

#[test]
fn an_extension_is_used_only_if_it_keeps_the_version_lower() {
    let wrap = |builder| using(builder, Decoration::NoSignedWrap);
    assert_eq!(needs(wrap(kernel())), "1.4");
    assert_eq!(needs(wrap(within(Version::V1_6, &[WRAP]))), WRAP.name());
    assert_eq!(needs(using(wrap(within(Version::V1_6, &[WRAP])), Op::PtrDiff)), "1.4");
    assert_eq!(
        failure(wrap(within(Version::V1_3, &[]))),
        format!("Decoration NoSignedWrap needs SPIR-V 1.4 or the extension {WRAP}")
    );
}

#[test]
fn the_first_failure_is_kept_with_its_origin() {
    let mut builder = within(Version::V1_2, &[]);
    builder.set_tag(Tag(7));
    assert!(!builder.failed());
    builder.require(Op::GroupNonUniformElect);
    builder.set_tag(Tag(8));
    builder.require(Op::AssumeTrueKHR);
    assert!(builder.failed());
    let (kind, subject) = (ErrorKind::NeedsVersion(Version::V1_3), Op::GroupNonUniformElect.into());
    assert_eq!(builder.finish().unwrap_err(), Error { kind, subject, tag: Tag(7) });
}

#[test]
fn a_choice_prefers_what_is_declared_later() {
    let add = || using(kernel(), Op::GroupNonUniformIAdd);
    assert_eq!(needs(add()), "GroupNonUniformArithmetic 1.3");
    assert_eq!(
        needs(using(add(), Capability::GroupNonUniformClustered)),
        "GroupNonUniformClustered 1.3"
    );
}

#[test]
fn a_kernel_does_not_become_a_shader_by_choice() {
    assert!(!kernel().allows(Op::BitReverse));
    assert_eq!(
        failure(using(kernel(), Op::BitReverse)),
        "OpBitReverse needs the extension SPV_KHR_bit_instructions"
    );
    let mut builder = within(Version::V1_0, &[Extension::SPV_KHR_bit_instructions]);
    assert!(builder.allows(Op::BitReverse));
    assert_eq!(needs(using(builder, Op::BitReverse)), "BitInstructions SPV_KHR_bit_instructions");
    assert_eq!(needs(using(shader(), Op::BitReverse)), "Shader");
}

#[test]
fn avoided_capabilities_come_last() {
    let avoided_capabilities = vec![Capability::GroupNonUniformArithmetic];
    let mut builder = kernel_for(Target { avoided_capabilities, ..Target::default() });
    assert!(!builder.allows(Capability::GroupNonUniformArithmetic));
    assert_eq!(needs(using(builder, Op::GroupNonUniformIAdd)), "GroupNonUniformClustered 1.3");
}

#[test]
fn implied_capabilities_are_declared_only_if_asked_for() {
    let builder = using(using(kernel(), Op::GroupNonUniformElect), Op::GroupNonUniformAll);
    assert_eq!(needs(builder), "GroupNonUniformVote 1.3");
    let builder = using(kernel(), Capability::Int64Atomics);
    assert_eq!(
        needs(with_type(builder, Type::Int { width: 64, signed: false })),
        "Int64Atomics Int64"
    );
}

#[test]
fn each_bit_of_a_mask_counts() {
    let builder = using(kernel(), LoopControl::Unroll);
    assert_eq!(needs(using(builder, LoopControl::Unroll | LoopControl::PartialCount)), "1.4");
    assert_eq!(
        failure(using(kernel(), Decoration(9999))),
        "Decoration 9999 does not exist in SPIR-V"
    );
}

#[test]
fn what_was_removed_caps_the_version() {
    let mut builder = using(kernel(), Op::LessOrGreater);
    builder.require_version(Version::V1_6);
    assert!(!builder.allows(Op::LessOrGreater));
    assert_eq!(failure(builder), "OpLessOrGreater does not exist after SPIR-V 1.5");
}

#[test]
fn only_a_named_version_or_an_extension_carries_a_hint() {
    let mut raised = kernel();
    raised.require_version(Version::V1_4);
    assert!(!raised.carries(Decoration::NoSignedWrap));
    for (version, fits) in [(Version::V1_3, false), (Version::V1_4, true)] {
        let by_flag = Target { hint_version: version, ..Target::default() };
        let by_triple = Target { min_version: version, ..Target::default() };
        for target in [by_flag, by_triple] {
            assert_eq!(kernel_for(target).carries(Decoration::NoSignedWrap), fits);
        }
    }
    assert!(within(Version::V1_0, &[WRAP]).carries(Decoration::NoSignedWrap));
    assert!(!kernel().carries(Op::AssumeTrueKHR));
}

#[test]
fn a_hint_is_carried_once_its_capability_is_declared() {
    let avoided_capabilities = vec![Capability::GenericPointer];
    let mut builder = kernel_for(Target { avoided_capabilities, ..Target::default() });
    assert!(!builder.carries(StorageClass::Generic));
    builder.require(Capability::GenericPointer);
    assert!(builder.carries(StorageClass::Generic));
}

#[test]
fn half_is_only_a_buffer_type_until_it_is_computed_with() {
    let half = |builder| with_type(builder, Type::Float { width: 16, encoding: None });
    assert_eq!(needs(half(kernel())), "Float16Buffer");
    assert_eq!(needs(using(half(kernel()), Capability::Float16)), "Float16");
    assert_eq!(needs(half(shader())), "Shader Float16");
}

#[test]
fn odd_widths_need_an_extension() {
    let odd = |builder| with_type(builder, Type::Int { width: 24, signed: false });
    let extension = Extension::SPV_INTEL_arbitrary_precision_integers;
    assert_eq!(
        failure(odd(kernel())),
        format!("an integer of 24 bits needs the extension {extension}")
    );
    let expected = format!("ArbitraryPrecisionIntegersALTERA {extension}");
    assert_eq!(needs(odd(within(Version::V1_0, &[extension]))), expected);
}

#[test]
fn long_vectors_and_images_bring_their_capabilities() {
    let mut builder = kernel();
    let element = builder.ty(INT);
    builder.ty(Type::Vector { element, count: 8 });
    let image = ImageType {
        sampled_type: builder.ty(Type::Void),
        dim: Dim::Buffer,
        depth: 0,
        arrayed: false,
        multisampled: false,
        sampled: 0,
        format: ImageFormat::Unknown,
        access: Some(AccessQualifier::ReadWrite),
    };
    assert_eq!(
        needs(with_type(builder, Type::Image(image))),
        "ImageBasic ImageReadWrite Vector16 SampledBuffer"
    );
}
