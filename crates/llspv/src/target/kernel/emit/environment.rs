//! The rules of the OpenCL environment specification that go beyond versions and capabilities.
//!
//! They apply only if the user names an environment, or a widest scope. The rules on instructions
//! are applied to the words that have just been written, which they check or patch, so no lowering
//! needs to know of them.

use llspv_ir::{Fault, Func, Result, SecondaryMap, Site, Type};
use llspv_spirv::{Class, Id, Kind, MemorySemantics, Op, Position, Scope};
use smallvec::SmallVec;

use super::KernelEmitter;
use crate::environment::{ADVICE, Environment};
use crate::options::WidestScope;

const ORDERS: MemorySemantics = MemorySemantics::Acquire
    .union(MemorySemantics::Release)
    .union(MemorySemantics::AcquireRelease)
    .union(MemorySemantics::SequentiallyConsistent);

const COMPUTED_SCOPE: &str = "`--widest-scope` cannot narrow a scope that is computed at run time";

/// How far the depth-first search for recursion has got with a function.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
enum SearchState {
    #[default]
    Unreached,
    OnPath,
    Done,
}

fn refusal(environment: Environment, what: impl std::fmt::Display) -> Fault {
    Fault::unsupported(format!("{} does not allow {what}", environment.limits().name)).note(ADVICE)
}

impl KernelEmitter<'_> {
    /// Returns the chosen environment if it has rules for single instructions.
    fn early_opencl(&self) -> Option<Environment> {
        let is_early = |it: &_| matches!(it, Environment::OpenCl1_2 | Environment::OpenCl2_0);
        self.setting.options.environment.filter(is_early)
    }

    /// Whether any rule applies to single instructions.
    pub(super) fn patches_code(&self) -> bool {
        self.early_opencl().is_some() || self.setting.options.widest_scope == WidestScope::Device
    }

    /// Applies the rules to the instructions from `start` on.
    pub(super) fn fit_code(&mut self, start: Position) -> Result<()> {
        if self.setting.options.widest_scope == WidestScope::Device {
            self.narrow_scopes(start);
        }
        self.early_opencl().map_or(Ok(()), |it| self.fit_early_opencl(it, start))
    }

    /// Replaces the scope `CrossDevice` by `Device` in the instructions from `at` on.
    fn narrow_scopes(&mut self, mut at: Position) {
        while let Some((op, operands)) = self.writer.spirv.written_at(at) {
            let operands = SmallVec::<[u32; 16]>::from_slice(operands);
            for (index, (info, &operand)) in op.operands().iter().zip(&operands).enumerate() {
                if info.kind != Kind::IdScope {
                    continue;
                }
                match self.constant_operand(operand).map(Scope) {
                    Some(Scope::CrossDevice) => {
                        let device = self.writer.u32(Scope::Device.0);
                        self.writer.spirv.patch(at.offset(1 + index), device);
                    }
                    None if !self.warnings.iter().any(|it| it.message == COMPUTED_SCOPE) => {
                        self.warn(COMPUTED_SCOPE.to_owned(), Site::Module);
                    }
                    _ => {}
                }
            }
            at = at.offset(1 + operands.len());
        }
    }

    /// Returns the value of an operand that has been written, if it is a constant of 32 bits.
    fn constant_operand(&self, operand: u32) -> Option<u32> {
        match self.writer.spirv.describe(Id::new(operand)?)? {
            (Op::Constant, &[value]) => Some(value),
            (Op::ConstantNull, _) => Some(0),
            _ => None,
        }
    }

    fn fit_early_opencl(&mut self, environment: Environment, mut at: Position) -> Result<()> {
        while let Some((op, operands)) = self.writer.spirv.written_at(at) {
            let operands = SmallVec::<[u32; 16]>::from_slice(operands);
            if op == Op::ImageWrite && operands.len() > 3 {
                return Err(refusal(environment, "OpImageWrite with a level of detail"));
            }
            if environment == Environment::OpenCl1_2 {
                self.fit_synchronization(at, op, &operands)?;
            }
            at = at.offset(1 + operands.len());
        }
        Ok(())
    }

    /// Patches the scopes and the semantics of the instruction at `at` for OpenCL 1.2.
    ///
    /// That version has one scope and one ordering for barriers, and one of each for atomics. An
    /// instruction that asks for less is given those, and one that asks for more is refused.
    fn fit_synchronization(&mut self, at: Position, op: Op, operands: &[u32]) -> Result<()> {
        let refuse = |what| Err(refusal(Environment::OpenCl1_2, format_args!("{op} {what}")));
        let is_atomic = op.class() == Class::Atomic;
        for (index, (info, &operand)) in op.operands().iter().zip(operands).enumerate() {
            if !matches!(info.kind, Kind::IdScope | Kind::IdMemorySemantics) {
                continue;
            }
            let value = self.constant_operand(operand);
            let is_execution = op != Op::MemoryBarrier && (op, index) != (Op::ControlBarrier, 1);
            let fitted = match (info.kind, value) {
                // No memory is shared between devices, so the device is the widest scope.
                (Kind::IdScope, _) if is_atomic => Scope::Device.0,
                (Kind::IdScope, Some(scope)) => match Scope(scope) {
                    Scope::Workgroup => continue,
                    Scope::Subgroup | Scope::Invocation if !is_execution => Scope::Workgroup.0,
                    other => return refuse(format!("with the scope {other}")),
                },
                (Kind::IdScope, None) => return refuse("with a computed scope".into()),
                (_, Some(semantics)) if is_atomic && semantics & ORDERS.0 == 0 => continue,
                _ if is_atomic => return refuse("with an order other than relaxed".into()),
                (_, Some(semantics)) => {
                    semantics & !ORDERS.0 | MemorySemantics::SequentiallyConsistent.0
                }
                (_, None) => continue,
            };
            let fitted = self.writer.u32(fitted);
            self.writer.spirv.patch(at.offset(1 + index), fitted);
        }
        Ok(())
    }

    /// Applies the rules on arguments and calls, once every function has been written.
    pub(super) fn check_kernels(&mut self, kernels: &[Func]) -> Result<()> {
        let Some(environment) = self.setting.options.environment else { return Ok(()) };
        for &func in &self.writer.wanted_functions.clone() {
            let params = self.writer.module.signature(func).1.to_vec();
            let is_forbidden =
                |&ty: &Type| environment != Environment::OpenCl3_0 && self.is_multisampled(ty);
            if let Some(index) = params.iter().position(is_forbidden) {
                let fault =
                    refusal(environment, format_args!("a multisampled image (parameter {index})"));
                return Err(fault.at(Site::Function(func)));
            }
        }
        self.recursive_function(kernels)
            .map_or(Ok(()), |func| Err(refusal(environment, "recursion").at(Site::Function(func))))
    }

    fn is_multisampled(&mut self, ty: Type) -> bool {
        let id = self.writer.ty(ty);
        matches!(self.writer.spirv.describe(id), Some((Op::TypeImage, &[_, _, _, _, 1, ..])))
    }

    /// Returns a function that a kernel reaches and that can call itself, if there is one.
    fn recursive_function(&self, kernels: &[Func]) -> Option<Func> {
        let mut states = SecondaryMap::<Func, SearchState>::new();
        let mut path = vec![(None, kernels.iter())];
        while let Some((caller, callees)) = path.last_mut() {
            match callees.next().map(|&callee| (callee, states[callee])) {
                Some((callee, SearchState::OnPath)) => return Some(callee),
                Some((_, SearchState::Done)) => {}
                Some((callee, SearchState::Unreached)) => {
                    states[callee] = SearchState::OnPath;
                    path.push((Some(callee), self.writer.uses.callees_of(callee).iter()));
                }
                None => {
                    states[(*caller)?] = SearchState::Done;
                    path.pop();
                }
            }
        }
        None
    }
}
