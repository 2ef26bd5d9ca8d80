//! Declares global variables and builtin variables, gives functions their ids, and imports and
//! exports symbols.

use llspv_ir::{Align, Constant, Fault, Func, Function, Global, Linkage, Symbol, Type};
use llspv_spirv::{
    BuiltIn, Decoration, Extension, Id, LinkageType, MemoryAccess, Op, StorageClass, Target,
};

use super::{Request, Typed, Writer};
use crate::source::sycl;
use crate::space;

impl Writer<'_> {
    /// Returns the id of a function. Asking for it adds the function to those that must be written.
    pub fn function(&mut self, func: Func) -> Id {
        let id = self.function_ids[func].or_else(|| self.stand_in(Request::Function(func)));
        *self.function_ids[func].insert(id.unwrap_or_else(|| {
            self.wanted_functions.push(func);
            self.spirv.id()
        }))
    }

    /// Loads a builtin variable, which is declared with type `ty` on its first use.
    pub fn builtin_variable(&mut self, builtin: BuiltIn, ty: Type) -> Typed {
        let variable = self.builtin_address(builtin, ty);
        let align = self.module.types.align(ty);
        let aligned =
            self.dialect.aligned_accesses.then(|| (MemoryAccess::Aligned, alignment(align)));
        self.value(Op::Load, ty, (variable.id, aligned))
    }

    /// Returns the pointer to a builtin variable, and notes that the current function uses it.
    pub fn builtin_address(&mut self, builtin: BuiltIn, ty: Type) -> Typed {
        let pointer = self.pointer_type(ty, space::INPUT);
        if let Some(id) = self.stand_in(Request::Builtin(builtin, ty)) {
            return Typed { id, ty: pointer };
        }
        match self.uses.note_builtin(builtin) {
            Some(variable) if variable.ty == pointer => return variable,
            Some(_) => {
                let message = format!("the builtin variable {builtin} is used with two types");
                return self.fail(Fault::unsupported(message));
            }
            None => {}
        }
        let pointer_id = self.ty(pointer);
        let id = self.spirv.global_variable(pointer_id, StorageClass::Input, None);
        self.spirv.decorate(id, Decoration::BuiltIn, builtin);
        if self.dialect.kernel_decorations {
            self.spirv.decorate(id, Decoration::Constant, ());
        }
        let name = format!("__spirv_BuiltIn{builtin}");
        if self.is_explicit_simd && sycl::has_simd_variable(self.module, &name) {
            self.spirv.decorate(id, Decoration::VectorComputeVariableINTEL, ());
        }
        // The Khronos translator reads a variable without linkage as an internal one, which LLVM
        // does not allow to lack an initializer.
        if self.dialect.linkage {
            self.spirv.decorate(id, Decoration::LinkageAttributes, (&*name, LinkageType::Import));
        }
        let variable = Typed { id, ty: pointer };
        if !self.uses.add_builtin(builtin, variable) {
            self.fail(Fault::limit("the module uses too many builtin variables"));
        }
        variable
    }

    /// Returns the initializer that a global has in SPIR-V. An undefined one is dropped, except in
    /// constant memory, and so is that of a variable which another module defines.
    pub fn initializer(&self, global: Global) -> Option<Constant> {
        let global = &self.module.globals[global];
        let is_needed = |&constant: &Constant| {
            global.space == space::CONSTANT || !self.module.constants.is_undefined(constant)
        };
        global
            .initializer
            .filter(is_needed)
            .filter(|_| global.linkage != Linkage::AvailableExternally)
    }

    /// Declares a global variable whose initializer has been declared, and returns its address.
    pub(super) fn declare_global(&mut self, global: Global) -> Typed {
        let data = self.module.globals[global].clone();
        if data.thread_local {
            return self.fail(Fault::unsupported("thread-local variables are not supported"));
        }
        if matches!(data.space, space::PRIVATE | space::GENERIC) {
            let message = format!("a global variable cannot be in address space {}", data.space.0);
            return self.fail(Fault::unsupported(message));
        }
        if data.space == space::INPUT && data.initializer.is_some() {
            return self
                .fail(Fault::unsupported("a variable in address space 7 cannot be defined"));
        }
        let initializer = self.initializer(global).and_then(|constant| {
            let constants = &self.module.constants;
            if constants.is_undefined(constant) || constants.is_zero(constant) {
                // A null image, sampler or pipe cannot be used, and `OpUndef` is no initializer.
                self.has_null(data.value_type).then(|| self.null(data.value_type).id)
            } else {
                Some(self.operand_as(constant.into(), data.value_type).id)
            }
        });
        let pointer = self.pointer_type(data.value_type, data.space);
        let (pointer_id, class) = (self.ty(pointer), self.storage_class(data.space));
        let id = self.spirv.global_variable(pointer_id, class, initializer);
        self.name(id, data.name);
        self.uses.globals.push((global, id));
        if self.dialect.kernel_decorations {
            if data.is_constant {
                self.spirv.decorate(id, Decoration::Constant, ());
            }
            if let Some(align) = data.align {
                self.spirv.decorate(id, Decoration::Alignment, alignment(align));
            }
        }
        let is_defined = data.initializer.is_some() && data.linkage != Linkage::AvailableExternally;
        self.link(id, data.name, data.linkage, is_defined);
        Typed { id, ty: pointer }
    }

    /// Imports or exports a symbol, if the dialect has linkage and other modules can name the
    /// symbol.
    pub fn link(&mut self, id: Id, name: Symbol, linkage: Linkage, is_defined: bool) {
        let kind = match linkage {
            _ if !self.dialect.linkage => return,
            _ if !is_defined => LinkageType::Import,
            _ if linkage.is_local() || name == Symbol::EMPTY => return,
            Linkage::LinkOnceOdr | Linkage::WeakOdr
                if self.spirv.allows(LinkageType::LinkOnceODR) =>
            {
                LinkageType::LinkOnceODR
            }
            Linkage::Weak
            | Linkage::WeakOdr
            | Linkage::LinkOnce
            | Linkage::LinkOnceOdr
            | Linkage::Common
                if self.spirv.allows(LinkageType::WeakAMD) =>
            {
                LinkageType::WeakAMD
            }
            _ => LinkageType::Export,
        };
        self.spirv.decorate(id, Decoration::LinkageAttributes, (&self.module.symbols[name], kind));
    }
}

/// Returns an alignment as a literal. A literal has 32 bits, so a larger alignment becomes 2 GiB.
pub(crate) fn alignment(align: Align) -> u32 {
    align.bytes().min(1 << 31) as u32
}

/// Whether a function is imported or exported. One that each module defines for itself, as C++
/// does an inline function, stays private unless SPIR-V's linker can choose among the copies.
pub(crate) fn is_linked(function: &Function, target: &Target) -> bool {
    let is_merged = function.linkage == Linkage::LinkOnceOdr
        && target.extensions.contains(Extension::SPV_KHR_linkonce_odr);
    function.body.is_none()
        || (!function.is_kernel() && (is_merged || !function.linkage.is_discardable()))
}
