//! Recognises instructions on cooperative matrices and on `bfloat`, which signatures cannot spell.

use llspv_ir::{Func, Module, Type, TypeData};
use llspv_passes::is_bfloat;
use llspv_spirv::{Op, Scope};

use crate::source::opencl::builtins::family::Scalar;

/// A `target("spirv.CooperativeMatrixKHR", …)` whose parameters are valid.
#[derive(Clone, Copy)]
pub struct Matrix {
    pub component: Type,
    /// The scope, the number of rows, the number of columns, and the use in `A * B + C` (0 to 2).
    pub shape: [u32; 4],
}

impl Matrix {
    pub fn of(module: &Module, ty: Type) -> Option<Self> {
        let TypeData::Target(target) = &module.types[ty] else { return None };
        let (&[component], &[scope, rows @ (1..), columns @ (1..), role @ 0..=2]) =
            (&*target.types, &*target.numbers)
        else {
            return None;
        };
        let types = &module.types;
        let is_number = Scalar::ALL.iter().any(|scalar| scalar.ty() == component);
        let is_one = &module.symbols[target.name] == b"spirv.CooperativeMatrixKHR"
            && matches!(Scope(scope), Scope::Workgroup | Scope::Subgroup)
            && types.lanes(component).is_none()
            && (is_number || is_bfloat(types, component));
        is_one.then_some(Self { component, shape: [scope, rows, columns, role] })
    }
}

/// Whether a declaration of `op` is on such types. An access chain always counts, since it is
/// called only to reach a component of a matrix, and an opaque pointer does not show the matrix.
/// So do the prefetch of a matrix, and the accesses through a vector of pointers.
pub fn is_on_special_types(module: &Module, func: Func, op: Op) -> bool {
    let types = || module.types.parts(module.functions[func].signature);
    match op {
        Op::AccessChain | Op::UntypedAccessChainKHR | Op::CooperativeMatrixPrefetchINTEL => true,
        Op::MaskedGatherINTEL | Op::MaskedScatterINTEL => true,
        Op::Dot | Op::FConvert if types().any(|ty| is_bfloat(&module.types, ty)) => true,
        _ => types().any(|ty| Matrix::of(module, ty).is_some()),
    }
}

/// Whether a declaration is one of the functions that SYCL had under these names before the
/// extension was final. They have a `size_t` where the instruction has the layout.
pub fn has_older_operands(module: &Module, func: Func, op: Op) -> bool {
    let layout = match op {
        Op::CooperativeMatrixLoadKHR => 1,
        Op::CooperativeMatrixStoreKHR => 2,
        _ => return false,
    };
    module.signature(func).1.get(layout) == Some(&Type::I64)
}
