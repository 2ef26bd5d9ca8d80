//! Writes the [`requests`] of functions and variables, and warns of those that the module cannot
//! have.

use llspv_ir::{Func, Result, Site};
use llspv_spirv::{Decoration, ExecutionMode, Id, Kind};

use super::KernelEmitter;
use crate::source::sycl::requests::{self, Request};
use crate::target::spirv::writer::Typed;

impl KernelEmitter<'_> {
    /// Applies the requests of `func` to the function with `id`, except for its execution modes.
    pub(super) fn request_for_function(
        &mut self,
        func: Func,
        id: Id,
        params: &[Typed],
    ) -> Result<()> {
        for request in requests::of_function(self.writer.module, func)? {
            let id = request.parameter.map_or(id, |index| params[index].id);
            if !is_mode(&request) {
                self.apply(&request, id, Site::Function(func));
            }
        }
        Ok(())
    }

    pub(super) fn request_modes(&mut self, kernel: Func, entry_point: Id) -> Result<()> {
        for request in requests::of_function(self.writer.module, kernel)? {
            if is_mode(&request) {
                self.apply(&request, entry_point, Site::Function(kernel));
            }
        }
        Ok(())
    }

    pub(super) fn request_for_variables(&mut self) -> Result<()> {
        for index in 0..self.writer.uses.globals.len() {
            let (global, id) = self.writer.uses.globals[index];
            let site = Site::Global(global);
            let requests = requests::of_variable(self.writer.module, global);
            for request in requests.map_err(|fault| fault.at(site))? {
                self.apply(&request, id, site);
            }
        }
        Ok(())
    }

    fn apply(&mut self, request: &Request, id: Id, site: Site) {
        let Request { name, what, ref operands, .. } = *request;
        let Some(what) = what else {
            return self.warn(format!("`{name}` is left out: llspv has no form for it"), site);
        };
        let enumerants = operands.iter().filter_map(|operand| operand.enumerant());
        let refused =
            [what].into_iter().chain(enumerants).find(|&it| !self.writer.spirv.allows(it));
        match refused {
            Some(_) if request.is_hint() => {}
            Some(refused) => self.warn_of_refusal(&format!("`{name}`"), refused, site),
            None if is_mode(request) => {
                self.writer.spirv.execution_mode(id, ExecutionMode(what.value), &operands[..]);
            }
            None => self.writer.spirv.decorate(id, Decoration(what.value), &operands[..]),
        }
    }
}

fn is_mode(request: &Request) -> bool {
    request.what.is_some_and(|what| what.kind == Kind::ExecutionMode)
}
