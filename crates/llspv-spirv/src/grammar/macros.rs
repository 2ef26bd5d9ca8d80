//! The macros with which `generated/names.rs` declares a newtype for each kind in the grammar.

/// Declares the newtype of a kind, with a constant for each of its names.
macro_rules! values {
    ($ty:ident: $($name:ident = $value:literal,)*) => {
        #[doc = concat!("A number of the kind `", stringify!($ty), "`.")]
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        pub struct $ty(pub u32);

        #[allow(non_upper_case_globals, reason = "spelled as in the specification")]
        impl $ty {
            $(pub const $name: Self = Self($value);)*
        }

        impl $ty {
            /// Finds a name or an alias.
            #[inline]
            pub fn from_name(name: &str) -> Option<Self> {
                Kind::$ty.find(name).map(|found| Self(found.value))
            }

            /// Returns the specification's name, or the empty string if this number has none.
            #[inline]
            pub fn name(self) -> &'static str {
                crate::Enumerant::from(self).name().unwrap_or_default()
            }

            /// Returns every value that has a name, in numerical order.
            #[inline]
            pub fn all() -> impl Iterator<Item = Self> {
                Kind::$ty.enumerants().map(|found| Self(found.value))
            }

            /// Returns an instruction's operands, or those that follow an enumerant.
            #[inline]
            pub fn operands(self) -> &'static [crate::OperandInfo] {
                crate::Enumerant::from(self).operands()
            }
        }

        impl From<$ty> for crate::Enumerant {
            #[inline]
            fn from(value: $ty) -> Self {
                Self { kind: Kind::$ty, value: value.0 }
            }
        }

        impl crate::Operands for $ty {
            #[inline]
            fn write(&self, out: &mut crate::builder::Encoder<'_>) {
                crate::Enumerant::from(*self).write(out);
            }
        }

        impl std::fmt::Display for $ty {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                crate::Enumerant::from(*self).spell(f)
            }
        }

        impl std::fmt::Debug for $ty {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Display::fmt(self, f)
            }
        }
    };
}

/// Declares the newtype of a kind whose values are bits that can be combined.
macro_rules! mask {
    ($ty:ident: $($constants:tt)*) => {
        values! { $ty: $($constants)* }

        impl $ty {
            /// Combines two masks as `|` does, but can be used in a constant.
            #[inline]
            pub const fn union(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }

        impl std::ops::BitOr for $ty {
            type Output = Self;

            #[inline]
            fn bitor(self, other: Self) -> Self {
                self.union(other)
            }
        }

        impl std::ops::BitOrAssign for $ty {
            #[inline]
            fn bitor_assign(&mut self, other: Self) {
                self.0 |= other.0;
            }
        }
    };
}
