//! Rewrites the calls that make handles and pointers, and those that take them.
//!
//! A call that makes one, such as `handlefrombinding` or `getpointer`, is removed and only defines
//! a [`Place`]. A call that takes an image or a sampler gets it from a load of its descriptor:
//!
//! ```text
//! %h = call target(...) @llvm.spv.resource.handlefrombinding(...)
//! %n = call i32 @llvm.spv.resource.getdimensions.x(target(...) %h)
//!     =>
//! %h = load target(...), ptr addrspace(2) @image
//! %n = call i32 @llspv.spv.resource.getdimensions.x.0(target(...) %h)
//! ```

use llspv_ir::{
    AtomicOp, Builder, Fault, Intrinsic, Op, Predicate, Result, Site, Type, Value, Visit, print,
};
use smallvec::SmallVec;

use super::chain::Pointee;
use super::offset::{Term, word};
use super::place::{IndexKind, Object, Place, index_kind};
use super::variables::View;
use super::{Addresses, old_args};
use crate::source::hlsl::intrinsics::Spv;
use crate::space;
use crate::target::shader::lowering::Lowering;
use crate::target::shader::relaxed;
use crate::target::spirv::writer::Image;
use llspv_passes::opaque::is_handle;

type Args = SmallVec<[Value; 8]>;

impl Addresses<'_> {
    /// Returns the replacement for a call, or `None` if the call stays because it has nothing to do
    /// with pointers or handles.
    pub(super) fn call(&mut self, b: &mut Builder, visit: Visit) -> Result<Option<Value>> {
        let Op::Call { callee, args, .. } = visit.op else { unreachable!("the caller has a call") };
        let (old, args) = (old_args(visit.old, visit.inst), Args::from_slice(&b.body[args]));
        let type_of = |b: &Builder, old| visit.old.type_of(&b.module.constants, old);
        let result = visit.old[visit.inst].ty;
        let Some(func) = b.module.constants.function(callee) else {
            return Err(Fault::unsupported("a shader cannot call through a pointer"));
        };
        let is_plain = |b: &Builder, old: &[Value]| {
            old.iter().all(|&arg| !self.opaque.occurs_in(type_of(b, arg)))
        };
        if is_plain(b, old)
            && !self.opaque.occurs_in(result)
            && self.intrinsics.get(func).is_none_or(|spv| spv != Spv::NonUniformIndex)
        {
            return Ok(None);
        }
        let Some(spv) = self.intrinsics.get(func) else {
            use Intrinsic::{MemCpy, MemCpyInline, MemMove, MemSet, MemSetInline};
            return match b.module.intrinsic(func) {
                Some(it @ (MemCpy | MemCpyInline | MemMove | MemSet | MemSetInline)) => {
                    self.copy_or_fill(b, visit, it).map(Some)
                }
                _ => Err(Fault::unsupported(format!(
                    "`{}` is not supported in a shader",
                    b.module.function_name(func).escape_ascii()
                ))),
            };
        };
        let handles =
            old.iter().take_while(|&&arg| is_handle(&b.module.types, type_of(b, arg))).count();
        let makes_place = matches!(
            spv.lowering(),
            Lowering::Bind | Lowering::BindCounter | Lowering::Element | Lowering::Base
        );
        let place = match spv.lowering() {
            // The mark is put back where a descriptor is indexed.
            Lowering::NonUniform => return Ok(Some(args[0])),
            Lowering::Bind => Place { descriptor: args[3], ..self.bound(b, visit) },
            _ if handles == 0
                || !is_plain(b, &old[handles..])
                || self.opaque.occurs_in(result) != makes_place =>
            {
                return Err(spv.misused());
            }
            Lowering::BindCounter => {
                let Place { descriptor, is_chosen, .. } = self.resource(b, visit, old[0]);
                Place { descriptor, is_chosen, ..self.bound(b, visit) }
            }
            Lowering::Base => self.resource(b, visit, old[0]),
            Lowering::Element => self.element(b, visit, args[1]).ok_or_else(|| spv.misused())?,
            _ => return self.use_handles(b, visit, spv, &old[..handles], args).map(Some),
        };
        Ok(Some(self.define(b, visit, place)))
    }

    /// Returns the place of the resource that the visited call binds.
    fn bound(&self, b: &mut Builder, visit: Visit) -> Place {
        self.place_of_object(b, Object::Resource(self.resources.bound[&(self.func, visit.inst)]))
    }

    /// Returns the place of a handle that a call uses. A handle that is never bound is only a
    /// warning, because code that never runs may use one.
    fn resource(&mut self, b: &mut Builder, visit: Visit, handle: Value) -> Place {
        let (place, ty) =
            (self.place(b, visit, handle), visit.old.type_of(&b.module.constants, handle));
        if self.objects(&place).is_empty() && self.unbound.insert(ty) {
            let name = print::ty(b.module, ty);
            let warning = Fault::unsupported(format!("this `{name}` is never bound to a resource"))
                .note("what is written through it is lost, and what is read is undefined");
            self.warnings
                .push(warning.at(Site::Inst(self.func, visit.old.origin(visit.inst).inst())));
        }
        place
    }

    /// Returns the place that a call of `getpointer` gives, or `None` if its index does not fit the
    /// resource.
    fn element(&mut self, b: &mut Builder, visit: Visit, index: Value) -> Option<Place> {
        let old = old_args(visit.old, visit.inst);
        let mut place = self.resource(b, visit, old[0]);
        match index_kind(b.module, visit.old, old) {
            IndexKind::Field(offset) => place.offset.constant = offset as i64,
            IndexKind::Bytes => {
                let term = Term::of(b, index, 1, true);
                place.offset.add(b, term);
            }
            IndexKind::Elements => {
                let image = Image::of(b.module, visit.old.type_of(&b.module.constants, old[0]));
                let lanes = b.module.types.lanes(b.type_of(index)).unwrap_or(1);
                if lanes != image.map_or(1, Image::texel_coordinates) {
                    return None;
                }
                for (coordinate, lane) in place.element.iter_mut().zip(b.members(index)) {
                    *coordinate = word(b, lane);
                }
                let Op::Call { site, .. } = visit.op else { return None };
                let bytes = b
                    .module
                    .attributes
                    .of_result(b.module.attributes[site].attributes)
                    .dereferenceable;
                place.texel_bytes = Some(bytes).filter(|&bytes| bytes > 0);
            }
            IndexKind::Unknown => return None,
        }
        Some(place)
    }

    /// Rewrites a call whose first arguments are handles. Images and samplers are loaded from their
    /// descriptors, and the operations on buffers are expanded.
    fn use_handles(
        &mut self,
        b: &mut Builder,
        visit: Visit,
        spv: Spv,
        handles: &[Value],
        mut args: Args,
    ) -> Result<Value> {
        let first = self.resource(b, visit, handles[0]);
        if matches!(spv.lowering(), Lowering::Sample(_) | Lowering::Gather(_) | Lowering::Fetch) {
            args[handles.len() + 1..].iter_mut().for_each(|arg| *arg = as_constant(b, *arg));
        }
        self.for_object(b, &first, visit.ty, |pass, b, object| {
            let first = Pointee { old: visit.old, object, place: &first };
            match (spv.lowering(), handles) {
                (Lowering::UpdateCounter, _) => pass
                    .update_counter(b, first, args[1])
                    .and_then(|it| it.ok_or_else(|| spv.misused())),
                (Lowering::Size(None), _) if let Some(stride) = pass.element_size(b, object) => {
                    pass.buffer_length(b, first, stride, visit.ty)
                        .and_then(|it| it.ok_or_else(|| spv.misused()))
                }
                (_, [_]) => {
                    args[0] = pass.handle(b, first)?;
                    Ok(pass.intrinsics.call(b, spv, visit.ty, &args))
                }
                (_, &[_, second]) => {
                    let second = pass.resource(b, visit, second);
                    pass.for_object(b, &second, visit.ty, |pass, b, object| {
                        args[0] = pass.handle(b, first)?;
                        args[1] =
                            pass.handle(b, Pointee { old: visit.old, object, place: &second })?;
                        Ok(pass.intrinsics.call(b, spv, visit.ty, &args))
                    })
                }
                _ => Err(spv.misused()),
            }
        })
    }

    /// Adds to a buffer's counter atomically. As in HLSL, the result is the old count after an
    /// increment, and the new count after a decrement. Returns `None` if the resource is no
    /// counter.
    fn update_counter(
        &mut self,
        b: &mut Builder,
        pointee: Pointee,
        by: Value,
    ) -> Result<Option<Value>> {
        self.check_writable(b, pointee.object)?;
        let chain = self.descriptor_chain(b, pointee, View::Typed)?;
        let Some(chain) = chain.filter(|chain| chain.root.ty == Type::I32) else { return Ok(None) };
        let (pointer, value) = (chain.pointer(b), b.sext(by, Type::I32));
        let access = relaxed(b.module.types.align(Type::I32));
        let before = b.push(Op::AtomicRmw { op: AtomicOp::Add, pointer, value, access }, Type::I32);
        let (after, goes_up) = (b.add(before, value), b.compare(Predicate::Ult, value, 1 << 31));
        Ok(Some(b.select(goes_up, before, after)))
    }

    /// Computes how many elements of `stride` bytes a storage buffer has. Returns `None` if the
    /// call does not fit the buffer.
    fn buffer_length(
        &mut self,
        b: &mut Builder,
        pointee: Pointee,
        stride: u64,
        ty: Type,
    ) -> Result<Option<Value>> {
        for view in [View::Typed, View::Words(Type::I32)] {
            let Some(mut chain) = self.descriptor_chain(b, pointee, view)? else { continue };
            if chain.root.space != space::STORAGE_BUFFER || ty != Type::I32 || stride == 0 {
                break;
            }
            chain.root.path.pop();
            let block = chain.pointer(b);
            let count = self.intrinsics.call(b, Spv::ElementCount, ty, &[block]);
            if view == View::Typed {
                return Ok(Some(count));
            }
            let bytes = b.shl(count, 2);
            return Ok(Some(b.udiv(bytes, stride)));
        }
        Ok(None)
    }
}

/// Folds an argument whose lanes are all constants into one constant, with zero for an undefined
/// lane. Any other argument is returned as it is.
///
/// Vulkan needs constants for a sample's offset, which unoptimised code builds lane by lane, and
/// for a gather's component.
fn as_constant(b: &mut Builder, arg: Value) -> Value {
    let ty = b.type_of(arg);
    let (lanes, zero) = (b.members(arg), b.zero(b.module.types.scalar(ty)));
    let defined = |lane: Value| {
        Some(if b.module.constants.is_undefined(lane.constant()?) { zero } else { lane })
    };
    let lanes: Option<Vec<Value>> = lanes.into_iter().map(defined).collect();
    lanes.map_or(arg, |lanes| b.compose(ty, &lanes))
}
