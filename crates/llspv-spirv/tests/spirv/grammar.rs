//! Tests look-ups in the generated tables.

use llspv_spirv::*;

#[test]
fn names_and_numbers_agree() {
    for kind in [
        Kind::Op,
        Kind::Capability,
        Kind::Decoration,
        Kind::LoopControl,
        Kind::OpenClStd,
        Kind::Extension,
    ] {
        assert!(kind.enumerants().count() > 10);
        for enumerant in kind.enumerants() {
            assert_eq!(kind.find(enumerant.name().unwrap()), Some(enumerant));
        }
    }
    assert_eq!(Op::from_name("IAdd"), Some(Op(128)));
    assert_eq!(Op::from_name("SDotKHR"), Some(Op::SDot));
    assert_eq!(Op::from_name("Iadd"), None);
    assert_eq!(Dim::from_name("2D"), Some(Dim::Dim2D));
    assert_eq!((OpenClStd::fabs.0, GlslStd::Sqrt.0), (23, 31));
}

#[test]
fn operands_are_described() {
    let operands: Vec<_> =
        Op::Load.inputs().iter().map(|it| (it.kind, it.quantifier, it.name())).collect();
    assert_eq!(
        operands,
        [(Kind::IdRef, Quantifier::One, "Pointer"), (Kind::MemoryAccess, Quantifier::Optional, "")]
    );
    let results =
        [Op::Load, Op::Label, Op::Store].map(|op| (op.has_result_type(), op.has_result()));
    assert_eq!(results, [(true, true), (false, true), (false, false)]);
    assert_eq!(Op::AtomicIAdd.class(), Class::Atomic);
    let names: Vec<_> = ExecutionMode::LocalSize.operands().iter().map(OperandInfo::name).collect();
    assert_eq!(names, ["x size", "y size", "z size"]);
}

#[test]
fn an_extension_goes_by_the_name_that_drivers_know() {
    let mut builder =
        crate::kernel_for(Target { extensions: ExtensionSet::all(), ..Target::default() });
    builder.require(Capability::FPGALoopControlsALTERA);
    let text = disassemble(&builder.finish().unwrap().parts.concat()).unwrap();
    assert!(text.contains(r#"OpExtension "SPV_INTEL_fpga_loop_controls""#), "{text}");
}

#[test]
fn masks_are_spelled_bit_by_bit() {
    assert_eq!((MemoryAccess::Aligned | MemoryAccess::Volatile).to_string(), "Volatile|Aligned");
    assert_eq!(MemoryAccess::None.to_string(), "None");
    assert!(!Enumerant::from(MemoryAccess(1 << 31 | 1)).is_known());
}

#[test]
fn a_set_can_hold_every_extension() {
    let mut set = ExtensionSet::all();
    assert!(set.iter().eq(Extension::all()));
    set.remove(Extension::SPV_KHR_expect_assume);
    assert!(
        Extension::all().filter(|&it| !set.contains(it)).eq([Extension::SPV_KHR_expect_assume])
    );
}
