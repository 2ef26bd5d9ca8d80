//! What names and metadata say about the handles that a function takes and returns.

use llspv_ir::{AttributeList, AttributeSet, Func, MdKind, Module, PointeeRole, Type, TypeData};
use llspv_llvm::handle_type;
use smallvec::SmallVec;

use super::spelling;
use crate::source::mangling::{Base, Demangled, SourceType, demangle};

/// What a parameter or a result is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Claim {
    /// A handle of this type, which may be partial.
    Handle(Type),
    /// The address of one.
    AddressOf(Type),
    /// No handle.
    Data,
}

/// The claims about one function, each with its place: [`RESULT`], or a parameter's index plus one.
#[derive(Clone, Default)]
pub(super) struct Evidence {
    pub claims: SmallVec<[(usize, Claim); 4]>,
    /// Whether each call may pass other handles, as builtins of `void*` or of any access allow.
    pub is_generic: bool,
    /// Whether the result is the first argument paired with a sampler.
    pub samples_image: bool,
}

pub(super) const RESULT: usize = 0;

/// The handles that the names of builtins imply: a letter for the result, then one for each
/// parameter. See [`letter_claim`]. A name that ends in `*` is a prefix.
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

/// Whether some function's handles are not of a handle's type, or have a pointer's attributes.
pub(super) fn is_any_misspelled(module: &mut Module) -> bool {
    module.functions.keys().any(|func| {
        let mut has_stand_in = false;
        for (place, ty) in module.types.parts(module.functions[func].signature).enumerate() {
            if spelling::is_handle(&module.types, ty) && has_attributes(module, func, place) {
                return true;
            }
            has_stand_in |= is_open(module, place, ty);
        }
        let is_handle = |claim: &(usize, Claim)| matches!(claim.1, Claim::Handle(_));
        has_stand_in && of_function(module, func).claims.iter().any(is_handle)
    })
}

/// Whether evidence could change the type of a parameter or a result.
fn is_open(module: &Module, place: usize, ty: Type) -> bool {
    match module.types[ty] {
        TypeData::Pointer(_) => true,
        TypeData::Int(32) => place != RESULT,
        TypeData::Target(_) => spelling::is_partial(module, ty),
        _ => false,
    }
}

/// The places from `first` on that evidence could change, each with how far on it is.
fn open_places(module: &Module, func: Func, first: usize) -> SmallVec<[(usize, usize); 16]> {
    let types = module.types.parts(module.functions[func].signature).enumerate().skip(first);
    let open = types.filter(|&(place, ty)| is_open(module, place, ty));
    open.map(|(place, _)| (place, place - first)).collect()
}

fn has_attributes(module: &Module, func: Func, place: usize) -> bool {
    let sets = &module.attributes[module.functions[func].attributes];
    let set = sets.get(AttributeList::RESULT + place);
    set.is_some_and(|&set| set != AttributeSet::EMPTY)
}

fn type_at(module: &Module, func: Func, place: usize) -> Type {
    let (result, params) = module.signature(func);
    place.checked_sub(1).map_or(result, |index| params[index])
}

pub(super) fn of_function(module: &mut Module, func: Func) -> Evidence {
    let mut evidence = Evidence::default();
    let function = &module.functions[func];
    let (is_declared, symbol) = (function.body.is_none(), module.function_name(func));
    let spells = |word: &[u8; 4]| symbol.array_windows().any(|window| window == word);
    // Sparing most names the demangler keeps this cheap for the modules that need nothing.
    // The last two words are for `create_user_event` and `get_default_queue`, which take nothing.
    let is_telling = if symbol.starts_with(b"_Z") {
        spells(b"ocl_") || spells(b"irv_") || spells(b"_use") || spells(b"_que")
    } else {
        is_declared && symbol.starts_with(b"__")
    };
    if is_telling {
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
    evidence.claims.retain(|&mut (place, claim)| can_hold(module, func, place, claim));
    evidence
}

fn can_hold(module: &Module, func: Func, place: usize, claim: Claim) -> bool {
    let attributes = module.functions[func].attributes;
    let param = place.checked_sub(1).map(|index| module.attributes.of_param(attributes, index));
    match (&module.types[type_at(module, func, place)], claim) {
        (TypeData::Pointer(_), _) => param.is_none_or(|param| param.pointee.is_none()),
        (TypeData::Target(_), Claim::Handle(_)) => true,
        (TypeData::Int(32), Claim::Handle(ty)) => spelling::kind(module, ty) == Some(b"Sampler"),
        _ => false,
    }
}

impl Evidence {
    fn add_builtin(&mut self, module: &mut Module, func: Func, name: &[u8]) {
        self.samples_image = name == b"__spirv_SampledImage";
        let letters = builtin_handles(name).as_bytes();
        for (place, _) in open_places(module, func, RESULT) {
            let Some(&letter) = letters.get(place) else { break };
            self.claims.extend(letter_claim(module, letter).map(|claim| (place, claim)));
        }
    }

    fn add_mangled(&mut self, module: &mut Module, func: Func, demangled: &Demangled) {
        let Some(params) = &demangled.params else { return };
        // The IR has `sret` and `this` ahead of what the name lists.
        let first = module.attributes.of_param(module.functions[func].attributes, 0);
        let has_sret = first.pointee_as(PointeeRole::StructRet).is_some();
        let most_hidden = usize::from(has_sret) + usize::from(demangled.scoped);
        let hidden = module.signature(func).1.len().checked_sub(params.len());
        let Some(hidden) = hidden.filter(|&hidden| hidden <= most_hidden) else { return };
        for (place, index) in open_places(module, func, 1 + hidden) {
            self.claims.extend(mangled_claim(module, params[index]).map(|it| (place, it)));
        }
    }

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
        for (place, index) in open_places(module, func, 1) {
            let text = |list: Option<_>| list.and_then(|list| module.md_string(list, index));
            let may_be_pipe = type_at(module, func, place) != Type::I32;
            let ty = match text(Some(types)).unwrap_or_default() {
                _ if may_be_pipe && text(qualifiers).is_some_and(|it| it.ends_with(b"pipe")) => {
                    "pipe_t".into()
                }
                [.., b'*'] => {
                    self.claims.push((place, Claim::Data));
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
            self.claims.extend(handle.map(|ty| (place, Claim::Handle(ty))));
        }
    }
}

/// `ocl_event` is a handle, and so are both `__spirv_Event` and a pointer to it.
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

/// `Sampler`, `Image__void_1_0_0_0_0_0_0` or `SampledImage__image1d_ro`.
fn spirv_struct(name: &str) -> Option<String> {
    let (kind, operands) = name.split_once("__").unwrap_or((name, ""));
    let kinds = "Image SampledImage Sampler Event DeviceEvent Queue ReserveId Pipe";
    kinds.split(' ').any(|known| known == kind).then(|| match operands {
        "" => format!("spirv.{kind}"),
        _ if operands.starts_with("image") => format!("spirv.{kind}.{operands}_t"),
        _ => format!("spirv.{kind}._{operands}"),
    })
}
