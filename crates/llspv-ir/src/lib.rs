//! The intermediate representation of llspv: an SSA form with LLVM's types and instructions, and
//! its analyses, verifier and printer. It is tied to no target.
//!
//! This crate is internal to llspv: its interface changes without notice.
//!
//! # How the IR is stored
//!
//! A [`Module`] is a set of flat tables, and its parts refer to each other by *entity references*:
//! typed 32-bit indices such as [`Type`], [`Constant`], [`Func`] and [`Inst`]. Indexing a table
//! with one gives the data, as in `module.types[ty]` or `body[inst]`.
//!
//! Types, constants and strings are interned (hash-consed), so two entity references are equal
//! exactly when the things are. A type or a constant is interned after its parts, so a loop over
//! its table visits them bottom-up without recursion.
//!
//! The code of a function is a [`Body`]: one array of instructions, in which each block is a
//! contiguous range. An instruction is also the value that it yields. There are no use lists, and
//! nothing is inserted into the middle of a body. Instead a pass implements [`Rewrite`], and the
//! [`Rewriter`] builds a new body to replace the old one.
//!
//! # Where to look
//!
//! | For | Start at |
//! |---|---|
//! | Functions, variables and aliases | [`Module`], [`Function`], [`GlobalVariable`] |
//! | Code | [`Body`], [`Op`], [`Value`] |
//! | Types, and their sizes and offsets | [`Types`], [`TypeData`], [`DataLayout`] |
//! | Constants | [`Constants`], [`ConstantKind`] |
//! | Attributes and metadata | [`Attributes`], [`Metadata`] |
//! | The names and source lines of instructions | [`Notes`], [`Origin`] |
//! | Scopes, types and variables of the source | [`debug`] |
//! | `llvm.*` functions | [`Intrinsic`] |
//! | Writing a pass | [`Rewrite`], [`Builder`], [`Rewriter`] |
//! | Analyses | [`Cfg`], [`Dominators`], [`UnionFind`] |
//! | Checking and printing a module | [`verify()`], [`mod@print`] |
//! | Errors, and the bounds on the input | [`Fault`], [`Site`], [`limits`] |
//! | Moving code to another module | [`Remap`] |
//! | Working on several threads | [`threads`], [`Shared`], [`renumber`] |

mod attributes;
mod body;
mod cfg;
mod constants;
pub mod debug;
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
mod numbers;
mod offsets;
pub mod print;
mod remap;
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
pub use intrinsics::*;
pub use keywords::{
    AtomicOp, BinaryOp, CallingConvention, CastOp, FloatKind, Linkage, Ordering, Predicate,
    SyncScope, Visibility,
};
pub use metadata::{Attachments, MdKind, MdNode, Metadata};
pub use module::{AliasData, Function, GlobalVariable, Module};
pub use notes::{Location, Notes, Origin};
pub use numbers::Numbers;
pub use remap::Remap;
pub use rewrite::{Builder, Operand, Rewrite, Rewriter, Visit};
pub use shared::Shared;
pub use types::{AddressSpace, DataLayout, DataLayoutError, TargetType, TypeData, Types};
pub use union_find::UnionFind;
pub use verify::{verify, verify_rewritten, verify_with_threads};
