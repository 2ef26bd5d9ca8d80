//! Reads what a kernel says about the blocks that it is launched in, as CUDA's `__launch_bounds__`
//! and OpenCL's `reqd_work_group_size` do.

use llspv_ir::{Fault, Func, MdKind, Module, Result, Site};

/// The extents in `x`, `y` and `z`.
pub(crate) type Shape = [u32; 3];

/// The limits on how a kernel is launched, and on the registers that it may use.
pub(crate) struct LaunchBounds {
    /// The threads that each block has.
    pub block: Option<Shape>,
    /// A shape that has as many threads as a block may have.
    pub largest_block: Option<Shape>,
    /// How many blocks should fit on one multiprocessor.
    pub least_resident_blocks: Option<u32>,
    pub most_registers: Option<u32>,
    /// The blocks that each cluster has. Zeros leave the shape to the launch, which must give one.
    pub cluster: Option<Shape>,
    pub most_blocks_in_cluster: Option<u32>,
    /// Whether the launch counts clusters where it would count blocks.
    pub counts_clusters: bool,
}

impl LaunchBounds {
    /// Reads a kernel's attributes, or else the metadata of OpenCL and SYCL.
    pub fn of(module: &Module, kernel: Func) -> Result<Self> {
        let function = &module.functions[kernel];
        let malformed = |name: &str| {
            let message = format!("`{name}` must be one to three numbers below 2^32");
            Fault::invalid(message).at(Site::Function(kernel))
        };
        let of_attribute = |key| {
            let Some(list) = module.string_attribute(function.attributes, key) else {
                return Ok(None);
            };
            let number = |item: &[u8]| str::from_utf8(item).ok()?.trim().parse().ok();
            let numbers = list.split(|&byte| byte == b',').map(number);
            shape(numbers).map(Some).ok_or_else(|| malformed(key))
        };
        let of_either = |key, kind: MdKind| match function.attachments.get(kind) {
            Some(node) if of_attribute(key)?.is_none() => {
                let numbers = (0..module.metadata.items(node).len())
                    .map(|index| module.md_integer(node, index)?.try_into().ok());
                shape(numbers).map(Some).ok_or_else(|| malformed(kind.keyword()))
            }
            _ => of_attribute(key),
        };
        // As in CUDA's `__launch_bounds__(0)`, a zero sets no bound.
        let bound = |shape: Option<Shape>| shape.filter(|shape| !shape.contains(&0));
        let count = |shape| bound(shape).map(|[count, ..]| count);
        let largest_block = of_either("nvvm.maxntid", MdKind::MaxLinearWorkGroupSize)?;
        Ok(Self {
            block: bound(of_either("nvvm.reqntid", MdKind::ReqdWorkGroupSize)?),
            largest_block: bound(largest_block),
            least_resident_blocks: count(of_either("nvvm.minctasm", MdKind::MinWorkGroupsPerUnit)?),
            most_registers: count(of_attribute("nvvm.maxnreg")?),
            cluster: of_attribute("nvvm.cluster_dim")?,
            most_blocks_in_cluster: count(of_attribute("nvvm.maxclusterrank")?),
            counts_clusters: module
                .string_attribute(function.attributes, "nvvm.blocksareclusters")
                .is_some(),
        })
    }
}

/// Makes a shape of one to three numbers. The extents that are left out are 1.
fn shape(numbers: impl Iterator<Item = Option<u32>>) -> Option<Shape> {
    let (mut shape, mut count) = ([1; 3], 0);
    for number in numbers {
        *shape.get_mut(count)? = number?;
        count += 1;
    }
    (count > 0).then_some(shape)
}
