//! Union-find over what pointers point to.

use llspv_ir::{AddressSpace, Type, Types};

/// How many pointers may lead to one another. The bound keeps every walk short.
const MOST_INDIRECTIONS: usize = 8;

/// A set of pointers that point to the same type.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) struct Class(u32);

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Pointee {
    Unknown,
    /// Anything but a pointer.
    Type(Type),
    Pointer(AddressSpace, Class),
}

#[derive(Clone, Copy)]
struct Node {
    parent: Class,
    pointee: Pointee,
    /// Whether the pointee is declared, and not just what some access suggests.
    is_firm: bool,
}

#[derive(Default)]
pub(super) struct Classes(Vec<Node>);

impl Classes {
    pub fn add(&mut self, pointee: Pointee) -> Class {
        let class = Class(self.0.len() as u32);
        self.0.push(Node { parent: class, pointee, is_firm: pointee != Pointee::Unknown });
        class
    }

    #[inline]
    fn root(&mut self, mut class: Class) -> Class {
        loop {
            let parent = self.node(class).parent;
            if parent == class {
                return class;
            }
            let grandparent = self.node(parent).parent;
            self.node(class).parent = grandparent;
            class = grandparent;
        }
    }

    #[inline]
    fn node(&mut self, class: Class) -> &mut Node {
        &mut self.0[class.0 as usize]
    }

    #[inline]
    pub fn pointee(&mut self, class: Class) -> Pointee {
        let root = self.root(class);
        self.node(root).pointee
    }

    /// Replaces the pointee unless it is firm, and says whether it did.
    pub fn suggest(&mut self, class: Class, pointee: Pointee) -> bool {
        let root = self.root(class);
        let node = self.node(root);
        if !node.is_firm {
            node.pointee = pointee;
        }
        !node.is_firm
    }

    /// Joins two classes unless they conflict, which leaves a cast between them.
    pub fn unify(&mut self, mut a: Class, mut b: Class) {
        for _ in 0..MOST_INDIRECTIONS {
            (a, b) = (self.root(a), self.root(b));
            match (self.node(a).pointee, self.node(b).pointee) {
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
            inner = self.root(inner);
            match self.node(inner).pointee {
                _ if inner == unknown => return,
                Pointee::Pointer(_, next) => inner = next,
                _ => return self.node(unknown).parent = to,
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
