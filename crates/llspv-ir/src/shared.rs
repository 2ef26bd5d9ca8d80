//! Copy-on-write storage, which makes it cheap to copy a module for a helper thread.
//!
//! A helper seldom changes the functions, attributes or metadata of its copy, so those tables are
//! [`Shared`].

use std::ops::{Deref, DerefMut};

// This has no weak references, so its `make_mut` needs no locked instruction.
use triomphe::Arc;

/// A value that its clones share. Mutable access copies it first, unless no other clone exists.
#[derive(Clone, Default)]
pub struct Shared<T>(Arc<T>);

impl<T> Deref for Shared<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Clone> DerefMut for Shared<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        Arc::make_mut(&mut self.0)
    }
}

impl<'a, T> IntoIterator for &'a Shared<T>
where
    &'a T: IntoIterator,
{
    type Item = <&'a T as IntoIterator>::Item;
    type IntoIter = <&'a T as IntoIterator>::IntoIter;

    fn into_iter(self) -> Self::IntoIter {
        self.0.as_ref().into_iter()
    }
}
