//! Lists and numbers what a module uses, in the order of first use.
//!
//! The IR's tables may hold unused entries, in an order that depends on the reader. An inventory
//! depends on neither, so bitcode takes its numbers from it, and only what it lists is checked.
//!
//! Every constant is numbered once for the whole module. LLVM's own writer repeats a constant in
//! each function that uses it, which takes another walk over each body.

mod debug;

use std::ops::Index;

use llspv_ir::debug::Di;
use llspv_ir::{
    Alias, AttributeList, Body, CallSite, Constant, ConstantKind, EntityRef, EntitySet, Func,
    Function, Md, MdKind, MdNode, Module, Op, SecondaryMap, Symbol, Type, Value,
};
use rustc_hash::FxHashMap;

/// Distinct entities in the order of their first use.
pub(super) struct Order<K: EntityRef> {
    pub items: Vec<K>,
    /// The position of each item plus one, and zero for any other entity.
    positions: SecondaryMap<K, u32>,
}

impl<K: EntityRef> Default for Order<K> {
    fn default() -> Self {
        Self { items: Vec::new(), positions: SecondaryMap::new() }
    }
}

impl<K: EntityRef> Order<K> {
    #[inline]
    pub fn contains(&self, key: K) -> bool {
        self.positions[key] != 0
    }

    fn insert(&mut self, key: K) {
        if !self.contains(key) {
            self.items.push(key);
            self.positions[key] = self.items.len() as u32;
        }
    }

    /// Returns the position of an item, counted from 0.
    #[inline]
    pub fn number(&self, key: K) -> u64 {
        u64::from(self.positions[key]) - 1
    }

    /// Returns the position of an item, counted from 1, and 0 for any other entity.
    #[inline]
    pub fn number_or_zero(&self, key: K) -> u64 {
        self.positions[key].into()
    }
}

/// What a module uses. Types, constants and tuples come after their parts, cycles apart.
///
/// Values are numbered in this order: variables, functions, aliases, `constants`, `assembly`.
/// Metadata is numbered in this order: `strings`, `wrapped`, `tuples`, `debug`.
#[derive(Default)]
pub(super) struct Inventory {
    pub types: Order<Type>,
    /// The constants other than addresses and metadata.
    pub constants: Vec<Constant>,
    /// The addresses of the variables and functions that are used, other than by being called.
    pub addresses: Vec<Constant>,
    /// Each piece of inline assembly that is called, with the signature of the call.
    pub assembly: Vec<(Constant, Type)>,
    /// The attribute lists other than the empty one.
    pub lists: Order<AttributeList>,
    pub sections: Order<Symbol>,
    pub bundle_tags: Order<Symbol>,
    pub kinds: Vec<MdKind>,
    pub strings: Order<Symbol>,
    /// The constants that are metadata nodes.
    pub wrapped: Order<Constant>,
    pub tuples: Order<Md>,
    /// The nodes of debug information, other than its strings and constants.
    pub debug: Order<Di>,
    /// The node that stands for all expressions with the same operations.
    expressions: FxHashMap<Box<[u64]>, Di>,
    /// The callee for each [role](llspv_ir::debug::Role) of a record.
    pub debug_intrinsics: [Option<Func>; 3],
    /// The tuple that stands for every `!{}`, and for every node that was skipped. The readers
    /// differ in how many of those they make.
    empty: Option<Md>,
    /// The number of each constant as an operand, or [`UNUSED`].
    values: Vec<u32>,
    assembly_positions: FxHashMap<(Constant, Type), u32>,
    first_function: u32,
    first_alias: u32,
    first_constant: u32,
}

const UNUSED: u32 = u32::MAX;

impl Index<Constant> for Inventory {
    type Output = u32;

    /// Returns the number of a constant that is an operand, other than the callee of a call.
    #[inline]
    fn index(&self, constant: Constant) -> &u32 {
        &self.values[constant.index()]
    }
}

impl Inventory {
    pub fn of(module: &Module) -> Self {
        let first_function = module.globals.len() as u32;
        let first_alias = first_function + module.functions.len() as u32;
        let inventory = Self {
            values: vec![UNUSED; module.constants.keys().len()],
            first_function,
            first_alias,
            first_constant: first_alias + module.aliases.len() as u32,
            ..Self::default()
        };
        let mut walk = Walk {
            module,
            inventory,
            sites: EntitySet::new(),
            entered: EntitySet::new(),
            entered_debug: EntitySet::new(),
            arguments: Vec::new(),
            constants: Vec::new(),
            nodes: Vec::new(),
        };
        walk.module();
        walk.inventory
    }

    pub fn function(&self, func: Func) -> u32 {
        self.first_function + func.as_u32()
    }

    fn alias(&self, alias: Alias) -> u32 {
        self.first_alias + alias.as_u32()
    }

    /// Returns the number of a constant that is called with this signature.
    #[inline]
    pub fn callee(&self, module: &Module, callee: Constant, signature: Type) -> u32 {
        match module.constants[callee].kind {
            ConstantKind::Function(func) => self.function(func),
            ConstantKind::InlineAsm(_) => {
                self.next_constant() + self.assembly_positions[&(callee, signature)]
            }
            _ => self[callee],
        }
    }

    fn next_constant(&self) -> u32 {
        self.first_constant + self.constants.len() as u32
    }

    /// Returns the number of the first parameter or instruction of any function.
    pub fn first_local(&self) -> u32 {
        self.next_constant() + self.assembly.len() as u32
    }

    /// Returns the number of a constant as metadata.
    pub fn wrapped_number(&self, constant: Constant) -> u64 {
        self.strings.items.len() as u64 + self.wrapped.number(constant)
    }

    /// Returns how many numbers the module's metadata takes.
    pub fn node_count(&self) -> u64 {
        let Self { strings, wrapped, tuples, debug, .. } = self;
        (strings.items.len() + wrapped.items.len() + tuples.items.len() + debug.items.len()) as u64
    }

    pub fn node(&self, module: &Module, node: Md) -> u64 {
        let (strings, wrapped) = (self.strings.items.len() as u64, self.wrapped.items.len() as u64);
        match module.metadata[node] {
            MdNode::String(text) => self.strings.number(text),
            MdNode::Constant(constant) => self.wrapped_number(constant),
            ref data => {
                let node = self.empty.filter(|_| is_empty(data)).unwrap_or(node);
                strings + wrapped + self.tuples.number(node)
            }
        }
    }
}

fn is_empty(node: &MdNode) -> bool {
    match node {
        MdNode::Tuple { distinct, items } => !distinct && items.is_empty(),
        _ => *node == MdNode::Skipped,
    }
}

struct Walk<'m> {
    module: &'m Module,
    inventory: Inventory,
    sites: EntitySet<CallSite>,
    /// The tuples whose items have been put on the stack.
    entered: EntitySet<Md>,
    entered_debug: EntitySet<Di>,
    /// The constants that stand for metadata, each with its node.
    arguments: Vec<(Constant, Md)>,
    /// The stacks of the two depth-first searches. The flag says that an entry's parts are done.
    constants: Vec<(Constant, bool)>,
    nodes: Vec<(Md, bool)>,
}

impl Walk<'_> {
    fn module(&mut self) {
        let module = self.module;
        for global in module.globals.values() {
            self.ty(global.value_type);
            self.attributes(global.attributes);
            if global.section != Symbol::EMPTY {
                self.inventory.sections.insert(global.section);
            }
            global.initializer.into_iter().for_each(|initializer| self.constant(initializer));
            global.attachments.iter().for_each(|(kind, node)| self.attachment(kind, node));
        }
        for alias in module.aliases.values() {
            self.ty(alias.value_type);
            self.constant(alias.aliasee);
        }
        module.functions.values().for_each(|function| self.function(function));
        module.metadata.named.iter().flat_map(|named| &named.1).for_each(|&node| self.node(node));
        if !module.debug.is_empty() {
            self.debug_info();
        }
        let mut done = 0;
        while let Some(&(_, node)) = self.arguments.get(done) {
            self.node(node);
            done += 1;
        }
        for &(constant, node) in &self.arguments {
            self.inventory.values[constant.index()] = self.inventory.node(module, node) as u32;
        }
    }

    fn function(&mut self, function: &Function) {
        self.ty(function.signature);
        self.attributes(function.attributes);
        function.attachments.iter().for_each(|(kind, node)| self.attachment(kind, node));
        let Some(body) = &function.body else { return };
        self.code(body);
        if !function.notes.attachments.is_empty() {
            for inst in body.insts.keys() {
                let attachments = function.notes.attachments(body.origin(inst));
                attachments.for_each(|(kind, node)| self.attachment(kind, node));
            }
        }
    }

    fn code(&mut self, body: &Body) {
        for instruction in body.insts.values() {
            self.ty(instruction.ty);
            match instruction.op {
                Op::Call { site, callee, args, .. } => {
                    self.call(site, callee);
                    body[args].iter().for_each(|&arg| self.value(arg));
                    continue;
                }
                Op::Alloca { allocated: ty, .. } | Op::Gep { source: ty, .. } => self.ty(ty),
                Op::Bundle { tag, .. } => self.inventory.bundle_tags.insert(tag),
                _ => {}
            }
            instruction.op.for_each_operand(&body.values, &body.edges, |it| self.value(it));
        }
    }

    fn call(&mut self, site: CallSite, callee: Value) {
        let data = &self.module.attributes[site];
        if self.sites.insert(site) {
            self.ty(data.signature);
            self.attributes(data.attributes);
        }
        let Some(callee) = callee.constant() else { return };
        match self.module.constants[callee].kind {
            ConstantKind::Function(_) => {}
            ConstantKind::InlineAsm(_) => {
                self.ty(self.module.constants[callee].ty);
                let Inventory { assembly, assembly_positions, .. } = &mut self.inventory;
                assembly_positions.entry((callee, data.signature)).or_insert_with(|| {
                    assembly.push((callee, data.signature));
                    assembly.len() as u32 - 1
                });
            }
            _ => self.constant(callee),
        }
    }

    #[inline]
    fn ty(&mut self, ty: Type) {
        if !self.inventory.types.contains(ty) {
            self.new_type(ty);
        }
    }

    #[inline(never)]
    fn new_type(&mut self, ty: Type) {
        self.module.types.parts(ty).for_each(|part| self.ty(part));
        self.inventory.types.insert(ty);
    }

    fn attributes(&mut self, list: AttributeList) {
        if list != AttributeList::EMPTY && !self.inventory.lists.contains(list) {
            self.inventory.lists.insert(list);
            let attributes = &self.module.attributes;
            let pointees = attributes[list].iter().filter_map(|&set| attributes[set].pointee);
            pointees.for_each(|(_, ty)| self.ty(ty));
        }
    }

    #[inline]
    fn value(&mut self, value: Value) {
        if let Some(constant) = value.constant() {
            self.constant(constant);
        }
    }

    #[inline]
    fn constant(&mut self, constant: Constant) {
        if self.inventory[constant] == UNUSED {
            self.new_constant(constant);
        }
    }

    #[inline(never)]
    fn new_constant(&mut self, root: Constant) {
        self.constants.push((root, false));
        while let Some((constant, has_parts_done)) = self.constants.pop() {
            if self.inventory[constant] != UNUSED {
                continue;
            }
            if has_parts_done {
                self.inventory.values[constant.index()] = self.number(constant);
                continue;
            }
            self.constants.push((constant, true));
            let first = self.constants.len();
            self.module.constants.for_each_part(constant, |it| self.constants.push((it, false)));
            self.constants[first..].reverse();
        }
    }

    /// Gives a number to a constant whose parts have theirs.
    fn number(&mut self, constant: Constant) -> u32 {
        let data = &self.module.constants[constant];
        self.ty(data.ty);
        if let ConstantKind::Global(_) | ConstantKind::Function(_) = data.kind {
            self.inventory.addresses.push(constant);
        }
        match data.kind {
            ConstantKind::Global(global) => return global.as_u32(),
            ConstantKind::Alias(alias) => return self.inventory.alias(alias),
            ConstantKind::Function(func) => return self.inventory.function(func),
            // It takes the number of its node, once all nodes are known.
            ConstantKind::Metadata(node) => {
                self.arguments.push((constant, node));
                return 0;
            }
            ConstantKind::Expr(ref expr) if let Op::Gep { source, .. } = expr.op => self.ty(source),
            _ => {}
        }
        self.inventory.constants.push(constant);
        self.inventory.next_constant() - 1
    }

    fn attachment(&mut self, kind: MdKind, node: Md) {
        if !self.inventory.kinds.contains(&kind) {
            self.inventory.kinds.push(kind);
        }
        self.node(node);
    }

    fn node(&mut self, root: Md) {
        let metadata = &self.module.metadata;
        self.nodes.push((root, false));
        while let Some((node, has_items_done)) = self.nodes.pop() {
            match metadata[node] {
                MdNode::String(text) => self.inventory.strings.insert(text),
                MdNode::Constant(constant) => {
                    self.constant(constant);
                    self.inventory.wrapped.insert(constant);
                }
                ref data if is_empty(data) => {
                    self.inventory.tuples.insert(*self.inventory.empty.get_or_insert(node));
                }
                _ if has_items_done => self.inventory.tuples.insert(node),
                _ if self.entered.insert(node) => {
                    self.nodes.push((node, true));
                    let items = metadata.items(node).iter().rev().flatten();
                    self.nodes.extend(items.map(|&item| (item, false)));
                }
                _ => {}
            }
        }
    }
}
