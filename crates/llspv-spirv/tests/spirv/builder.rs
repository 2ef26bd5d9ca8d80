//! Tests the words that the builder writes, its sharing of types and constants, and its limits.

use std::collections::HashSet;

use llspv_spirv::*;

use crate::{INT, begin, body, failure, kernel};

#[test]
fn the_words_are_those_of_the_specification() {
    let mut builder = kernel();
    let int = builder.ty(INT);
    builder.name(int, "abcd");
    let expected = [
        &[0x0723_0203, 0x0001_0000, 0, 2, 0][..],
        &[2 << 16 | 17, 4, 2 << 16 | 17, 6],
        &[3 << 16 | 14, 2, 2],
        &[4 << 16 | 5, 1, 0x6463_6261, 0],
        &[4 << 16 | 21, 1, 32, 0],
    ];
    assert_eq!(builder.finish().unwrap().parts.concat(), expected.concat());
}

#[test]
fn every_field_of_a_type_is_in_its_key() {
    let mut builder = kernel();
    let int = builder.ty(INT);
    let length = builder.constant(Op::Constant, int, 4);
    let plain = StructType { members: &[int], ..StructType::default() };
    let types = [
        Type::Struct(plain),
        Type::Struct(StructType { name: Some(b"abcde"), ..plain }),
        Type::Struct(StructType { name: Some(b"abcdf"), ..plain }),
        Type::Struct(StructType { packed: true, ..plain }),
        Type::Struct(StructType { block: true, ..plain }),
        Type::Struct(StructType { offsets: Some(&[0]), ..plain }),
        Type::Struct(StructType { offsets: Some(&[4]), ..plain }),
        Type::Array { element: int, length, stride: None },
        Type::Array { element: int, length, stride: Some(4) },
        Type::Pipe(AccessQualifier::ReadOnly),
        Type::Pipe(AccessQualifier::WriteOnly),
    ];
    let ids = types.map(|ty| builder.ty(ty));
    assert_eq!(HashSet::from(ids).len(), ids.len());
    assert_eq!(types.map(|ty| builder.ty(ty)), ids);
    assert_eq!(body(builder).matches("CPacked").count(), 1);
}

#[test]
fn constants_are_shared_unless_unique() {
    let mut builder = kernel();
    let int = builder.ty(INT);
    let seven = builder.constant(Op::Constant, int, 7);
    assert_eq!(builder.constant(Op::Constant, int, [7u32]), seven);
    assert_ne!(builder.unique(Op::SpecConstant, int, 7), builder.unique(Op::SpecConstant, int, 7));
    assert_eq!(builder.describe(seven), Some((Op::Constant, &[7][..])));
}

#[test]
fn a_struct_can_point_to_itself() {
    let mut builder = kernel();
    let class = StorageClass::CrossWorkgroup;
    let pointer = builder.forward_pointer(class);
    let node = builder.ty(Type::Struct(StructType {
        members: &[pointer],
        name: Some(b"node"),
        ..Default::default()
    }));
    builder.complete_pointer(pointer, class, node);
    assert_eq!(builder.ty(Type::Pointer { class, pointee: node }), pointer);
    let expected = r#"OpName %node "node"
OpTypeForwardPointer %_ptr_CrossWorkgroup_node CrossWorkgroup
%node = OpTypeStruct %_ptr_CrossWorkgroup_node
%_ptr_CrossWorkgroup_node = OpTypePointer CrossWorkgroup %node
"#;
    assert_eq!(body(builder), expected);
}

#[test]
fn variables_and_declarations_move_to_their_places() {
    let mut builder = kernel();
    begin(&mut builder);
    let int = builder.ty(INT);
    let position = builder.position();
    let set = builder.import("OpenCL.std");
    let value = builder.value(Op::ExtInst, int, (set, OpenClStd::clz, Id::PLACEHOLDER));
    let (signature, import) =
        (builder.ty(Type::Function { result: int, parameters: &[] }), builder.id());
    builder.begin_function(
        FunctionKind::Declaration,
        int,
        import,
        FunctionControl::Pure,
        signature,
    );
    builder.end_function();
    let pointer = builder.ty(Type::Pointer { class: StorageClass::Function, pointee: int });
    let variable = builder.local_variable(pointer);
    builder.op(Op::Store, (variable, value, MemoryAccess::Volatile | MemoryAccess::Aligned, 4));
    builder.op(Op::Return, ());
    let one = builder.constant(Op::Constant, int, 1);
    builder.patch(position.offset(5), one);
    builder.end_function();
    let expected = "%9 = OpFunction %uint Pure %8
OpFunctionEnd
%3 = OpFunction %void None %2
%4 = OpLabel
%11 = OpVariable %_ptr_Function_uint Function
%7 = OpExtInst %uint %6 clz %uint_1
OpStore %11 %7 Volatile|Aligned 4
OpReturn
OpFunctionEnd
";
    assert_eq!(body(builder).split_once("OpConstant %uint 1\n").unwrap().1, expected);
}

#[test]
fn each_limit_is_reached_but_not_passed() {
    type Fill = fn(&mut Builder, Id, usize);
    let cases: [(Limit, Fill); _] = [
        (Limit::IDS, |b, _, n| _ = b.ids(n as u32 - 1)),
        (Limit::INSTRUCTION_WORDS, |b, int, n| {
            _ = b.constant(Op::ConstantComposite, int, vec![int; n - 3])
        }),
        (Limit::STRING_LENGTH, |b, _, n| _ = b.string("é".repeat(n))),
        (Limit::STRUCT_MEMBERS, |b, int, n| _ = structure(b, &vec![int; n])),
        (Limit::STRUCT_NESTING, |b, int, n| {
            _ = (0..n).fold(int, |inner, _| structure(b, &[inner]))
        }),
        (Limit::PARAMETERS, |b, int, n| {
            _ = b.ty(Type::Function { result: int, parameters: &vec![int; n] })
        }),
        (Limit::GLOBAL_VARIABLES, |b, int, n| {
            (0..n).for_each(|_| _ = b.global_variable(int, StorageClass::Workgroup, None));
        }),
        (Limit::INDICES, |b, int, n| {
            begin(b);
            b.value(Op::PtrAccessChain, int, (int, int, vec![int; n]));
            b.end_function();
        }),
        (Limit::LOCAL_VARIABLES, |b, int, n| {
            begin(b);
            (0..n).for_each(|_| _ = b.local_variable(int));
            b.end_function();
        }),
    ];
    for (limit, fill) in cases {
        let outcomes = [0, 1].map(|excess| {
            let mut builder = kernel();
            let int = builder.ty(INT);
            fill(&mut builder, int, limit.maximum as usize + excess);
            builder.finish().err().map(|error| error.kind)
        });
        assert_eq!(outcomes, [None, Some(ErrorKind::Limit(limit))]);
    }
}

fn structure(builder: &mut Builder, members: &[Id]) -> Id {
    builder.ty(Type::Struct(StructType { members, ..StructType::default() }))
}

#[test]
fn bad_strings_and_unfinished_work_are_errors() {
    type Spoil = fn(&mut Builder);
    let cases: [(Spoil, &str); _] = [
        (|b| _ = b.string("a\0b"), "OpString has a string that holds a NUL or is not UTF-8"),
        (|b| _ = b.string(b"\xff"), "OpString has a string that holds a NUL or is not UTF-8"),
        (begin, "OpFunctionEnd is missing or out of place"),
        (Builder::end_function, "OpFunction is missing or out of place"),
        (|b| b.op(Op::Return, ()), "OpFunction is missing or out of place"),
        (
            |b| _ = b.forward_pointer(StorageClass::Function),
            "OpTypePointer is missing or out of place",
        ),
    ];
    for (spoil, message) in cases {
        let mut builder = kernel();
        spoil(&mut builder);
        assert_eq!(failure(builder), message);
    }
}
