//! A module and its global entities: functions, global variables and aliases.

use cranelift_entity::PrimaryMap;

use crate::debug::{DebugInfo, Di};
use crate::{
    AddressSpace, Alias, Align, Attachments, AttributeList, Attributes, Body, CallingConvention,
    Constant, ConstantKind, Constants, Func, Global, Linkage, Location, Md, Metadata, Notes, Op,
    Shared, Symbol, Symbols, Type, TypeData, Types, Visibility,
};

/// A translation unit, with the tables that its entity references index.
///
/// Functions, globals and aliases are numbered in the order in which the input defines or declares
/// them. The numbering of everything interned depends on the reader and on its threads, so it must
/// never affect the output.
#[derive(Clone, Default)]
pub struct Module {
    pub triple: Symbol,
    pub source_filename: Symbol,
    pub symbols: Symbols,
    pub types: Types,
    pub constants: Constants,
    pub attributes: Shared<Attributes>,
    pub metadata: Shared<Metadata>,
    pub debug: DebugInfo,
    pub globals: PrimaryMap<Global, GlobalVariable>,
    pub aliases: PrimaryMap<Alias, AliasData>,
    pub functions: Shared<PrimaryMap<Func, Function>>,
}

/// A function's definition or declaration.
#[derive(Clone)]
pub struct Function {
    pub name: Symbol,
    pub signature: Type,
    pub space: AddressSpace,
    pub linkage: Linkage,
    pub visibility: Visibility,
    pub convention: CallingConvention,
    pub attributes: AttributeList,
    pub attachments: Attachments,
    /// The type that each parameter points to, if the input had typed pointers. It is empty
    /// otherwise.
    pub pointee_hints: Box<[Option<Type>]>,
    /// The position of the function's definition in the source. Its scope is the function's subprogram.
    pub location: Location,
    /// `None` for a declaration.
    pub body: Option<Body>,
    /// The names, source locations and attachments of the body's instructions.
    pub notes: Notes,
}

#[derive(Clone)]
pub struct GlobalVariable {
    pub name: Symbol,
    pub value_type: Type,
    pub space: AddressSpace,
    pub linkage: Linkage,
    pub visibility: Visibility,
    pub is_constant: bool,
    pub thread_local: bool,
    pub externally_initialized: bool,
    pub align: Option<Align>,
    pub section: Symbol,
    /// The variable's string attributes, which are in the place of a function's own.
    pub attributes: AttributeList,
    /// `None` for a declaration.
    pub initializer: Option<Constant>,
    pub attachments: Attachments,
    /// The variables of the source that this holds, each as a node that says how.
    pub debug: Vec<Di>,
}

/// A second name for the address `aliasee`.
#[derive(Clone)]
pub struct AliasData {
    pub name: Symbol,
    pub value_type: Type,
    pub space: AddressSpace,
    pub linkage: Linkage,
    pub visibility: Visibility,
    pub aliasee: Constant,
}

impl Function {
    /// Creates an external declaration with no attributes.
    pub fn new(name: Symbol, signature: Type) -> Self {
        Self {
            name,
            signature,
            space: AddressSpace(0),
            linkage: Linkage::External,
            visibility: Visibility::Default,
            convention: CallingConvention::C,
            attributes: AttributeList::EMPTY,
            attachments: Attachments::default(),
            pointee_hints: Box::default(),
            location: Location::default(),
            body: None,
            notes: Notes::default(),
        }
    }

    /// Removes and returns the body. The linkage becomes external, because a declaration cannot
    /// have a local one.
    pub fn make_declaration(&mut self) -> Option<Body> {
        let body = self.body.take()?;
        self.linkage = Linkage::External;
        Some(body)
    }

    /// Gives the function another type, and forgets what was said about the parameters of the old one.
    pub fn set_signature(&mut self, signature: Type) {
        if std::mem::replace(&mut self.signature, signature) != signature {
            (self.attributes, self.pointee_hints) = (AttributeList::EMPTY, Box::default());
        }
    }

    pub fn is_kernel(&self) -> bool {
        self.convention == CallingConvention::SPIR_KERNEL
    }
}

impl Default for Function {
    /// Creates a placeholder, which has no name and no valid signature.
    fn default() -> Self {
        Self::new(Symbol::EMPTY, Type::VOID)
    }
}

impl GlobalVariable {
    /// Creates an external declaration of a variable.
    pub fn new(name: Symbol, value_type: Type, space: AddressSpace) -> Self {
        Self {
            name,
            value_type,
            space,
            linkage: Linkage::External,
            visibility: Visibility::Default,
            is_constant: false,
            thread_local: false,
            externally_initialized: false,
            align: None,
            section: Symbol::EMPTY,
            attributes: AttributeList::EMPTY,
            initializer: None,
            debug: Vec::new(),
            attachments: Attachments::default(),
        }
    }
}

impl Module {
    pub fn function_address(&mut self, func: Func) -> Constant {
        let ty = self.types.pointer(self.functions[func].space);
        self.constants.intern(ty, ConstantKind::Function(func))
    }

    pub fn global_address(&mut self, global: Global) -> Constant {
        let ty = self.types.pointer(self.globals[global].space);
        self.constants.intern(ty, ConstantKind::Global(global))
    }

    pub fn function_name(&self, func: Func) -> &[u8] {
        &self.symbols[self.functions[func].name]
    }

    /// Returns the value of the attribute `"key"="…"` that a list gives a function or a variable itself.
    pub fn string_attribute(&self, list: AttributeList, key: &str) -> Option<&[u8]> {
        self.attributes.of_function(list).string(&self.symbols, key)
    }

    /// Whether a type is a `target(…)` type with this name, such as `spirv.Sampler`.
    pub fn is_target_type(&self, ty: Type, name: &str) -> bool {
        matches!(&self.types[ty], TypeData::Target(it) if &self.symbols[it.name] == name.as_bytes())
    }

    /// Returns the result and parameter types of a function.
    pub fn signature(&self, func: Func) -> (Type, &[Type]) {
        self.types
            .signature(self.functions[func].signature)
            .expect("a function has a function type")
    }

    /// Returns each function that is defined, with its body.
    pub fn bodies(&self) -> impl DoubleEndedIterator<Item = (Func, &Body)> {
        self.functions.iter().filter_map(|(func, function)| Some((func, function.body.as_ref()?)))
    }

    /// Returns the callee of each direct call in a body, once for each call.
    #[inline]
    pub fn callees<'a>(&'a self, body: &'a Body) -> impl Iterator<Item = Func> {
        body.insts.values().filter_map(|data| match data.op {
            Op::Call { callee, .. } => self.constants.function(callee),
            _ => None,
        })
    }

    /// Returns the functions that directly call a function which `is_wanted` accepts.
    pub fn callers(&self, is_wanted: impl Fn(Func) -> bool) -> Vec<Func> {
        let callers = self.bodies().filter(|(_, body)| self.callees(body).any(&is_wanted));
        callers.map(|(func, _)| func).collect()
    }

    /// Returns the nodes of `!name`, or none if the module has no such metadata.
    pub fn named_metadata(&self, name: &str) -> &[Md] {
        let named =
            self.metadata.named.iter().find(|entry| &self.symbols[entry.0] == name.as_bytes());
        named.map_or(&[], |entry| &entry.1)
    }

    /// Returns item `index` of a tuple, if it is an integer.
    pub fn md_integer(&self, tuple: Md, index: usize) -> Option<u64> {
        let constant = self.metadata.constant(self.metadata.item(tuple, index)?)?;
        self.types.int_bits(self.constants[constant].ty).and(self.constants.bits(constant))
    }

    /// Returns item `index` of a tuple, if it is a string.
    pub fn md_string(&self, tuple: Md, index: usize) -> Option<&[u8]> {
        Some(&self.symbols[self.metadata.string(self.metadata.item(tuple, index)?)?])
    }
}
