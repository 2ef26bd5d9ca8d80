//! The compiler's modules use one another in one direction only.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::Result;

#[test]
fn no_modules_form_a_cycle() -> Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut uses = BTreeMap::<String, BTreeSet<String>>::new();
    for entry in walkdir::WalkDir::new(&root) {
        let path = entry?.into_path();
        let Some(file) = path.strip_prefix(&root)?.to_str().and_then(|it| it.strip_suffix(".rs"))
        else {
            continue;
        };
        let module = file.split(std::path::is_separator).next().unwrap_or(file);
        let source = fs::read_to_string(&path)?;
        let code = source.lines().filter(|line| !line.trim_start().starts_with("//"));
        let paths = code.flat_map(|line| line.split("crate::").skip(1));
        let paths = paths.flat_map(|path| match path.strip_prefix('{') {
            Some(list) => list.split(", ").collect(),
            None => vec![path],
        });
        let used =
            paths.filter_map(|path| path.split(|c: char| !c.is_alphanumeric() && c != '_').next());
        uses.entry(module.into())
            .or_default()
            .extend(used.filter(|&it| it != module).map(String::from));
    }
    // The command is a crate of its own.
    uses.remove("bin");
    while let Some(lowest) = uses.iter().find(|it| it.1.is_empty()).map(|it| it.0.clone()) {
        uses.remove(&lowest);
        uses.values_mut().for_each(|used| _ = used.remove(&lowest));
    }
    assert!(uses.is_empty(), "a cycle, or a path that does not start with a module: {uses:#?}");
    Ok(())
}
