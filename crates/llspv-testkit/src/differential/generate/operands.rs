//! Chooses the types of a generated program, and finds or makes the operands that its steps need.
//! The types favour what SPIR-V lacks and llspv has to expand, such as `i24` and `<5 x i8>`.

use fastrand::Rng;

use super::function::Value;
use super::types::{CONSTANT, GENERIC, GLOBAL, Type, list};
use super::{Generator, TABLE_BYTES, numbers};

const WIDEST: usize = 320;

pub fn pick_width(rng: &mut Rng) -> usize {
    match rng.u8(..16) {
        0 | 1 => 1,
        2..4 => rng.usize(2..8),
        4..6 => rng.usize(9..64),
        6..8 => 8 * rng.usize(1..=8),
        8..12 => 8 << rng.usize(..4),
        12 => 128,
        13 => rng.usize(65..128),
        14 => 32 * rng.usize(3..=8),
        _ => rng.usize(129..=WIDEST),
    }
}

pub fn pick_length(rng: &mut Rng) -> usize {
    match rng.u8(..10) {
        0..5 => rng.usize(1..=4),
        5..8 => rng.usize(5..=8),
        8 => 16,
        _ => rng.usize(9..=33),
    }
}

/// Returns the most lanes that a vector of `element` may have, which keeps the code for one
/// operation small.
fn most_lanes(element: &Type) -> usize {
    match element {
        Type::Pointer(_) => 6,
        _ if element.bits() > 64 => 3,
        _ => 1056 / element.bits().max(32),
    }
}

impl Generator {
    pub(super) fn integer_type(&mut self) -> Type {
        Type::Int(self.choose(&self.widths.clone()))
    }

    pub(super) fn float_type(&mut self) -> Type {
        Type::Float(self.choose(&[16, 32, 32, 64, 64]))
    }

    pub(super) fn native_integer_type(&mut self) -> Type {
        Type::Int(self.choose(&[8, 16, 32, 64]))
    }

    fn scalar_type(&mut self) -> Type {
        match self.rng.u8(..8) {
            0 if !self.is_shader() => {
                Type::Pointer(self.choose(&[GLOBAL, GLOBAL, CONSTANT, GENERIC]))
            }
            1 | 2 => self.float_type(),
            _ => self.integer_type(),
        }
    }

    pub(super) fn vector_of(&mut self, element: Type) -> Type {
        Type::vector(self.choose(&self.lengths.clone()).min(most_lanes(&element)), element)
    }

    pub(super) fn vector_type(&mut self) -> Type {
        let element = self.scalar_type();
        self.vector_of(element)
    }

    /// Returns `element` or a vector of it.
    pub(super) fn shaped(&mut self, element: Type) -> Type {
        if self.one_in(3) { self.vector_of(element) } else { element }
    }

    /// Returns both elements as scalars, or as vectors of one length.
    pub(super) fn shaped_alike(&mut self, first: Type, second: Type) -> (Type, Type) {
        let shape =
            self.shaped(if first.bits() > second.bits() { first.clone() } else { second.clone() });
        (shape.with_element(first), shape.with_element(second))
    }

    /// Returns the type of an earlier value that is not too large and satisfies `test`. It returns
    /// `None` if there is none, and at random half of the time.
    pub(super) fn known_type(&mut self, test: fn(&Type) -> bool) -> Option<Type> {
        let is_small = |ty: &Type| ty.width() <= WIDEST && ty.lanes() <= most_lanes(ty.element());
        let types = self.function.values.iter().map(|value| value.ty.clone());
        let types: Vec<_> = types.filter(|ty| test(ty) && is_small(ty)).collect();
        self.rng.choice(types).filter(|_| self.rng.bool())
    }

    pub(super) fn any_type(&mut self) -> Type {
        self.known_type(|_| true).unwrap_or_else(|| self.type_within(2))
    }

    fn type_within(&mut self, levels: usize) -> Type {
        match self.rng.u8(..5) {
            0 if levels > 0 => self.aggregate_within(levels),
            1 => self.vector_type(),
            _ => self.scalar_type(),
        }
    }

    pub(super) fn aggregate_type(&mut self) -> Type {
        self.aggregate_within(2)
    }

    fn aggregate_within(&mut self, levels: usize) -> Type {
        let count = if self.one_in(16) { 0 } else { self.rng.usize(1..=3) };
        if self.one_in(3) {
            return Type::Array(count, Box::new(self.type_within(levels - 1)));
        }
        Type::Struct {
            packed: self.one_in(4),
            fields: (0..count).map(|_| self.type_within(levels - 1)).collect(),
        }
    }

    /// Returns a value of type `ty`: an earlier one, a constant or a new input.
    pub(super) fn value(&mut self, ty: &Type) -> Value {
        let known: Vec<_> =
            self.function.values.iter().filter(|value| value.ty == *ty).cloned().collect();
        match self.rng.u8(..8) {
            0 => self.constant(ty),
            // With few to choose from, an operation would too often get the same value twice.
            roll if usize::from(roll) <= (2 * known.len()).min(5) => self.choose(&known),
            _ => {
                let value = self.fresh(ty);
                self.function.values.push(value.clone());
                value
            }
        }
    }

    /// Returns a new value that comes from the inputs, so that no optimiser can know it.
    pub(super) fn fresh(&mut self, ty: &Type) -> Value {
        if let Some(members) = ty.members() {
            let start = if members.is_empty() {
                "zeroinitializer"
            } else {
                self.choose(&["poison", "undef", "zeroinitializer"])
            };
            return members.iter().enumerate().fold(
                Value::new(ty, start),
                |whole, (index, member)| {
                    let member = self.value(member);
                    self.temporary(ty, format!("insertvalue {whole}, {member}, {index}"))
                },
            );
        }
        match *ty.element() {
            Type::Pointer(space) => self.fresh_pointer(ty, space),
            _ => self.load_input(ty, "load"),
        }
    }

    fn number(&mut self, scalar: &Type) -> Vec<u8> {
        let pick = match (self.is_shader(), self.has_subnormals) {
            (true, _) => numbers::pick_for_shader,
            (_, true) => numbers::pick,
            _ => numbers::pick_without_subnormals,
        };
        pick(&mut self.rng, scalar)
    }

    /// Adds a random scalar or vector to the inputs, and reads it with `load`, which is the
    /// instruction's keywords.
    pub(super) fn load_input(&mut self, ty: &Type, load: &str) -> Value {
        let stored = if ty.is_int() {
            ty.with_element(Type::Int(ty.width().next_multiple_of(8)))
        } else {
            ty.clone()
        };
        let mut bytes = Vec::new();
        for _ in 0..ty.lanes() {
            bytes.extend(self.number(ty.element()));
            // The bits that truncation drops must not matter.
            *bytes.last_mut().expect("a number has bytes") |=
                !(u8::MAX >> (stored.width() - ty.width())) & self.rng.u8(..);
        }
        let align = stored.align().min(16);
        let address = self.input(&bytes, align);
        let loaded = self.temporary(&stored, format!("{load} {stored}, {address}, align {align}"));
        if stored == *ty { loaded } else { self.temporary(ty, format!("trunc {loaded} to {ty}")) }
    }

    fn fresh_pointer(&mut self, ty: &Type, space: u32) -> Value {
        let table = match space {
            CONSTANT => self.table(CONSTANT),
            _ => Value::new(&Type::Pointer(GLOBAL), "%input"),
        };
        let offset = ty.with_element(self.choose(&[Type::Int(8), Type::Int(32), Type::Int(64)]));
        let offset = self.below(&offset, TABLE_BYTES);
        let pointer = self.temporary(
            &ty.with_element(table.ty.clone()),
            format!("getelementptr i8, {table}, {offset}"),
        );
        if pointer.ty == *ty {
            pointer
        } else {
            self.temporary(ty, format!("addrspacecast {pointer} to {ty}"))
        }
    }

    /// Returns an integer of type `ty` that is at least 0 and less than `limit`, which that type
    /// must be able to hold.
    pub(super) fn below(&mut self, ty: &Type, limit: usize) -> Value {
        let value = self.value(ty);
        let masked =
            self.temporary(ty, format!("and {value}, {}", ty.splat(limit.next_power_of_two() - 1)));
        if limit.is_power_of_two() {
            return masked;
        }
        let fits = self.compare("icmp ult", &masked, &ty.splat(limit));
        let other = self.rng.usize(..limit);
        self.keep_if(&fits, &masked, &ty.splat(other))
    }

    /// Does as [`Self::below`], but often returns a constant.
    pub(super) fn index(&mut self, ty: &Type, limit: usize) -> Value {
        if self.one_in(3) {
            Value::new(ty, ty.splat(self.rng.usize(..limit)))
        } else {
            self.below(ty, limit)
        }
    }

    pub(super) fn constant(&mut self, ty: &Type) -> Value {
        let mut constants =
            |types: &[Type]| list(types.iter().map(|ty| self.constant(ty)).collect::<Vec<_>>());
        let text = match ty {
            Type::Vector(lanes, element) => {
                format!("<{}>", constants(&vec![(**element).clone(); *lanes]))
            }
            Type::Array(count, element) => {
                format!("[{}]", constants(&vec![(**element).clone(); *count]))
            }
            Type::Struct { packed: true, fields } => format!("<{{ {} }}>", constants(fields)),
            Type::Struct { fields, .. } => format!("{{ {} }}", constants(fields)),
            Type::Pointer(space) => return self.constant_pointer(*space),
            _ => numbers::literal(ty, &self.number(ty)),
        };
        // LLVM reads `[]` as undefined.
        let is_zero = ty.bits() == 0 || !ty.has_pointer() && self.one_in(24);
        Value::new(ty, if is_zero { "zeroinitializer".to_owned() } else { text })
    }
}
