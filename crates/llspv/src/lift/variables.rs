//! Lifts global variables.

use llspv_ir::{
    AttributeList, Constant, Fault, GlobalVariable, Linkage, MdKind, Result, Symbol, Type, TypeData,
};
use llspv_spirv::{Decoration, Op, StorageClass};

use super::ids::Entity;
use super::words::Instruction;
use super::{Convention, Lifter, require};
use crate::source::sycl::requests::{OF_VALUE, OF_VARIABLE};
use crate::space;

/// The variables that LLVM joins when it links, and that mean something to it.
const LISTS: [&[u8]; 4] =
    [b"llvm.global_ctors", b"llvm.global_dtors", b"llvm.used", b"llvm.compiler.used"];

impl<'a> Lifter<'a> {
    /// Returns the type that a variable holds, and the id of its initializer.
    pub(super) fn variable_operands(&self, inst: &Instruction) -> Result<(Type, Option<u32>)> {
        let operand = |index| inst.operands.get(index).copied();
        Ok(match inst.op {
            Op::UntypedVariableKHR => (self.ty(inst.word(1)?)?, operand(2)),
            _ => (self.pointee(inst.result_type)?, operand(1)),
        })
    }

    pub(super) fn global_variable(&mut self, inst: &Instruction<'a>) -> Result<Entity> {
        let (id, class) = (inst.result, StorageClass(inst.word(0)?));
        let (ty, initializer) = self.variable_operands(inst)?;
        let (space, pointer) = (self.address_space(class)?, self.ty(inst.result_type)?);
        let fits = self.b.module.types.address_space(pointer) == Some(space);
        require(fits, "a variable must have the storage class of its type")?;
        let mut variable = GlobalVariable::new(Symbol::EMPTY, ty, space);
        variable.is_constant =
            space == space::CONSTANT || self.decoration(id, Decoration::Constant).is_some();
        variable.align = self.stated_alignment(id)?;
        if let Some(builtin) = self.builtin_of(id)? {
            if self.settings.convention != Convention::SpirvVariables {
                return Ok(Entity::Deferred);
            }
            let name = format!("__spirv_BuiltIn{builtin}");
            variable.name = self.b.module.symbols.intern(name.as_bytes());
            variable.is_constant = true;
        } else if variable.is_constant
            && initializer.is_some_and(|id| self.ids.get(id).entity == Entity::Deferred)
            && self.link_of(id)?.is_none()
        {
            // The initializer needs code, as a sampler does, so a load of the variable gives the initializer itself.
            return Ok(Entity::Deferred);
        } else {
            require(class != StorageClass::Input, "a kernel's input must be a builtin variable")?;
            self.define_variable(id, &mut variable, initializer)?;
        }
        let rows = [&OF_VARIABLE[..], &OF_VALUE].concat();
        let is_explicit_simd =
            self.decoration(id, Decoration::VectorComputeVariableINTEL).is_some();
        let rows = if is_explicit_simd { &rows[..] } else { &[] };
        let own = self.string_attributes(id, rows, Default::default());
        variable.attributes = AttributeList::EMPTY;
        if is_explicit_simd {
            variable.attributes = self.b.module.attributes.list(&[own]);
        }
        if let Some(list) =
            self.remaining_decorations(id, |it| rows.iter().any(|row| row.1 == it))?
        {
            variable.attachments.set(MdKind::Decorations, list);
        }
        self.add_variable(id, variable).map(|address| Entity::Value(address.into()))
    }

    /// Sets the name, the linkage and the initializer of a variable.
    fn define_variable(
        &mut self,
        id: u32,
        variable: &mut GlobalVariable,
        initializer: Option<u32>,
    ) -> Result<()> {
        let link = self.link_of(id)?;
        variable.linkage = link.as_ref().map_or(Linkage::Internal, |it| it.linkage);
        if let Some(link) = &link {
            variable.name = self.b.module.symbols.intern(&link.name);
            if LISTS.contains(&&link.name[..]) {
                (variable.linkage, variable.is_constant) = (Linkage::Appending, false);
            }
        }
        let ty = variable.value_type;
        variable.initializer = match initializer {
            _ if link.is_some_and(|it| it.is_import) => None,
            Some(initializer) => Some(self.initializer(initializer, ty)?),
            None => {
                let module = &mut *self.b.module;
                // OpenCL's variables start as zero, but for those of a work-group.
                let is_zero = variable.space != space::LOCAL
                    && !matches!(module.types[ty], TypeData::Target(_));
                require(module.types.is_sized(ty), "a variable must have a size")?;
                let constants = &mut module.constants;
                Some(if is_zero { constants.zero(&module.types, ty) } else { constants.undef(ty) })
            }
        };
        Ok(())
    }

    fn initializer(&mut self, id: u32, ty: Type) -> Result<Constant> {
        let constant = self.constant(id)?;
        let fits = self.b.module.constants[constant].ty == ty;
        require(fits, "an initializer must have its variable's type").map(|()| constant)
    }

    /// Adds a variable to the module, and returns its address. Modules that were joined may
    /// declare one name several times, and those are the same variable.
    fn add_variable(&mut self, id: u32, variable: GlobalVariable) -> Result<Constant> {
        let (name, module) = (variable.name, &mut *self.b.module);
        let known = self.names.variables.get(&name).copied();
        let global = match known {
            Some(global) => {
                let first = &mut module.globals[global];
                if first.space != variable.space
                    || first.initializer.and(variable.initializer).is_some()
                {
                    let name = module.symbols.display(name);
                    return Err(Fault::invalid(format!("two variables are linked as `{name}`")));
                }
                if variable.initializer.is_some() {
                    *first = variable;
                }
                global
            }
            None => module.globals.push(variable),
        };
        if name == Symbol::EMPTY {
            self.names.internal_variables.push((global, id));
        } else {
            self.names.variables.insert(name, global);
        }
        Ok(self.b.module.global_address(global))
    }

    /// Makes the variable that an `OpConstantPipeStorage` stands for. It holds the size and the
    /// alignment of a packet, and the pipe's capacity.
    pub(super) fn pipe_storage(&mut self, inst: &Instruction) -> Result<Constant> {
        let numbers: [u32; 3] = inst.first()?;
        let module = &mut *self.b.module;
        let name = module.symbols.intern(b"spirv.ConstantPipeStorage");
        let fields = [Type::I32; 3].into();
        let ty = module.types.intern(TypeData::Struct { name, packed: false, fields });
        let members =
            numbers.map(|it| module.constants.number(&module.types, Type::I32, it.into()));
        let contents = module.constants.aggregate(&module.types, ty, members);
        let mut variable = GlobalVariable::new(Symbol::EMPTY, ty, space::GLOBAL);
        self.define_variable(inst.result, &mut variable, None)?;
        variable.initializer = variable.initializer.and(Some(contents));
        self.add_variable(inst.result, variable)
    }
}
