//! Metadata: a graph of tuples, strings and constants.
//!
//! A module reaches its nodes through named metadata (`!name = !{…}`), through attachments
//! (`!kind !0` on an instruction, a function or a variable), and through the `metadata` arguments
//! of calls. Debug information has a graph of its own, in [`debug`](crate::debug).

use std::ops::{Index, IndexMut};

use cranelift_entity::PrimaryMap;

use crate::keywords::keywords;
use crate::{Constant, Md, Symbol};

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum MdNode {
    String(Symbol),
    Constant(Constant),
    /// A list of nodes, in which `None` is `null`. Tuples may form cycles, so never recurse over
    /// them without a bound.
    Tuple {
        distinct: bool,
        items: Box<[Option<Md>]>,
    },
    /// A node whose content the IR does not hold: debug information, or a value that is local to a
    /// function.
    Skipped,
}

keywords! {
    /// The kinds of attachment that the IR can represent, with their names in LLVM.
    MdKind {
        Loop = "llvm.loop",
        NonTemporal = "nontemporal",
        InvariantLoad = "invariant.load",
        AliasScope = "alias.scope",
        NoAlias = "noalias",
        KernelArgAddrSpace = "kernel_arg_addr_space",
        KernelArgAccessQual = "kernel_arg_access_qual",
        KernelArgType = "kernel_arg_type",
        KernelArgBaseType = "kernel_arg_base_type",
        KernelArgTypeQual = "kernel_arg_type_qual",
        KernelArgName = "kernel_arg_name",
        ReqdWorkGroupSize = "reqd_work_group_size",
        WorkGroupSizeHint = "work_group_size_hint",
        VecTypeHint = "vec_type_hint",
        ReqdSubGroupSize = "intel_reqd_sub_group_size",
        MaxWorkGroupSize = "max_work_group_size",
        MaxLinearWorkGroupSize = "max_linear_work_group_size",
        MinWorkGroupsPerUnit = "min_work_groups_per_cu",
        MaxWorkGroupsPerUnit = "max_work_groups_per_mp",
        MaxGlobalWorkDim = "max_global_work_dim",
        NoGlobalWorkOffset = "no_global_work_offset",
        NumSimdWorkItems = "num_simd_work_items",
        SchedulerTargetFmax = "scheduler_target_fmax_mhz",
        RegisterAllocMode = "RegisterAllocMode",
        BufferLocation = "kernel_arg_buffer_location",
        RuntimeAligned = "kernel_arg_runtime_aligned",
        IpInterface = "ip_interface",
        StallEnable = "stall_enable",
        StallFree = "stall_free",
        LoopFuse = "loop_fuse",
        PreferDsp = "prefer_dsp",
        InitiationInterval = "initiation_interval",
        MaxConcurrency = "max_concurrency",
        PipelineKernel = "pipeline_kernel",
        Decorations = "spirv.Decorations",
        ParameterDecorations = "spirv.ParameterDecorations",
        CacheControl = "spirv.DecorationCacheControlINTEL",
        ControlFlowHint = "hlsl.controlflow.hint",
    }
}

/// The attachments of a function or a global variable, in the order of their kinds.
#[derive(Clone, Default)]
pub struct Attachments(Vec<(MdKind, Md)>);

impl Attachments {
    pub fn set(&mut self, kind: MdKind, node: Md) {
        match self.0.binary_search_by_key(&kind, |entry| entry.0) {
            Ok(at) => self.0[at].1 = node,
            Err(at) => self.0.insert(at, (kind, node)),
        }
    }

    pub fn get(&self, kind: MdKind) -> Option<Md> {
        self.iter().find(|entry| entry.0 == kind).map(|entry| entry.1)
    }

    pub fn retain(&mut self, is_kept: impl Fn(MdKind) -> bool) {
        self.0.retain(|entry| is_kept(entry.0));
    }

    pub fn nodes_mut(&mut self) -> impl Iterator<Item = &mut Md> {
        self.0.iter_mut().map(|entry| &mut entry.1)
    }

    pub fn iter(&self) -> impl Iterator<Item = (MdKind, Md)> + '_ {
        self.0.iter().copied()
    }
}

/// The metadata of a module. Nodes are not interned, and the verifier does not check their shape,
/// so code that uses a node must check it.
#[derive(Clone, Default)]
pub struct Metadata {
    pub nodes: PrimaryMap<Md, MdNode>,
    /// Each `!name = !{…}` that the reader was asked to keep, in the order of the input.
    pub named: Vec<(Symbol, Vec<Md>)>,
}

impl Metadata {
    /// Returns the items of a tuple. Any other node has none.
    pub fn items(&self, node: Md) -> &[Option<Md>] {
        match &self[node] {
            MdNode::Tuple { items, .. } => items,
            _ => &[],
        }
    }

    pub fn item(&self, node: Md, index: usize) -> Option<Md> {
        *self.items(node).get(index)?
    }

    pub fn string(&self, node: Md) -> Option<Symbol> {
        match self[node] {
            MdNode::String(symbol) => Some(symbol),
            _ => None,
        }
    }

    pub fn constant(&self, node: Md) -> Option<Constant> {
        match self[node] {
            MdNode::Constant(constant) => Some(constant),
            _ => None,
        }
    }
}

impl Index<Md> for Metadata {
    type Output = MdNode;

    fn index(&self, node: Md) -> &MdNode {
        &self.nodes[node]
    }
}

impl IndexMut<Md> for Metadata {
    fn index_mut(&mut self, node: Md) -> &mut MdNode {
        &mut self.nodes[node]
    }
}
