//! Collects what a function's name and metadata say about the handles that it takes and returns.
//!
//! These claims are the starting points of inference. There are three sources: the parameter types
//! in a mangled name (`ocl_image2d_ro`), a table of builtins whose names imply handles
//! (`__read_pipe_2`), and a kernel's `kernel_arg_*` metadata.
//!
//! A "part" is an index into a function's signature: 0 for the result, then 1 for the first
//! parameter, and so on.

use llspv_ir::{AttributeList, AttributeSet, Func, MdKind, Module, PointeeRole, Type, TypeData};
use llspv_llvm::handle_type;
use smallvec::SmallVec;

use super::spelling;
use crate::source::mangling::{Base, Demangled, SourceType, demangle};

/// What a piece of evidence says that a parameter or a result is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Claim {
    /// It is a handle of this type, which may be partial.
    Handle(Type),
    /// It is the address of a handle of this type.
    AddressOf(Type),
    /// It is not a handle.
    Data,
}

/// Everything that is claimed about one function.
#[derive(Clone, Default)]
pub(super) struct Evidence {
    /// Each claim, with the part of the signature that it is about.
    pub claims: SmallVec<[(usize, Claim); 4]>,
    /// Whether the function is a declaration that different calls may pass different handle types
    /// to, as builtins that take `void*` or an image of any access allow. Its claims then apply to
    /// each call separately.
    pub is_generic: bool,
    /// Whether the function is `__spirv_SampledImage`, whose result type follows from the image
    /// that is its first argument.
    pub samples_image: bool,
}

/// The part of a signature that is its result.
pub(super) const RESULT: usize = 0;

/// Returns the handles that a builtin's name implies, as one letter for each part of the signature
/// (see [`letter_claim`]). The string is empty for any other name.
///
/// Each table has rows of the form `name:letters`. A name that ends in `*` is a prefix, and the
/// first row that matches wins.
fn builtin_handles(name: &[u8]) -> &'static str {
    const OPENCL: &str = "async_work_group_*:E create_user_event:D get_default_queue:Q";
    const CLANG: &str = "translate_sampler_initializer:S \
        read_pipe_2*:.r read_pipe_4*:.rI write_pipe_2*:.w write_pipe_4*:.wI \
        reserve_read_pipe:Ir reserve_write_pipe:Iw commit_read_pipe:.rI commit_write_pipe:.wI \
        get_pipe_num_packets_ro:.r get_pipe_max_packets_ro:.r \
        get_pipe_num_packets_wo:.w get_pipe_max_packets_wo:.w get_pipe_*:.p \
        enqueue_kernel_basic_events:.Q...dd enqueue_kernel_events_varargs:.Q...dd \
        enqueue_kernel_*:.Q";
    const SPIRV: &str = "SampledImage:miS ImageSample*:.m Image*:.i ConstantSampler:S \
        GroupAsyncCopy:E.....E GroupWaitEvents:...e CreateUserEvent:D GetDefaultQueue:Q \
        ReservedReadPipe:.rI ReservedWritePipe:.wI ReadPipe*:.r WritePipe*:.w \
        ReserveReadPipePackets:Ir ReserveWritePipePackets:Iw CommitReadPipe:.rI \
        CommitWritePipe:.wI GroupReserveReadPipePackets:I.r GroupReserveWritePipePackets:I.w \
        GroupCommitReadPipe:..rI GroupCommitWritePipe:..wI";
    let prefixes = [
        ("__spirv_", SPIRV),
        ("__work_group_", CLANG),
        ("__sub_group_", CLANG),
        ("__", CLANG),
        ("", OPENCL),
    ];
    let table = prefixes.iter().find_map(|row| Some((name.strip_prefix(row.0.as_bytes())?, row.1)));
    let Some((name, table)) = table else { return "" };
    let names_it = |pattern: &str| match pattern.strip_suffix('*') {
        Some(prefix) => name.starts_with(prefix.as_bytes()),
        None => name == pattern.as_bytes(),
    };
    let rows = table.split(' ').filter(|row| row.as_bytes().first() == name.first());
    rows.filter_map(|row| row.split_once(':')).find(|row| names_it(row.0)).map_or("", |row| row.1)
}

/// Returns the claim that a letter of [`builtin_handles`] stands for, or `None` for `.`.
fn letter_claim(module: &mut Module, letter: u8) -> Option<Claim> {
    let (name, numbers): (_, &[u32]) = match letter {
        b'E' | b'e' => ("spirv.Event", &[]),
        b'D' | b'd' => ("spirv.DeviceEvent", &[]),
        b'Q' => ("spirv.Queue", &[]),
        b'S' => ("spirv.Sampler", &[]),
        b'I' => ("spirv.ReserveId", &[]),
        b'r' => ("spirv.Pipe", &[0]),
        b'w' => ("spirv.Pipe", &[1]),
        b'p' => ("spirv.Pipe", &[]),
        b'i' => ("spirv.Image", &[]),
        b'm' => ("spirv.SampledImage", &[]),
        _ => return None,
    };
    let ty = spelling::named(module, name, numbers);
    Some(if matches!(letter, b'e' | b'd') { Claim::AddressOf(ty) } else { Claim::Handle(ty) })
}

/// Returns whether some signature needs retyping: it has a handle without a complete handle type,
/// or a handle that still has the attributes of a pointer.
pub(super) fn has_untyped_handles(module: &mut Module) -> bool {
    module.functions.keys().any(|func| {
        let mut has_open_part = false;
        for (part, ty) in module.types.parts(module.functions[func].signature).enumerate() {
            if spelling::is_handle(&module.types, ty) && has_attributes(module, func, part) {
                return true;
            }
            has_open_part |= is_open(module, part, ty);
        }
        let is_handle = |claim: &(usize, Claim)| matches!(claim.1, Claim::Handle(_));
        has_open_part && of_function(module, func).claims.iter().any(is_handle)
    })
}

/// Returns whether evidence could change the type of a parameter or a result. An `i32` parameter
/// counts because it may be a sampler.
fn is_open(module: &Module, part: usize, ty: Type) -> bool {
    match module.types[ty] {
        TypeData::Pointer(_) => true,
        TypeData::Int(32) => part != RESULT,
        TypeData::Target(_) => spelling::is_partial(module, ty),
        _ => false,
    }
}

/// Returns the parts from `first` on that evidence could change, each with its distance from
/// `first`.
fn open_parts(module: &Module, func: Func, first: usize) -> SmallVec<[(usize, usize); 16]> {
    let types = module.types.parts(module.functions[func].signature).enumerate().skip(first);
    let open = types.filter(|&(part, ty)| is_open(module, part, ty));
    open.map(|(part, _)| (part, part - first)).collect()
}

fn has_attributes(module: &Module, func: Func, part: usize) -> bool {
    let sets = &module.attributes[module.functions[func].attributes];
    let set = sets.get(AttributeList::RESULT + part);
    set.is_some_and(|&set| set != AttributeSet::EMPTY)
}

fn type_at(module: &Module, func: Func, part: usize) -> Type {
    let (result, params) = module.signature(func);
    part.checked_sub(1).map_or(result, |index| params[index])
}

/// Collects the claims about a function, without those that its IR types rule out.
pub(super) fn of_function(module: &mut Module, func: Func) -> Evidence {
    let mut evidence = Evidence::default();
    let function = &module.functions[func];
    let (is_declared, symbol) = (function.body.is_none(), module.function_name(func));
    let spells = |word: &[u8; 4]| symbol.array_windows().any(|window| window == word);
    // Searching for a few substrings spares most names the demangler, which keeps this cheap for
    // modules that need no inference. `_use` and `_que` match `create_user_event` and
    // `get_default_queue`, which have no parameter to show that they involve handles.
    let may_name_handles = if symbol.starts_with(b"_Z") {
        spells(b"ocl_") || spells(b"irv_") || spells(b"_use") || spells(b"_que")
    } else {
        is_declared && symbol.starts_with(b"__")
    };
    if may_name_handles {
        let symbol = symbol.to_vec();
        let demangled = demangle(&symbol);
        if let Some(demangled) = &demangled {
            evidence.add_mangled(module, func, demangled);
        }
        if is_declared {
            evidence.add_builtin(
                module,
                func,
                demangled.map_or(&symbol, |demangled| demangled.name),
            );
            evidence.is_generic = !evidence.claims.is_empty();
        }
    }
    evidence.add_metadata(module, func);
    evidence.claims.retain(|&mut (part, claim)| can_hold(module, func, part, claim));
    evidence
}

/// Returns whether a part's IR type and attributes allow a claim to be true. A pointer with
/// `byval`, `sret` or the like is always a real pointer.
fn can_hold(module: &Module, func: Func, part: usize, claim: Claim) -> bool {
    let attributes = module.functions[func].attributes;
    let param = part.checked_sub(1).map(|index| module.attributes.of_param(attributes, index));
    match (&module.types[type_at(module, func, part)], claim) {
        (TypeData::Pointer(_), _) => param.is_none_or(|param| param.pointee.is_none()),
        (TypeData::Target(_), Claim::Handle(_)) => true,
        (TypeData::Int(32), Claim::Handle(ty)) => spelling::kind(module, ty) == Some(b"Sampler"),
        _ => false,
    }
}

impl Evidence {
    /// Adds the claims that the table of builtins has for `name`.
    fn add_builtin(&mut self, module: &mut Module, func: Func, name: &[u8]) {
        self.samples_image = name == b"__spirv_SampledImage";
        let letters = builtin_handles(name).as_bytes();
        for (part, _) in open_parts(module, func, RESULT) {
            let Some(&letter) = letters.get(part) else { break };
            self.claims.extend(letter_claim(module, letter).map(|claim| (part, claim)));
        }
    }

    /// Adds the claims of the parameter types in a mangled name.
    fn add_mangled(&mut self, module: &mut Module, func: Func, demangled: &Demangled) {
        let Some(params) = &demangled.params else { return };
        // The IR may have `sret` and `this` parameters ahead of those that the name lists.
        let first = module.attributes.of_param(module.functions[func].attributes, 0);
        let has_sret = first.pointee_as(PointeeRole::StructRet).is_some();
        let most_hidden = usize::from(has_sret) + usize::from(demangled.scoped);
        let hidden = module.signature(func).1.len().checked_sub(params.len());
        let Some(hidden) = hidden.filter(|&hidden| hidden <= most_hidden) else { return };
        for (part, index) in open_parts(module, func, 1 + hidden) {
            self.claims.extend(mangled_claim(module, params[index]).map(|it| (part, it)));
        }
    }

    /// Adds the claims of a kernel's `kernel_arg_*` metadata.
    fn add_metadata(&mut self, module: &mut Module, func: Func) {
        let attachments = &module.functions[func].attachments;
        let [types, base_types, qualifiers, accesses] = [
            MdKind::KernelArgType,
            MdKind::KernelArgBaseType,
            MdKind::KernelArgTypeQual,
            MdKind::KernelArgAccessQual,
        ]
        .map(|kind| attachments.get(kind));
        let Some(types) = base_types.or(types) else { return };
        for (part, index) in open_parts(module, func, 1) {
            let text = |list: Option<_>| list.and_then(|list| module.md_string(list, index));
            let may_be_pipe = type_at(module, func, part) != Type::I32;
            let ty = match text(Some(types)).unwrap_or_default() {
                _ if may_be_pipe && text(qualifiers).is_some_and(|it| it.ends_with(b"pipe")) => {
                    "pipe_t".into()
                }
                [.., b'*'] => {
                    self.claims.push((part, Claim::Data));
                    continue;
                }
                name @ [.., b'_', b't'] => String::from_utf8_lossy(name).into_owned(),
                _ => continue,
            };
            let access = match text(accesses) {
                Some(b"read_only") => Some(0),
                Some(b"write_only") => Some(1),
                Some(b"read_write") => Some(2),
                _ => None,
            };
            let handle = handle_type(module, &format!("opencl.{ty}")).and_then(|ty| {
                access.map_or(Some(ty), |access| spelling::with_access(module, ty, access))
            });
            self.claims.extend(handle.map(|ty| (part, Claim::Handle(ty))));
        }
    }
}

/// Returns what a mangled parameter type claims, or `None` if it names no handle.
///
/// `ocl_event` is a handle, and a pointer to it is the address of one. The `__spirv_*` types are
/// used both by value and through a pointer, so both `__spirv_Event` and `__spirv_Event*` are
/// handles.
fn mangled_claim(module: &mut Module, param: SourceType) -> Option<Claim> {
    let Base::Named(name) = param.base else { return None };
    let name = str::from_utf8(name).ok()?;
    let pointees = std::iter::successors(param.pointee(), |pointee| pointee.0.pointee()).count();
    let (struct_name, addresses) = match name.strip_prefix("ocl_") {
        Some(name) => (opencl_struct(name), pointees),
        None => (spirv_struct(name.strip_prefix("__spirv_")?)?, pointees.saturating_sub(1)),
    };
    let ty = handle_type(module, &struct_name)?;
    [Claim::Handle(ty), Claim::AddressOf(ty)].get(addresses).copied()
}

/// Turns the name of an `ocl_*` type into that of its opaque struct, such as `opencl.clk_event_t`.
/// Mangled names run some words together: `clkevent`, and in SPIR 1.2 `image2darraydepth`.
fn opencl_struct(name: &str) -> String {
    let mut name = name.replace("clkevent", "clk_event").replace("reserveid", "reserve_id");
    if name.starts_with("image") && !name.contains('_') {
        for word in ["array", "buffer", "depth", "msaa"] {
            name = name.replace(word, &format!("_{word}"));
        }
    }
    format!("opencl.{name}_t")
}

/// Turns the name of a `__spirv_*` type into that of its opaque struct, or returns `None` if it is
/// not a handle. The name is like `Sampler`, `Image__void_1_0_0_0_0_0_0` or
/// `SampledImage__image1d_ro`.
fn spirv_struct(name: &str) -> Option<String> {
    let (kind, operands) = name.split_once("__").unwrap_or((name, ""));
    let kinds = "Image SampledImage Sampler Event DeviceEvent Queue ReserveId Pipe";
    kinds.split(' ').any(|known| known == kind).then(|| match operands {
        "" => format!("spirv.{kind}"),
        _ if operands.starts_with("image") => format!("spirv.{kind}.{operands}_t"),
        _ => format!("spirv.{kind}._{operands}"),
    })
}
