//! Turns annotations into decorations.
//!
//! DPC++ spells some requests, such as the cache level of a prefetch, as the text of an
//! `llvm.ptr.annotation`. Each pair of braces has the number of a decoration and its operands:
//!
//! ```text
//! %q = call ptr @llvm.ptr.annotation(ptr %p, ptr @text, …)      ; @text is {6442:"1,1"}
//!   =>
//! %q = getelementptr i8, ptr %p, i32 0, !spirv.Decorations !{!{i32 6442, i32 1, i32 1}}
//! ```
//!
//! A request that has a name in place of a number is for Intel's FPGAs, and gets a warning. Any
//! other text is the user's own, from `__attribute__((annotate(…)))`. That is a hint, and becomes
//! `UserSemantic` if the target has it.
//!
//! A cast of a pointer that has decorations hands them to such a `getelementptr` too, because later
//! passes remove casts.

use llspv_ir::{
    Attachments, Body, Builder, CastOp, Constant, ConstantKind, Fault, Flags, Func, Global, Inst,
    Intrinsic, Md, MdKind, Module, Op, Origin, Result, Rewrite, Site, Type, Value, Visit, limits,
};
use llspv_passes::Context;
use llspv_spirv::{Decoration, Enumerant, Kind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::decorate;

/// A longer text is no request, and is too long to copy for each value that it annotates.
const LONGEST_TEXT: usize = 1024;

pub(super) fn read(module: &mut Module, cx: &mut Context) -> Result<()> {
    let mut texts = Texts {
        keeps_plain: cx.legality.annotations,
        lists: FxHashMap::default(),
        warnings: &mut cx.warnings,
    };
    annotate_symbols(module, &mut texts);
    let is_annotation = |&func: &Func| {
        let name = module.function_name(func);
        (name.starts_with(b"llvm.ptr.") || name.starts_with(b"llvm.var."))
            && matches!(
                module.intrinsic(func),
                Some(Intrinsic::PtrAnnotation | Intrinsic::VarAnnotation)
            )
    };
    let intrinsics: FxHashSet<Func> = module.functions.keys().filter(is_annotation).collect();
    let has_work = |&(func, body): &(Func, &Body)| {
        has_decorated_cast(module, func, body)
            || !intrinsics.is_empty() && module.callees(body).any(|it| intrinsics.contains(&it))
    };
    let functions: Vec<Func> = module.bodies().filter(has_work).map(|(func, _)| func).collect();
    for func in functions {
        let mut pass =
            Annotate { func, intrinsics: &intrinsics, texts: &mut texts, decorations: Vec::new() };
        cx.rewriter.rewrite(module, func, &mut pass)?;
        decorate::attach(module, func, pass.decorations);
    }
    Ok(())
}

fn has_decorated_cast(module: &Module, func: Func, body: &Body) -> bool {
    module.functions[func].notes.attachments.iter().any(|entry| entry.1 == MdKind::Decorations)
        && body.insts.keys().any(|inst| is_decorated_cast(module, func, body, inst))
}

fn is_decorated_cast(module: &Module, func: Func, body: &Body, inst: Inst) -> bool {
    matches!(body[inst].op, Op::Cast { op: CastOp::AddrSpaceCast, .. })
        && module.types.lanes(body[inst].ty).is_none()
        && module.functions[func].notes.attachment(body.origin(inst), MdKind::Decorations).is_some()
}

/// Applies `llvm.global.annotations`, each row of which starts with a symbol and its text.
fn annotate_symbols(module: &mut Module, texts: &mut Texts) {
    let Some(name) = module.symbols.find(b"llvm.global.annotations") else { return };
    let table = module.globals.values().find(|global| global.name == name);
    for row in table.and_then(|table| table.initializer).map_or(vec![], |it| members(module, it)) {
        let [symbol, text, ..] = members(module, row)[..] else { continue };
        let site = match module.constants[stripped(module, symbol)].kind {
            ConstantKind::Global(global) => Site::Global(global),
            ConstantKind::Function(func) => Site::Function(func),
            _ => continue,
        };
        let Some(list) = texts.decorations(module, text, site) else { continue };
        let old = attachments_of(module, site).get(MdKind::Decorations);
        let list = old.map_or(list, |old| decorate::join(module, [old, list]));
        attachments_of(module, site).set(MdKind::Decorations, list);
    }
}

fn attachments_of(module: &mut Module, symbol: Site) -> &mut Attachments {
    match symbol {
        Site::Global(global) => &mut module.globals[global].attachments,
        Site::Function(func) => &mut module.functions[func].attachments,
        _ => unreachable!("only those are annotated"),
    }
}

fn members(module: &Module, aggregate: Constant) -> Vec<Constant> {
    match &module.constants[aggregate].kind {
        ConstantKind::Aggregate(members) => members.to_vec(),
        _ => Vec::new(),
    }
}

/// Returns an address without the casts and the offsets of zero around it.
fn stripped(module: &Module, mut address: Constant) -> Constant {
    for _ in 0..limits::CONSTANT_DEPTH {
        let ConstantKind::Expr(expr) = &module.constants[address].kind else { break };
        let is_zero = |&index: &Value| module.constants.is_zero_value(index);
        let inner = match expr.op {
            Op::Cast { op: CastOp::AddrSpaceCast | CastOp::BitCast, value, .. } => value,
            Op::Gep { base, .. } if expr.pool.iter().all(is_zero) => base,
            _ => break,
        };
        address = inner.constant().expect("the operands of an expression are constants");
    }
    address
}

/// Reads the texts of annotations, each only once.
struct Texts<'a> {
    /// Whether a text that is no request becomes a decoration.
    keeps_plain: bool,
    lists: FxHashMap<Global, Option<Md>>,
    warnings: &'a mut Vec<Fault>,
}

impl Texts<'_> {
    /// Returns the list of decorations that the string at `address` stands for, if there are any.
    fn decorations(&mut self, module: &mut Module, address: Constant, site: Site) -> Option<Md> {
        let global = module.constants.global(stripped(module, address))?;
        if let Some(&known) = self.lists.get(&global) {
            return known;
        }
        let nodes = text_of(module, global).map_or(vec![], |text| self.parse(module, &text, site));
        let list = (!nodes.is_empty()).then(|| decorate::tuple(module, nodes));
        self.lists.insert(global, list);
        list
    }

    fn parse(&mut self, module: &mut Module, text: &str, site: Site) -> Vec<Md> {
        let requests = text.strip_prefix('{').and_then(|text| text.strip_suffix('}'));
        let is_request =
            |text: &&str| text.starts_with(|first: char| first.is_ascii_alphanumeric());
        let Some(requests) = requests.filter(is_request) else {
            let plain = self.keeps_plain.then(|| decorate::string(module, text.as_bytes()));
            let decoration = |text| decorate::decoration(module, Decoration::UserSemantic, [text]);
            return plain.map(decoration).into_iter().collect();
        };
        let mut nodes = Vec::new();
        for request in requests.split("}{") {
            match parse_request(module, request) {
                Some(node) => nodes.push(node),
                None => {
                    let request = request.escape_debug();
                    let message = format!("the annotation `{{{request}}}` is left out");
                    self.warnings.push(Fault::unsupported(message).at(site));
                }
            }
        }
        nodes
    }
}

fn text_of(module: &Module, global: Global) -> Option<String> {
    let bytes = module.constants.leading_numbers(module.globals[global].initializer?)?;
    let bytes = bytes.map_while(|bits| u8::try_from(bits).ok());
    let text: Vec<u8> = bytes.take_while(|&byte| byte != 0).take(LONGEST_TEXT + 1).collect();
    String::from_utf8(text).ok().filter(|text| text.len() <= LONGEST_TEXT)
}

/// Parses a request such as `6442:"1,1"` into the node of its decoration.
fn parse_request(module: &mut Module, request: &str) -> Option<Md> {
    let (number, operands) = request.split_once(':').unwrap_or((request, ""));
    let what = Decoration(number.parse().ok()?);
    let operands = operands.split(',').map(|text| text.trim_matches('"'));
    let operands: Vec<&str> = operands.filter(|text| !text.is_empty()).collect();
    if !Enumerant::from(what).is_known() || operands.len() != what.operands().len() {
        return None;
    }
    let node = |(text, info): (&&str, &llspv_spirv::OperandInfo)| match info.kind {
        Kind::LiteralString => Some(decorate::string(module, text.as_bytes())),
        _ => Some(decorate::number(module, Type::I32, text.parse::<i64>().ok()? as u32)),
    };
    let nodes: Vec<Md> = operands.iter().zip(what.operands()).map(node).collect::<Option<_>>()?;
    Some(decorate::decoration(module, what, nodes))
}

struct Annotate<'a, 'w> {
    func: Func,
    intrinsics: &'a FxHashSet<Func>,
    texts: &'a mut Texts<'w>,
    decorations: Vec<(Inst, Md)>,
}

impl Rewrite for Annotate<'_, '_> {
    fn instruction(&mut self, b: &mut Builder, visit: Visit) -> Result<Option<Value>> {
        if is_decorated_cast(b.module, self.func, visit.old, visit.inst) {
            let cast = b.push(visit.op, visit.ty);
            return Ok(Some(copy_of(b, cast)));
        }
        let Op::Call { callee, args, .. } = visit.op else { return Ok(None) };
        let callee = b.module.constants.function(callee);
        let (&[pointer, text, ..], true) =
            (&b.body[args], callee.is_some_and(|it| self.intrinsics.contains(&it)))
        else {
            return Ok(None);
        };
        let (inst, is_variable) = (visit.old.origin(visit.inst).inst(), visit.ty == Type::VOID);
        let site = Site::Inst(self.func, inst);
        let list = text.constant().and_then(|text| self.texts.decorations(b.module, text, site));
        let Some(list) = list else { return Ok(None) };
        if is_variable {
            self.decorations.extend(variable_of(b, pointer).map(|origin| (origin.inst(), list)));
            return Ok(None);
        }
        if b.type_of(pointer) != visit.ty {
            return Ok(None);
        }
        self.decorations.push((inst, list));
        Ok(Some(copy_of(b, pointer)))
    }
}

/// Returns a new instruction whose value is `pointer`.
fn copy_of(b: &mut Builder, pointer: Value) -> Value {
    let zero = b.zero(Type::I32);
    b.gep(Flags::empty(), Type::I8, pointer, &[zero])
}

/// Returns the `alloca` that a pointer is, or is a cast of.
fn variable_of(b: &Builder, mut pointer: Value) -> Option<Origin> {
    for _ in 0..limits::CONSTANT_DEPTH {
        match b.definition(pointer)? {
            Op::Alloca { .. } => return Some(b.body.origin(pointer.inst()?)),
            Op::Cast { op: CastOp::AddrSpaceCast | CastOp::BitCast, value, .. } => pointer = value,
            _ => break,
        }
    }
    None
}
