//! The union-find structure behind pointee inference.
//!
//! Each class has a pointee, which is a type or, for pointers to pointers, another class. Unifying
//! two classes is first-order unification with an occurs check, except that a conflict is not an
//! error: the classes stay apart, and the writer casts between them.

use llspv_ir::{AddressSpace, Type, Types, UnionFind, entity_impl};

/// The most levels of pointers to pointers that are followed. The bound keeps every walk short.
const MOST_INDIRECTIONS: usize = 8;

/// A set of pointers that point to the same type.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) struct Class(u32);
entity_impl!(Class);

/// What the pointers of a class point to.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Pointee {
    Unknown,
    /// A type that is not a pointer, or an opaque pointer that must stay a pointer to `i8`.
    Type(Type),
    /// A pointer into this address space, which belongs to this class.
    Pointer(AddressSpace, Class),
}

/// The data kept at the root of each class.
#[derive(Clone, Copy)]
struct Node {
    pointee: Pointee,
    /// Whether the pointee is declared, so that no access may replace it.
    is_firm: bool,
}

pub(super) struct Classes(UnionFind<Class, Node>);

impl Classes {
    pub fn with_capacity(classes: usize) -> Self {
        Self(UnionFind::with_capacity(classes))
    }

    /// Adds a class. Its pointee is firm unless it is unknown.
    pub fn add(&mut self, pointee: Pointee) -> Class {
        self.0.add(Node { pointee, is_firm: pointee != Pointee::Unknown })
    }

    #[inline]
    pub fn pointee(&mut self, class: Class) -> Pointee {
        self.0.value(class).pointee
    }

    /// Replaces a class's pointee unless it is firm. Returns whether it was replaced.
    pub fn suggest(&mut self, class: Class, pointee: Pointee) -> bool {
        let node = self.0.value(class);
        if !node.is_firm {
            node.pointee = pointee;
        }
        !node.is_firm
    }

    /// Unifies two classes unless their pointees conflict, which leaves a cast between them.
    pub fn unify(&mut self, mut a: Class, mut b: Class) {
        for _ in 0..MOST_INDIRECTIONS {
            (a, b) = (self.0.root(a), self.0.root(b));
            match (self.0[a].pointee, self.0[b].pointee) {
                (Pointee::Unknown, _) => return self.bind(a, b),
                (_, Pointee::Unknown) => return self.bind(b, a),
                (Pointee::Pointer(space, inner), Pointee::Pointer(other_space, other))
                    if space == other_space =>
                {
                    (a, b) = (inner, other);
                }
                // The pointees either conflict or are equal already, and neither case needs a link.
                _ => return,
            }
        }
    }

    /// Merges the root `unknown` into `to`, unless `to` leads to it through pointers. This is the
    /// occurs check: no pointer type can point to itself.
    fn bind(&mut self, unknown: Class, to: Class) {
        let mut inner = to;
        for _ in 0..MOST_INDIRECTIONS {
            inner = self.0.root(inner);
            match self.0[inner].pointee {
                _ if inner == unknown => return,
                Pointee::Pointer(_, next) => inner = next,
                _ => return self.0.link(unknown, to),
            }
        }
    }

    /// Returns the type that a class points to, which is `i8` if nothing is known.
    pub fn resolve(&mut self, types: &mut Types, class: Class) -> Type {
        self.resolve_within(types, class, MOST_INDIRECTIONS)
    }

    fn resolve_within(&mut self, types: &mut Types, class: Class, depth: usize) -> Type {
        match self.pointee(class) {
            Pointee::Type(ty) => ty,
            Pointee::Pointer(space, inner) if depth > 0 => {
                let pointee = self.resolve_within(types, inner, depth - 1);
                types.typed_pointer(pointee, space)
            }
            _ => Type::I8,
        }
    }
}
