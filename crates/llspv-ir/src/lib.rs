//! An LLVM-shaped SSA IR that is tied to no target.
//!
//! This crate is internal to [llspv](https://docs.rs/llspv): its interface changes without notice.
//!
//! Everything is a 32-bit handle into a flat arena. Types and constants are interned, so equal
//! handles mean equal things, and each is interned after its operands. There are no use lists: a
//! pass builds a new [`Body`] in place of the old one.

mod attributes;
mod body;
mod cfg;
mod constants;
mod entities;
mod fault;
mod instruction;
mod intern;
mod intrinsics;
mod keywords;
pub mod limits;
mod metadata;
mod module;
mod notes;
mod offsets;
pub mod print;
pub mod renumber;
mod rewrite;
mod shared;
pub mod threads;
mod types;
mod union_find;
mod verify;

pub use attributes::{AttributeData, AttributeFlags, Attributes, CallSiteData, PointeeRole};
pub use body::Body;
pub use cfg::{Cfg, Dominators};
pub use constants::{ConstantData, ConstantKind, Constants, Expr, InlineAsm};
pub use cranelift_entity::{EntityRef, EntitySet, PrimaryMap, SecondaryMap, entity_impl};
pub use entities::{
    Alias, AttributeList, AttributeSet, Block, CallSite, Constant, Func, Global, Inst, List, Md,
    Site, Symbol, Type, Value, ValueKind,
};
pub use fault::{Fault, FaultData, FaultKind, Result};
pub use instruction::{Access, Align, Edge, FastMath, Flags, Instruction, Op};
pub use intern::Symbols;
pub use intrinsics::{CheckedIntrinsic, Constrained, Intrinsic, has_signature, intrinsic_stems};
pub use keywords::{
    AtomicOp, BinaryOp, CallingConvention, CastOp, FloatKind, Linkage, Ordering, Predicate,
    SyncScope, Visibility,
};
pub use metadata::{Attachments, MdKind, MdNode, Metadata};
pub use module::{AliasData, Function, GlobalVariable, Module};
pub use notes::{Location, Notes, Origin};
pub use rewrite::{Builder, Operand, Rewrite, Rewriter, Visit};
pub use shared::Shared;
pub use types::{AddressSpace, DataLayout, DataLayoutError, TargetType, TypeData, Types};
pub use union_find::UnionFind;
pub use verify::{verify, verify_rewritten, verify_with_threads};
