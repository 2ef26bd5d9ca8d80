//! Tests that `docs/intrinsics.md` lists the intrinsics that the compiler's tables have.
//!
//! `LLSPV_UPDATE=1 cargo test manual` rewrites the page, from the tables and `manual.md`.

use std::collections::BTreeMap;

use llspv_ir::{Intrinsic, IntrinsicClass, RefusedIntrinsics};

use crate::source::hlsl::intrinsics::Spv;
use crate::source::opencl::spv_intrinsics;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/intrinsics.md");

/// Formats names as a Markdown table. It has a row for each first component, such as `vector.`,
/// that more than three names share, and one row for the rest.
fn table(prefix: &str, names: impl Iterator<Item = &'static str>) -> String {
    let mut names: Vec<&str> = names.collect();
    names.sort_unstable();
    let mut rows = BTreeMap::<&str, Vec<String>>::new();
    for name in &names {
        let family = name.find('.').map_or("", |dot| &name[..=dot]);
        let is_large = names.iter().filter(|other| other.starts_with(family)).count() > 3;
        let family = if is_large { family } else { "" };
        rows.entry(family).or_default().push(format!("`{}`", &name[family.len()..]));
    }
    let row =
        |(family, names): (_, Vec<_>)| format!("| `{prefix}{family}` | {} |\n", names.join(", "));
    format!("| Prefix | Names |\n|---|---|\n{}", String::from_iter(rows.into_iter().map(row)))
}

/// Returns the names of LLVM's own intrinsics whose class `is_wanted`.
fn names_in(is_wanted: fn(IntrinsicClass) -> bool) -> impl Iterator<Item = &'static str> {
    Intrinsic::NAMES.iter().copied().filter_map(move |name| {
        Some(match Intrinsic::from_stem(name).filter(|it| is_wanted(it.class()))? {
            Intrinsic::Constrained => "experimental.constrained.*",
            Intrinsic::Predicated => "vp.*",
            _ => name,
        })
    })
}

fn list(names: impl Iterator<Item = &'static str>) -> String {
    let mut names: Vec<String> = names.map(|name| format!("`{name}`")).collect();
    names.sort_unstable();
    names.join(", ")
}

fn page() -> String {
    use IntrinsicClass::{Hint, Identity, One, Zero};
    let computed = table("llvm.", names_in(|it| !matches!(it, Hint | Identity | One | Zero)));
    let hints = list(names_in(|class| class == Hint));
    let identities = list(names_in(|class| class == Identity));
    let (zeros, ones) = (list(names_in(|it| it == Zero)), list(names_in(|it| it == One)));
    let in_kernels = table("llvm.spv.", spv_intrinsics::names());
    let in_shaders = Spv::NAMES.iter().filter_map(|name| name.strip_prefix("spv."));
    let in_shaders = table("llvm.spv.", in_shaders);
    let refused = String::from_iter(RefusedIntrinsics::ALL.iter().map(|group| {
        let (first, rest) = group.reason.split_at(1);
        format!("| {} | {}{rest} |\n", list(group.names.iter().copied()), first.to_uppercase())
    }));
    format!(
        include_str!("manual.md"),
        computed = computed,
        hints = hints,
        identities = identities,
        zeros = zeros,
        ones = ones,
        in_kernels = in_kernels,
        in_shaders = in_shaders,
        refused = refused,
    )
}

#[test]
fn the_page_of_intrinsics_lists_the_tables() {
    let page = page();
    if std::env::var_os("LLSPV_UPDATE").is_some() {
        std::fs::write(PAGE, &page).unwrap();
    }
    assert_eq!(std::fs::read_to_string(PAGE).unwrap(), page);
}
