//! Generates the step of a shader that tests llspv's handling of pointers.
//!
//! Vulkan's logical addressing has no pointer arithmetic and no casts, so llspv has to trace each
//! address back to an object and a path of members. This step makes that as hard as it can: it
//! chooses among objects at run time, offsets by bytes, steps out of an array and back, and reads
//! memory as other types.

use std::mem;

use super::function::{Function, Value};
use super::memory::Region;
use super::resources::ObjectKind;
use super::types::{Type, list};
use super::{FILLER, Generator};

/// The kinds of object to choose from. Function variables are listed twice, to be twice as likely.
const KINDS: [ObjectKind; 8] = {
    use ObjectKind::*;
    [Function, Function, Private, GroupShared, Element, Scratch, Uniform, PushConstant]
};

/// A few objects of one type and kind, among which a pointer may choose.
struct Group {
    ty: Type,
    kind: ObjectKind,
    addresses: Vec<Value>,
    /// Whether the padding is defined too, so that any byte may be read.
    is_raw: bool,
}

impl Generator {
    /// Makes a group of objects, accesses some of their members, and observes the objects.
    pub(super) fn access_objects(&mut self) {
        let (ty, count, is_raw) = (self.memory_type(3), self.rng.usize(1..=3), self.one_in(4));
        let group = self.group(&KINDS, ty, count, is_raw);
        for _ in 0..self.rng.usize(1..=4) {
            let (address, member, align) = self.some_member(&group);
            match self.rng.u8(..9) {
                0 | 1 => self.copy_member(&group, &address, &member),
                2 | 3 if is_raw || member.is_dense() => self.reinterpret(
                    &group,
                    Region { start: address, size: member.store_size() },
                    align,
                ),
                4 | 5 if let Type::Array(count, element) = &member => {
                    self.shift_elements(&group, &address, (*count, element), align)
                }
                6 if matches!(member, Type::Int(32 | 64))
                    && align >= member.size()
                    && group.is_shared() =>
                {
                    let old = self.temporary(&member, format!("load {member}, {address}"));
                    self.atomic_update(&address, &old, "syncscope(\"device\") ");
                }
                _ => self.load_and_store(&group, &address, &member, align),
            }
        }
        self.observe_group(&group, count);
    }

    /// Returns a type for an object, nested at most `levels` deep. It is mostly one that HLSL has,
    /// and some arrays are long enough for llspv to copy them in a loop.
    fn memory_type(&mut self, levels: usize) -> Type {
        let bits = self.choose(&[32, 32, 32, 32, 32, 16, 64]);
        let scalar = match self.rng.u8(..16) {
            0 => Type::Int(8),
            1..6 => Type::Float(bits),
            _ => Type::Int(bits),
        };
        let ty = match self.rng.usize(..2 + 2 * levels) {
            0 => scalar,
            1 => Type::vector(self.choose(&[1, 2, 2, 3, 3, 4, 4, 6]), scalar),
            roll if roll % 2 == 0 => {
                Type::Array(self.choose(&[1, 2, 3, 4, 10]), Box::new(self.memory_type(levels - 1)))
            }
            _ => Type::Struct {
                packed: self.one_in(3),
                fields: (0..self.rng.usize(1..=4)).map(|_| self.memory_type(levels - 1)).collect(),
            },
        };
        if ty.bits() > 1024 { self.memory_type(levels) } else { ty }
    }

    /// Makes and initialises `count` objects of one of `kinds`.
    fn group(&mut self, kinds: &[ObjectKind], ty: Type, count: usize, is_raw: bool) -> Group {
        let kind = self.choose(kinds);
        let addresses = self.objects(kind, &ty, count);
        for address in addresses.iter().take(count).filter(|_| kind.is_writable()) {
            if is_raw {
                let contents = self.random_bytes(ty.size());
                let (contents, size) =
                    (self.input(&contents, 8), Value::new(&Type::Int(32), ty.size()));
                self.transfer("memcpy", address, &contents, &size);
            } else if kind != ObjectKind::Private
                && (kind != ObjectKind::Element || self.rng.bool())
            {
                let value = self.value(&ty);
                self.emit(format!("store {value}, {address}"));
            }
        }
        Group { ty, kind, addresses, is_raw }
    }

    /// Observes the contents of the group's first `count` objects, if they can have changed.
    fn observe_group(&mut self, group: &Group, count: usize) {
        let ty = &group.ty;
        for address in group.addresses.iter().take(count).filter(|_| group.kind.is_writable()) {
            if group.is_raw {
                let copy =
                    self.output(&vec![FILLER; ty.size()], 8, &format!("the bytes at {address}"));
                self.transfer("memcpy", &copy, address, &Value::new(&Type::Int(64), ty.size()));
                continue;
            }
            self.float_result(ty, format!("load {ty}, {address}"));
            if group.kind == ObjectKind::Element {
                // The padding is undefined, and in the buffer that is compared.
                let size = Value::new(&Type::Int(32), ty.size());
                self.transfer("memset", address, &Value::new(&Type::Int(8), 0), &size);
            }
        }
    }

    /// Returns one of some pointers or handles, which may reach its user through a `select`, a phi,
    /// a call or a variable.
    pub(super) fn one_of(&mut self, values: &[Value]) -> Value {
        let (first, second) = (self.choose(values), self.choose(values));
        let (ty, condition) = (&first.ty, self.condition());
        match self.rng.u8(..8) {
            0 | 1 => self.temporary(ty, format!("select {condition}, {first}, {second}")),
            2 => {
                let (from, [other, end]) =
                    (self.function.current, [(); 2].map(|()| self.function.block()));
                self.emit(format!("br {condition}, label {end}, label {other}"));
                self.function.current = other;
                self.emit(format!("br label {end}"));
                self.function.current = end;
                let phi = Value::new(ty, self.name("%v"));
                self.function.phi(end, &phi, &[(first.clone(), from), (second, other)]);
                phi
            }
            3 => {
                let (name, caller) =
                    (self.symbol("pick"), mem::replace(&mut self.function, Function::new()));
                let chosen = self.one_of(&[Value::new(ty, "%first"), Value::new(ty, "%second")]);
                self.emit(format!("ret {chosen}"));
                let header =
                    format!("define internal {ty} {name}({ty} %first, {ty} %second) noinline");
                self.finish_function(&header, caller);
                self.temporary(ty, format!("call {ty} {name}({first}, {second})"))
            }
            4 => {
                let pair = self.alloca(format!("[2 x {ty}]"), 8);
                let at = |generator: &mut Self, index: &dyn std::fmt::Display| {
                    generator.temporary(&pair.ty, format!("getelementptr {ty}, {pair}, {index}"))
                };
                for (index, value) in [("i32 0", &first), ("i32 1", &second)] {
                    let address = at(self, &index);
                    self.emit(format!("store {value}, {address}"));
                }
                // Only handles can be kept in an array that is indexed at run time.
                let index = if let Type::Handle(_) = ty {
                    self.index(&Type::Int(32), 2)
                } else {
                    Value::new(&Type::Int(32), 1)
                };
                let address = at(self, &index);
                self.temporary(ty, format!("load {ty}, {address}"))
            }
            _ => first,
        }
    }

    /// Returns the address of a member of one of the objects, with its type and alignment. The
    /// address may itself be a choice among several members.
    fn some_member(&mut self, group: &Group) -> (Value, Type, usize) {
        let (address, member, mut align) = self.descend(group);
        let mut addresses = vec![address];
        for _ in 0..self.choose(&[0, 0, 3]) {
            let (address, other, other_align) = self.descend(group);
            if other == member {
                addresses.push(address);
                align = align.min(other_align);
            }
        }
        let address =
            if addresses.len() > 1 { self.one_of(&addresses) } else { addresses.remove(0) };
        (address, member, self.choose(&[align, align, 1]))
    }

    /// Follows a random path of members into one of the objects. Returns the address, type and
    /// alignment at its end.
    fn descend(&mut self, group: &Group) -> (Value, Type, usize) {
        let (mut address, mut ty) = (self.one_of(&group.addresses), group.ty.clone());
        let mut align = ty.align().min(16);
        while !self.one_in(5) {
            let offset;
            (address, offset, ty) = match &ty {
                Type::Struct { fields, .. } => {
                    let field = self.rng.usize(..fields.len());
                    let address = match self.rng.bool() {
                        true => self.advance(&address, ty.offset(field)),
                        false => self.temporary(
                            &address.ty,
                            format!("getelementptr inbounds {ty}, {address}, i32 0, i32 {field}"),
                        ),
                    };
                    (address, ty.offset(field), fields[field].clone())
                }
                Type::Array(count, element) | Type::Vector(count, element) => (
                    self.element_address(&address, element, *count),
                    element.size(),
                    (**element).clone(),
                ),
                _ => break,
            };
            align = 1 << (align | offset).trailing_zeros();
        }
        (address, ty, align)
    }

    /// Returns the address of any one of `count` elements, in one of the forms that optimisers give
    /// it.
    fn element_address(&mut self, start: &Value, element: &Type, count: usize) -> Value {
        let (size, integer) = (element.size(), Type::Int(self.choose(&[32, 32, 64, 16])));
        let (index, bias) = (self.index(&integer, count), self.rng.usize(..=count));
        let step = |generator: &mut Self, from: &Value, how: String, by: &Value| {
            generator.temporary(&start.ty, format!("getelementptr {how}, {from}, {by}"))
        };
        match self.rng.u8(..7) {
            0 => step(self, start, format!("inbounds nuw [{size} x i8]"), &index),
            1 => {
                let bytes = self.temporary(&integer, format!("mul nuw nsw {index}, {size}"));
                step(self, start, "inbounds i8".into(), &bytes)
            }
            2 => {
                let (middle, rest) = (
                    self.advance(start, bias * size),
                    self.temporary(&integer, format!("sub {index}, {bias}")),
                );
                step(self, &middle, format!("inbounds {element}"), &rest)
            }
            3 => {
                let beyond = self.temporary(&integer, format!("add {index}, {bias}"));
                let beyond = step(self, start, element.to_string(), &beyond);
                step(self, &beyond, element.to_string(), &Value::new(&integer, -(bias as i64)))
            }
            4 => {
                let before =
                    step(self, start, element.to_string(), &Value::new(&integer, -(bias as i64)));
                let beyond = self.temporary(&integer, format!("add {index}, {bias}"));
                step(self, &before, element.to_string(), &beyond)
            }
            _ => {
                let indices = list([&Value::new(&integer, 0), &index]);
                self.temporary(
                    &start.ty,
                    format!("getelementptr inbounds [{count} x {element}], {start}, {indices}"),
                )
            }
        }
    }

    fn load_and_store(&mut self, group: &Group, address: &Value, ty: &Type, align: usize) {
        self.float_result(ty, format!("load {ty}, {address}, align {align}"));
        if group.can_store(ty) {
            let value = self.value(ty);
            self.emit(format!("store {value}, {address}, align {align}"));
        }
    }

    /// Accesses a part of a region as another type, or as bytes.
    fn reinterpret(&mut self, group: &Group, region: Region, align: usize) {
        let ty = if self.rng.bool() { self.memory_type(1) } else { self.any_type() };
        if ty.is_dense() && (1..=region.size).contains(&ty.store_size()) {
            let unit = self.access_align(&ty);
            let address = self.address_within(&region, ty.store_size(), unit);
            return self.load_and_store(group, &address, &ty, unit.min(align));
        }
        if group.kind.is_writable() {
            let unit = self.choose(&[1, 2, 4, 4]).min(1 << region.size.ilog2());
            let most = self.rng.usize(1..=region.size / unit);
            let [target, source] =
                [(); 2].map(|()| self.address_within(&region, most * unit, unit));
            let count = self.index(&Type::Int(32), most + 1);
            let length = self.temporary(&count.ty, format!("mul {count}, {unit}"));
            let (length, byte) = (
                self.choose(&[length, Value::new(&count.ty, most * unit)]),
                self.value(&Type::Int(8)),
            );
            let (name, source) = self.choose(&[("memmove", source), ("memset", byte)]);
            self.transfer(name, &target, &source, &length);
        }
    }

    /// Copies a member to or from an object of its own.
    fn copy_member(&mut self, group: &Group, address: &Value, ty: &Type) {
        // Two groups in the scratch buffers would overlap.
        let kinds: Vec<_> =
            KINDS.into_iter().filter(|&it| it != ObjectKind::Scratch || it != group.kind).collect();
        let other = self.group(&kinds, ty.clone(), 1, group.is_raw);
        let (own, size) = (&other.addresses[0], Value::new(&Type::Int(64), ty.store_size()));
        if other.kind.is_writable() && (self.rng.bool() || !group.kind.is_writable()) {
            self.transfer("memcpy", own, address, &size);
        } else if group.kind.is_writable() {
            self.transfer("memcpy", address, own, &size);
        }
        self.observe_group(&other, 1);
    }

    /// Steps a pointer over an array, up or down, and moves each element to the next.
    fn shift_elements(
        &mut self,
        group: &Group,
        start: &Value,
        (count, ty): (usize, &Type),
        align: usize,
    ) {
        let (align, end) =
            (1 << (align | ty.size()).trailing_zeros(), self.advance(start, count * ty.size()));
        let (by, from) = self.choose(&[(1, start), (-1, &end)]);
        let (first, entry) = (self.value(ty), self.function.current);
        let [body, after] = [(); 2].map(|()| self.function.block());
        self.emit(format!("br label {body}"));
        self.function.current = body;
        let (cursor, carried) =
            (Value::new(&start.ty, self.name("%v")), Value::new(ty, self.name("%v")));
        let next =
            self.temporary(&start.ty, format!("getelementptr inbounds {ty}, {cursor}, i32 {by}"));
        let address = if by == 1 { &cursor } else { &next };
        let loaded = self.temporary(ty, format!("load {ty}, {address}, align {align}"));
        if group.can_store(ty) {
            self.emit(format!("store {carried}, {address}, align {align}"));
        }
        // A test of the pointer makes `opt` count the rounds with `ptrtoint`, which no shader has.
        let round = Value::new(&Type::Int(32), self.name("%v"));
        let done = self.temporary(&round.ty, format!("add {round}, 1"));
        let again = self.compare("icmp ult", &done, &count.to_string());
        self.emit(format!("br {again}, label {body}, label {after}"));
        self.function.phi(body, &cursor, &[(from.clone(), entry), (next, body)]);
        self.function.phi(body, &carried, &[(first, entry), (loaded.clone(), body)]);
        self.function.phi(body, &round, &[(Value::new(&round.ty, 0), entry), (done, body)]);
        self.function.current = after;
        self.float_result(ty, format!("freeze {loaded}"));
        let (comparison, any) = (
            self.choose_alternatives("icmp [eq|ne|ult|ule|ugt]"),
            self.element_address(start, ty, count),
        );
        self.result(&Type::Int(1), format!("{comparison} {any}, {}", cursor.text));
    }
}

impl Group {
    /// Whether a `ty` may be stored in these objects. A store leaves padding undefined, which must
    /// not happen where all bytes are observed.
    fn can_store(&self, ty: &Type) -> bool {
        self.kind.is_writable() && (!self.is_raw || ty.is_dense())
    }

    /// Whether other invocations can see these objects, which atomics require.
    fn is_shared(&self) -> bool {
        matches!(self.kind, ObjectKind::GroupShared | ObjectKind::Element | ObjectKind::Scratch)
    }
}
