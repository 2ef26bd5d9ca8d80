//! Finds the results that would be written over an input, or over each other, under any spelling of
//! their paths.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::replace::folder_of;

/// How many symbolic links in a row are followed, which is as many as Linux follows.
const MOST_LINKS: usize = 40;

/// Checks the outputs that llspv has named itself, each of which is given with its input. `inputs`
/// are all the files that are read.
pub fn check<'p>(
    outputs: &[(&Path, &Path)],
    inputs: impl Iterator<Item = &'p Path>,
) -> Result<(), String> {
    let (mut writers, mut folders) = (HashMap::new(), HashMap::new());
    for &(input, output) in outputs.iter().filter(|_| outputs.len() > 1) {
        if let Some(earlier) = writers.insert(place(output, &mut folders), input) {
            let [earlier, input, output] = [earlier, input, output].map(Path::display);
            return Err(format!("{earlier} and {input} would both be written to {output}"));
        }
    }
    let existing = outputs.iter().filter_map(|&(input, output)| Some((identity(output)?, input)));
    let existing = HashMap::<_, _>::from_iter(existing);
    for input in inputs.filter(|_| !existing.is_empty()) {
        if let Some(writer) = identity(input).and_then(|it| existing.get(&it)) {
            let [writer, input] = [*writer, input].map(Path::display);
            return Err(format!(
                "the result for {writer} would replace {input}; name it with `-o`"
            ));
        }
    }
    Ok(())
}

/// Returns where a write to `path` goes, whether or not there is a file yet. `folders` caches
/// the canonical path of each folder.
fn place(path: &Path, folders: &mut HashMap<PathBuf, Option<PathBuf>>) -> PathBuf {
    let follow = |link: &PathBuf| Some(folder_of(link).join(fs::read_link(link).ok()?));
    let links = std::iter::successors(Some(path.to_owned()), follow);
    let target = links.take(MOST_LINKS).last().unwrap_or_default();
    let folder = folders.entry(folder_of(&target).to_owned());
    let folder = folder.or_insert_with_key(|folder| folder.canonicalize().ok());
    let resolved = folder.as_ref().zip(target.file_name());
    let place = resolved.map(|(folder, name)| folder.join(name)).unwrap_or(target);
    // The usual file systems of these two take `K.spv` and `k.spv` for one name.
    match cfg!(any(windows, target_os = "macos")) {
        true => place.to_string_lossy().to_lowercase().into(),
        false => place,
    }
}

/// Returns what an existing regular file has in common with all its links, hard or symbolic.
#[cfg(unix)]
fn identity(path: &Path) -> Option<(u64, u64)> {
    use std::os::unix::fs::MetadataExt;
    fs::metadata(path).ok().filter(fs::Metadata::is_file).map(|it| (it.dev(), it.ino()))
}

#[cfg(not(unix))]
fn identity(path: &Path) -> Option<PathBuf> {
    path.canonicalize().ok()
}
