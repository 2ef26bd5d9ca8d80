//! Puts a complete result into a regular file, or else leaves the file as it was.
//!
//! The result is written to a new file, which then takes the old one's place. On Linux the new file
//! has no name until it is complete, so nothing is left of it however the process ends. It needs a
//! temporary name only in the instant of replacing another, and elsewhere from the start. Signals
//! wait until that name is gone.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, IoSlice, Seek, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::signals;

/// Writes `parts` to `path`. `permissions` are those of the old file, if there is one.
pub fn replace(path: &Path, parts: &[&[u8]], permissions: Option<Permissions>) -> io::Result<()> {
    use ErrorKind::{PermissionDenied, ReadOnlyFilesystem, ResourceBusy};
    signals::deferred(|| match through_new_file(path, parts, permissions.as_ref()) {
        // The folder is read-only, or the file is another user's or a mount point. The file itself
        // may still be writable.
        Err(error)
            if permissions.is_some()
                && matches!(error.kind(), PermissionDenied | ReadOnlyFilesystem | ResourceBusy) =>
        {
            overwrite(path, &parts.concat())
        }
        result => result,
    })
}

fn through_new_file(path: &Path, parts: &[&[u8]], old: Option<&Permissions>) -> io::Result<()> {
    let folder = folder_of(path);
    let fill = |file: &File| {
        write_all(file, parts)?;
        old.map_or(Ok(()), |permissions| file.set_permissions(permissions.clone()))
    };
    let mut temporary = tempfile::Builder::new();
    temporary.prefix(".llspv");
    #[cfg(target_os = "linux")]
    if let Ok(file) = linux::nameless_file(folder) {
        fill(&file)?;
        if old.is_none() && linux::give_name(&file, path).is_ok() {
            return Ok(());
        }
        if let Ok(named) = temporary.make_in(folder, |name| linux::give_name(&file, name)) {
            return move_into_place(named, path, old.is_some());
        }
    }
    // The file is created like any other, and not as private, so that the umask applies.
    let named = temporary.make_in(folder, |name| File::create_new(name))?;
    fill(named.as_file())?;
    move_into_place(named, path, old.is_some())
}

fn move_into_place<F>(new: NamedTempFile<F>, path: &Path, exists: bool) -> io::Result<()> {
    if exists && exchange(new.path(), path) {
        // The old file has taken the temporary name, so dropping `new` deletes it.
        return Ok(());
    }
    new.persist(path).map(drop).map_err(|failure| failure.error)
}

/// Swaps two files, and returns whether it could. This is as atomic as renaming one over the other,
/// but faster on ext4, where such a rename waits until the new file's data has been sent to the
/// disk.
#[cfg(target_os = "linux")]
fn exchange(new: &Path, old: &Path) -> bool {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    renameat_with(CWD, new, CWD, old, RenameFlags::EXCHANGE).is_ok()
}

#[cfg(not(target_os = "linux"))]
fn exchange(_: &Path, _: &Path) -> bool {
    false
}

/// Writes over a file in place. What lies beyond its old end is written first, so that a full disk
/// shows before any of the old contents are lost.
fn overwrite(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = fs::OpenOptions::new().write(true).open(path)?;
    let old_len = file.seek(io::SeekFrom::End(0))?;
    let (start, rest) = bytes.split_at(old_len.min(bytes.len() as u64) as usize);
    file.write_all(rest).inspect_err(|_| _ = file.set_len(old_len))?;
    file.rewind()?;
    file.write_all(start)?;
    file.set_len(bytes.len() as u64)
}

/// Returns the folder that holds `path`.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Writes all the parts with vectored writes, as the unstable `Write::write_all_vectored` does.
pub fn write_all(mut sink: impl Write, parts: &[&[u8]]) -> io::Result<()> {
    let mut slices: Vec<_> = parts.iter().map(|part| IoSlice::new(part)).collect();
    let mut rest = &mut slices[..];
    while rest.iter().any(|slice| !slice.is_empty()) {
        match sink.write_vectored(rest) {
            Ok(0) => return Err(io::ErrorKind::WriteZero.into()),
            Ok(written) => IoSlice::advance_slices(&mut rest, written),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    sink.flush()
}

#[cfg(target_os = "linux")]
mod linux {
    use std::fs::File;
    use std::io;
    use std::os::fd::AsRawFd;
    use std::path::Path;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};

    /// Creates a file in `folder` that has no name. Not every file system can.
    pub fn nameless_file(folder: &Path) -> io::Result<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        Ok(open(folder, flags, Mode::from_raw_mode(0o666))?.into())
    }

    /// Gives such a file a name that is not yet taken. Before Linux 6.10 that needs either a
    /// privilege or the slower way through `/proc`.
    pub fn give_name(file: &File, name: &Path) -> io::Result<()> {
        let through_proc = |_| {
            let link = format!("/proc/self/fd/{}", file.as_raw_fd());
            linkat(CWD, link, CWD, name, AtFlags::SYMLINK_FOLLOW)
        };
        Ok(linkat(file, "", CWD, name, AtFlags::EMPTY_PATH).or_else(through_proc)?)
    }
}
