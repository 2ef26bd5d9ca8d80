//! Generates the steps that load, store and copy memory, atomically or not. Most take a region of
//! known bytes and observe all of it afterwards, so that a write to a neighbouring byte shows.

use super::function::Value;
use super::types::{GENERIC, GLOBAL, LOCAL, PARTS_OF_GLOBAL, PRIVATE, Type, list};
use super::{FILLER, Generator};

const REGION_ALIGN: usize = 16;

const INTEGER_ATOMICS: &str =
    "[xchg|add|sub|and|nand|or|xor|max|min|umax|umin|uinc_wrap|udec_wrap|usub_cond|usub_sat]";
const FLOAT_ATOMICS: &str = "[xchg|fadd|fsub|fmax|fmin|fmaximum|fminimum]";
const SCOPES: &str = r#"[||syncscope("singlethread") |syncscope("subgroup") |syncscope("workgroup") |syncscope("device") ]"#;
const ORDERINGS: &str = "[monotonic|acquire|release|acq_rel|seq_cst]";

/// A range of memory in a generated program, with its size in bytes.
pub struct Region {
    pub start: Value,
    pub size: usize,
}

impl Generator {
    /// Makes a region with room for `needed` bytes and some neighbours, lets `work` change it, and
    /// observes it. `work` returns the text of its main instruction, for reports.
    fn with_region(&mut self, needed: usize, work: impl FnOnce(&mut Self, &Region) -> String) {
        let size = needed.next_multiple_of(REGION_ALIGN) + REGION_ALIGN;
        let space = self.choose(&[PRIVATE, PRIVATE, GLOBAL, GLOBAL, LOCAL]);
        let lane = self.native_integer_type();
        let count = size / lane.store_size();
        let own_part = self.program.parts.len();
        let own = match space {
            PRIVATE if self.one_in(4) => self.alloca(format!("{lane}, i32 {count}"), REGION_ALIGN),
            PRIVATE => self.alloca(format!("[{count} x {lane}]"), REGION_ALIGN),
            GLOBAL if self.is_shader() => self.element(&Type::Array(count, Box::new(lane)), ""),
            GLOBAL => self.output(&vec![FILLER; size], REGION_ALIGN, ""),
            _ => self.variable(LOCAL, "global", &format!("[{count} x {lane}] undef"), REGION_ALIGN),
        };
        let mut part = own_part;
        let has_lifetime = space == PRIVATE && self.rng.bool();
        let mark_lifetime = |generator: &mut Self, event: &str| {
            if has_lifetime {
                generator.call_intrinsic(&format!("lifetime.{event}.p0"), &[&own]);
            }
        };
        mark_lifetime(self, "start");
        let (contents, length) = (self.random_bytes(size), Value::new(&Type::Int(64), size));
        let contents = self.input(&contents, REGION_ALIGN);
        self.transfer("memcpy", &own, &contents, &length);
        let is_part = space == GLOBAL && self.one_in(3);
        let other = Type::Pointer(if is_part { self.choose(&PARTS_OF_GLOBAL) } else { GENERIC });
        let start = if self.one_in(4) && !self.is_shader() {
            self.temporary(&other, format!("addrspacecast {own} to {other}"))
        } else {
            own.clone()
        };
        let done = work(self, &Region { start, size });
        if space != GLOBAL {
            let copy = self.output(&vec![FILLER; size], REGION_ALIGN, "");
            self.transfer("memcpy", &copy, &own, &length);
            part = self.program.parts.len() - 1;
        }
        self.program.parts[part].origin = format!("the memory around {done}");
        mark_lifetime(self, "end");
    }

    /// Emits a call of an intrinsic that has no result, and returns its text.
    pub(super) fn call_intrinsic(&mut self, name: &str, arguments: &[&Value]) -> String {
        let call = self.intrinsic(&format!("void @llvm.{name}"), arguments);
        self.emit(&call);
        call
    }

    /// Calls `memcpy`, `memmove` or, with a byte as `source`, `memset`.
    pub(super) fn transfer(
        &mut self,
        name: &str,
        target: &Value,
        source: &Value,
        length: &Value,
    ) -> String {
        let overloaded =
            [target, source, length].into_iter().filter(|value| value.ty != Type::Int(8));
        let suffix: String = overloaded.map(|value| format!(".{}", value.ty.mangled())).collect();
        let volatile = Value::new(&Type::Int(1), self.one_in(8));
        self.call_intrinsic(&format!("{name}{suffix}"), &[target, source, length, &volatile])
    }

    /// Returns a random address in `region` that has room for `size` bytes, at an offset that is a
    /// multiple of `align`.
    pub(super) fn address_within(&mut self, region: &Region, size: usize, align: usize) -> Value {
        let index = self.index(&Type::Int(32), (region.size - size) / align + 1);
        let unit = if align > 8 {
            Type::Array(align, Box::new(Type::Int(8)))
        } else {
            Type::Int(8 * align)
        };
        self.temporary(
            &region.start.ty,
            format!("getelementptr inbounds {unit}, {}, {index}", region.start),
        )
    }

    pub(super) fn access_align(&mut self, ty: &Type) -> usize {
        let natural = ty.align().min(REGION_ALIGN);
        self.choose(&[natural, natural, natural.div_ceil(2), 1])
    }

    /// Stores a value among other bytes, and loads one.
    pub(super) fn access_bytes(&mut self) {
        let (stored, other) = (self.any_type(), self.any_type());
        self.with_region(stored.store_size().max(other.store_size()), |generator, region| {
            let (value, align) = (generator.value(&stored), generator.access_align(&stored));
            let address = generator.address_within(region, stored.store_size(), align);
            let volatile = generator.choose(&["", "", "volatile "]);
            let store = format!("store {volatile}{value}, {address}, align {align}");
            generator.emit(&store);
            generator.result(&stored, format!("load {volatile}{stored}, {address}, align {align}"));
            if !stored.is_dense() {
                // The store left padding or an address, neither of which may be observed.
                let size = Value::new(&Type::Int(32), stored.store_size());
                generator.transfer("memset", &address, &Value::new(&Type::Int(8), 0), &size);
            }
            if other.is_dense() {
                let align = generator.access_align(&other);
                let address = generator.address_within(region, other.store_size(), align);
                generator.float_result(&other, format!("load {other}, {address}, align {align}"));
            }
            store
        });
    }

    /// Changes a member of an aggregate in a variable of its own type.
    pub(super) fn access_members(&mut self) {
        let ty = self.aggregate_type();
        let variable = match self.choose(&[PRIVATE, PRIVATE, LOCAL]) {
            PRIVATE => self.alloca(&ty, ty.align()),
            space => self.variable(space, "global", &format!("{ty} undef"), ty.align()),
        };
        let whole = self.value(&ty);
        self.emit(format!("store {whole}, {variable}"));
        self.visit_members(&variable, &ty, true);
    }

    /// Reads a member of the `ty` at `base`, and perhaps writes one and reads the whole.
    pub(super) fn visit_members(&mut self, base: &Value, ty: &Type, writable: bool) {
        let (address, member, align) = self.member_address(base, ty);
        self.result(&member, format!("load {member}, {address}, align {align}"));
        if writable {
            let (address, member, align) = self.member_address(base, ty);
            let value = self.value(&member);
            self.emit(format!("store {value}, {address}, align {align}"));
        }
        self.result(ty, format!("load {ty}, {base}"));
    }

    /// Returns the address of a random member, reached by indices or in bytes, with its type and
    /// alignment.
    fn member_address(&mut self, base: &Value, ty: &Type) -> (Value, Type, usize) {
        let (indices, types) = self.path(ty);
        let member = types[indices.len()].clone();
        let is_packed =
            types[..indices.len()].iter().any(|ty| matches!(ty, Type::Struct { packed: true, .. }));
        let align = if is_packed { 1 } else { member.align() };
        if self.rng.bool() {
            let offset = indices.iter().zip(&types).map(|(&index, ty)| ty.offset(index)).sum();
            return (self.advance(base, offset), member, align);
        }
        let mut operands = vec![base.clone(), Value::new(&Type::Int(64), 0)];
        for (index, ty) in indices.iter().zip(&types) {
            let index_type =
                self.choose(&[Type::Int(8), Type::Int(24), Type::Int(64), Type::Int(128)]);
            operands.push(match ty {
                Type::Array(count, _) => self.index(&index_type, *count),
                _ => Value::new(&Type::Int(32), index),
            });
        }
        (
            self.temporary(&base.ty, format!("getelementptr inbounds {ty}, {}", list(operands))),
            member,
            align,
        )
    }

    pub(super) fn memory_intrinsic(&mut self) {
        let longest = self.choose(&[4, 16, 40]);
        self.with_region(longest, |generator, region| {
            let length = generator.choose(&[Type::Int(32), Type::Int(64)]);
            let (length, target) = (
                generator.index(&length, longest + 1),
                generator.address_within(region, longest, 1),
            );
            let name = generator.choose(&["memset", "memcpy", "memmove"]);
            let source = match name {
                "memset" => generator.value(&Type::Int(8)),
                "memmove" => generator.address_within(region, longest, 1),
                _ => {
                    let contents = generator.random_bytes(longest);
                    generator.input(&contents, 1)
                }
            };
            let is_inline =
                name != "memmove" && !length.text.starts_with('%') && generator.rng.bool();
            let name = if is_inline { &format!("{name}.inline") } else { name };
            generator.transfer(name, &target, &source, &length)
        });
    }

    pub(super) fn masked_access(&mut self) {
        let element = self.native_integer_type();
        let ty = self.vector_of(element.clone());
        self.with_region(ty.store_size(), |generator, region| {
            let (value, mask) =
                (generator.value(&ty), generator.value(&ty.with_element(Type::Int(1))));
            let forms = [("load", "store"), ("gather", "scatter"), ("expandload", "compressstore")];
            // The last pair exists only for address space 0.
            let is_private = region.start.ty == Type::Pointer(PRIVATE);
            let (load, store) = generator.choose(&forms[..2 + usize::from(is_private)]);
            let address = if load == "gather" {
                let indices = generator
                    .below(&ty.with_element(Type::Int(32)), region.size / element.store_size());
                let pointers = ty.with_element(region.start.ty.clone());
                generator.temporary(
                    &pointers,
                    format!("getelementptr {element}, {}, {indices}", region.start),
                )
            } else {
                generator.address_within(region, ty.store_size(), element.align())
            };
            let suffix = match load {
                "expandload" => ty.mangled(),
                _ => format!("{}.{}", ty.mangled(), address.ty.mangled()),
            };
            let address =
                Value::new(&address.ty, format!("align {} {}", element.align(), address.text));
            let call = generator.intrinsic(
                &format!("{ty} @llvm.masked.{load}.{suffix}"),
                &[&address, &mask, &value],
            );
            generator.result(&ty, call);
            let value = generator.value(&ty);
            generator
                .call_intrinsic(&format!("masked.{store}.{suffix}"), &[&value, &address, &mask])
        });
    }

    pub(super) fn atomic(&mut self) {
        let ty = match self.rng.u8(..8) {
            0 => Type::Pointer(GLOBAL),
            1 | 2 => self.float_type(),
            _ => self.native_integer_type(),
        };
        self.with_region(ty.store_size(), |generator, region| {
            let align = ty.align();
            let address = generator.address_within(region, align, align);
            let (scope, old) = (generator.choose_alternatives(SCOPES), generator.value(&ty));
            let ordering = generator.choose_alternatives("[unordered|monotonic|release|seq_cst]");
            generator
                .emit(format!("store atomic {old}, {address} {scope}{ordering}, align {align}"));
            let update = generator.atomic_update(&address, &old, &scope);
            let ordering = generator.choose_alternatives("[unordered|monotonic|acquire|seq_cst]");
            let mut new = generator.temporary(
                &ty,
                format!("load atomic {ty}, {address} {scope}{ordering}, align {align}"),
            );
            if ty.is_float() {
                // The update may have left any NaN, or either zero.
                let positive = generator.temporary(&ty, format!("fadd {new}, 0.0"));
                new = generator.canonicalise(&positive);
                generator.emit(format!("store {new}, {address}"));
            }
            if ty.has_pointer() {
                // An address may not be observed.
                generator.emit(format!("store i64 0, {address}"));
            }
            generator.publish(&new, &format!("the value left by {update}"));
            update
        });
    }

    /// Emits a `cmpxchg` or an `atomicrmw` on `address`, which holds `old`, and returns its text.
    pub(super) fn atomic_update(&mut self, address: &Value, old: &Value, scope: &str) -> String {
        let (ty, value) = (&old.ty, self.value(&old.ty));
        let ordering = self.choose_alternatives(ORDERINGS);
        let (result, update) = if !ty.is_float() && self.one_in(4) {
            let expected =
                if ty.has_pointer() || self.rng.bool() { old.clone() } else { self.value(ty) };
            let failure = self.choose_alternatives("[monotonic|acquire|seq_cst]");
            let update =
                format!("cmpxchg {address}, {expected}, {value} {scope}{ordering} {failure}");
            (Type::pair(ty.clone(), Type::Int(1)), update)
        } else {
            let operation = self.choose_alternatives(match ty {
                Type::Int(_) => INTEGER_ATOMICS,
                Type::Float(_) => FLOAT_ATOMICS,
                _ => "xchg",
            });
            (ty.clone(), format!("atomicrmw {operation} {address}, {value} {scope}{ordering}"))
        };
        self.result(&result, &update);
        if self.one_in(4) {
            let ordering = self.choose_alternatives("[acquire|release|acq_rel|seq_cst]");
            self.emit(format!("fence {scope}{ordering}"));
        }
        update
    }
}
