//! Reads the sizes that a kernel's attributes state, such as `!reqd_work_group_size`.

use llspv_ir::{Md, Module};
use smallvec::SmallVec;

/// Reads a size in so many dimensions, with 1 for those left out at the end. Returns `None` if the
/// number of work items is zero or does not fit in 32 bits.
pub(crate) fn required_sizes(
    module: &Module,
    node: Md,
    dimensions: usize,
) -> Option<SmallVec<[u32; 3]>> {
    let given = module.metadata.items(node).len();
    let size = |index| {
        if index < given { u32::try_from(module.md_integer(node, index)?).ok() } else { Some(1) }
    };
    let sizes: SmallVec<[u32; 3]> = (0..dimensions).map(size).collect::<Option<_>>()?;
    let work_items = sizes.iter().try_fold(1_u32, |product, &size| product.checked_mul(size))?;
    ((1..=dimensions).contains(&given) && work_items > 0).then_some(sizes)
}
