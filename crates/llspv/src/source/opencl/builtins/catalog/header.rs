//! Writes a header that declares the `__spirv_*` overloads, for C++ and OpenCL C.
//!
//! Not every dialect has `half`, images or generic pointers. So declarations that need the same
//! features are gathered under one `#if`, which tests macros that `prologue.h` defines.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use llspv_spirv::{Class, Dim, Op};

use super::members::{self, Member, Spelling, vector_name};
use crate::source::opencl::builtins::convention::names;
use crate::source::opencl::builtins::family::{ImageKind, Kind, LANES, Scalar};
use crate::source::opencl::builtins::operation::{Operation, Spirv};
use crate::source::opencl::builtins::signature::{Element, Handle};
use crate::source::opencl::builtins::table::{self, Traits};

const PROLOGUE: &str = include_str!("prologue.h");
const EPILOGUE: &str = include_str!("epilogue.h");

/// The macros that must be true for a line to be compiled, without their prefix `__SPIRV_`.
type Conditions = BTreeSet<&'static str>;

/// Returns a header that declares the `__spirv_*` builtins, for clang's C++ and OpenCL C.
pub fn builtin_header() -> String {
    let mut header = String::from(PROLOGUE);
    write_sections(&mut header, types());
    let mut seen = HashSet::new();
    let stems: BTreeSet<_> =
        table::names().filter(|name| name.starts_with(names::PREFIX)).collect();
    let members = stems.into_iter().flat_map(|stem| {
        let rows = table::rows_named(stem.as_bytes());
        let rows = rows.filter(|row| !row.traits.contains(Traits::LENIENT));
        rows.flat_map(move |row| members::of_row(stem, row))
    });
    let declarations = members.filter(is_spellable).flat_map(variants).filter_map(|member| {
        let (result, call) = declaration(&member);
        seen.insert(call.clone()).then(|| (conditions(&member), format!("{result} {call};")))
    });
    write_sections(&mut header, declarations);
    header + EPILOGUE
}

fn write_sections(header: &mut String, lines: impl IntoIterator<Item = (Conditions, String)>) {
    let mut sections = BTreeMap::<_, String>::new();
    for (conditions, line) in lines {
        sections.entry(conditions).or_default().extend([&line, "\n"]);
    }
    for (conditions, lines) in sections {
        let macros: Vec<_> = conditions.iter().map(|name| format!("__SPIRV_{name}")).collect();
        *header += &match macros.join(" && ") {
            test if test.is_empty() => format!("\n{lines}"),
            test => format!("\n#if {test}\n{lines}#endif\n"),
        };
    }
}

/// Returns the `typedef`s for vectors, for the results of extended arithmetic, and for sampled
/// images.
fn types() -> Vec<(Conditions, String)> {
    let mut lines = Vec::new();
    let scalars = Scalar::ALL.map(|scalar| (scalar.name(), Some(scalar)));
    for (name, scalar) in scalars.into_iter().chain([("schar", None), ("size_t", None)]) {
        for lanes in LANES {
            let vector = format!("__spirv_{}", vector_name(name, lanes));
            let conditions = || scalar.and_then(condition_of).into_iter().collect();
            if lanes > 1 {
                let attribute = format!("__attribute__((ext_vector_type({lanes})))");
                lines.push((conditions(), format!("typedef __spirv_{name} {vector} {attribute};")));
            }
            if scalar.is_some_and(|scalar| scalar.kind != Kind::Float) {
                let pair = format!("{vector}_pair");
                lines.push((
                    conditions(),
                    format!("typedef struct {pair} {{ {vector} low, high; }} {pair};"),
                ));
            }
        }
    }
    lines.extend(ImageKind::ALL.map(|kind| {
        let name = format!("__spirv_SampledImage__image{}_ro", kind.name());
        (["IMAGES"].into(), format!("typedef __global struct {name} *{name}_t;"))
    }));
    lines
}

/// Whether C can declare the overload. It cannot declare a function that takes any type, any pipe
/// or any block, and the header has no `ndrange_t`.
fn is_spellable(member: &Member) -> bool {
    use {Element as E, Handle as H};
    !member.params.iter().chain([&member.result]).any(|ty| {
        matches!(
            ty.element,
            E::Any | E::Invoke | E::NdRange | E::Handle(H::ReadPipe | H::WritePipe)
        )
    })
}

/// Returns the overload, and copies of it for types that C tells apart although the IR does not:
/// `signed char` for `char`, and C++'s pointers without an address space for generic ones.
fn variants(member: Member) -> Vec<Member> {
    let twin = |member: &Member, change: fn(&mut Spelling) -> bool, and_result: bool| {
        let mut twin = member.clone();
        let changed = twin.params.iter_mut().map(change).filter(|&changed| changed).count() > 0;
        if and_result {
            change(&mut twin.result);
        }
        changed.then_some(twin)
    };
    let sign = |ty: &mut Spelling| {
        let is_char = ty.name.starts_with("char") && ty.element != Element::Pair;
        is_char.then(|| ty.name.insert(0, 's')).is_some()
    };
    let unqualify = |ty: &mut Spelling| {
        ty.space.take_if(|space| *space == "generic").map(|_| ty.space = Some("")).is_some()
    };
    let is_printf = member.variadic;
    let mut all = vec![member];
    all.extend(
        twin(&all[0], sign, !all[0].row.traits.contains(Traits::RESULT)).filter(|_| !is_printf),
    );
    // Clang makes such a pointer private or generic, depending on its release. So an instruction
    // that takes only generic pointers gets no copy.
    let needs_generic =
        |op: Op| op.name().starts_with("Generic") || op.class() == Class::DeviceSideEnqueue;
    if !matches!(all[0].row.operation, Operation::Spirv(Spirv::Core(op)) if needs_generic(op)) {
        let unqualified: Vec<_> = all.iter().filter_map(|it| twin(it, unqualify, false)).collect();
        all.extend(unqualified);
    }
    all
}

/// Returns a declaration in two parts: the attribute and the result, then the name and parameters.
fn declaration(member: &Member) -> (String, String) {
    let attributes =
        [(Traits::CONST, "CONST"), (Traits::PURE, "PURE"), (Traits::CONVERGENT, "CONVERGENT")];
    let attribute = attributes.iter().find(|row| member.row.traits.contains(row.0));
    let is_atomic = matches!(member.row.operation, Operation::Atomic(..));
    let params = member.params.iter().map(|ty| c_type(ty, is_atomic));
    let params: Vec<_> = params.chain(member.variadic.then(|| "...".to_owned())).collect();
    let params = if params.is_empty() { "void".to_owned() } else { params.join(", ") };
    (
        format!(
            "__SPIRV_{} {}",
            attribute.map_or("CALL", |row| row.1),
            c_type(&member.result, false)
        ),
        format!("{}({params})", member.name),
    )
}

fn c_type(ty: &Spelling, is_volatile: bool) -> String {
    let name = match ty.element {
        Element::Image => format!("__{}", ty.name),
        Element::Void | Element::Handle(_) | Element::Sampled => ty.name.clone(),
        _ if ty.name == "bool" => ty.name.clone(),
        _ => format!("__spirv_{}", ty.name),
    };
    let Some(space) = ty.space else { return name };
    let qualifiers = [
        if ty.is_const { "const " } else { "" },
        if is_volatile { "volatile " } else { "" },
        if space.is_empty() { "" } else { &format!("__SPIRV_IN_{} ", space.to_uppercase()) },
    ];
    format!("{}{name} *", qualifiers.concat())
}

/// Returns the macro that says whether the dialect has a scalar type, if some dialect lacks it.
fn condition_of(scalar: Scalar) -> Option<&'static str> {
    match (scalar.kind, scalar.bits) {
        (Kind::Float, 16) => Some("HALF"),
        (Kind::Float, 64) => Some("DOUBLE"),
        _ => None,
    }
}

fn conditions(member: &Member) -> Conditions {
    let mut all = Conditions::new();
    let image = member.binding.image;
    for ty in member.params.iter().chain([&member.result]) {
        // OpenCL C can always point to `half`.
        all.extend(
            ty.scalar
                .and_then(condition_of)
                .filter(|&it| it != "HALF" || ty.space.is_none() || ty.name != "half"),
        );
        let is_image = matches!(ty.element, Element::Image | Element::Sampled);
        let is_written = ty.element == Element::Image && !ty.name.contains("read_only");
        let rules = [
            (ty.space == Some("generic"), "GENERIC"),
            (ty.space == Some(""), "CXX"),
            (member.variadic, "CXX"),
            (ty.element == Element::Handle(Handle::Event), "OPENCL"),
            (matches!(ty.element, Element::Handle(Handle::DeviceEvent | Handle::Queue)), "ENQUEUE"),
            (ty.element == Element::Handle(Handle::ReserveId), "PIPES"),
            (is_image, "IMAGES"),
            (is_image && image.multisampled, "MSAA"),
            (is_image && image.depth, "DEPTH"),
            (ty.name.starts_with("read_write"), "READ_WRITE"),
            (is_written && image.dim == Dim::Dim3D, "WRITE_3D"),
        ];
        all.extend(rules.into_iter().filter(|rule| rule.0).map(|rule| rule.1));
    }
    all
}
