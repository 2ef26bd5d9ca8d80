//! Union-find over what pointers point to.

use llspv_ir::{AddressSpace, Type, Types, UnionFind, entity_impl};

/// How many pointers may lead to one another. The bound keeps every walk short.
const MOST_INDIRECTIONS: usize = 8;

/// A set of pointers that point to the same type.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) struct Class(u32);
entity_impl!(Class);

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Pointee {
    Unknown,
    /// Anything but a pointer.
    Type(Type),
    Pointer(AddressSpace, Class),
}

#[derive(Clone, Copy)]
struct Node {
    pointee: Pointee,
    /// Whether the pointee is declared, and not just what some access suggests.
    is_firm: bool,
}

#[derive(Default)]
pub(super) struct Classes(UnionFind<Class, Node>);

impl Classes {
    pub fn add(&mut self, pointee: Pointee) -> Class {
        self.0.add(Node { pointee, is_firm: pointee != Pointee::Unknown })
    }

    #[inline]
    pub fn pointee(&mut self, class: Class) -> Pointee {
        self.0.value(class).pointee
    }

    /// Replaces the pointee unless it is firm, and says whether it did.
    pub fn suggest(&mut self, class: Class, pointee: Pointee) -> bool {
        let node = self.0.value(class);
        if !node.is_firm {
            node.pointee = pointee;
        }
        !node.is_firm
    }

    /// Joins two classes unless they conflict, which leaves a cast between them.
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
                // Equal types need no link.
                _ => return,
            }
        }
    }

    /// Links an unknown root, unless it occurs in the other: no pointer type points to itself.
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

    /// The type that a class points to, which is `i8` if nothing is known.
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
