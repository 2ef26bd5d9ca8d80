//! Reading the input and writing the result.

use std::fs;
use std::io::{self, IoSlice, Read, Write};
use std::path::{Path, PathBuf};

use crate::Reported;
use crate::messages::Messages;

pub enum Stream {
    /// Standard input or output.
    Standard,
    File(PathBuf),
}

impl Stream {
    pub fn named(path: &Path) -> Self {
        if path == Path::new("-") { Self::Standard } else { Self::File(path.to_owned()) }
    }

    pub fn input_name(&self) -> String {
        self.name_or("<stdin>")
    }

    fn name_or(&self, standard: &str) -> String {
        match self {
            Self::Standard => standard.to_owned(),
            Self::File(path) => path.display().to_string(),
        }
    }

    pub fn read(&self, messages: &mut Messages) -> Result<Vec<u8>, Reported> {
        self.try_read().map_err(|error| {
            messages.fail(format_args!("cannot read {}: {error}", self.input_name()))
        })
    }

    pub fn write(&self, parts: &[&[u8]], messages: &mut Messages) -> Result<(), Reported> {
        self.try_write(parts).map_err(|error| match error.kind() {
            // The reader has seen enough, as `head` does.
            io::ErrorKind::BrokenPipe => Reported,
            _ => messages.fail(format_args!("cannot write {}: {error}", self.name_or("<stdout>"))),
        })
    }

    fn try_read(&self) -> io::Result<Vec<u8>> {
        let Self::File(path) = self else {
            let mut input = Vec::new();
            return io::stdin().read_to_end(&mut input).map(|_| input);
        };
        fs::read(path)
    }

    fn try_write(&self, parts: &[&[u8]]) -> io::Result<()> {
        match self {
            Self::Standard => write_all(io::stdout(), parts),
            // The caller reads through its descriptor, and would not see a new file.
            Self::File(path) if is_descriptor(path) => write_all(fs::File::create(path)?, parts),
            Self::File(path) => match fs::metadata(path) {
                Ok(existing) if existing.is_file() => {
                    // A symbolic link is written through, not replaced.
                    let target = path.is_symlink().then(|| fs::canonicalize(path)).transpose()?;
                    replace(target.as_deref().unwrap_or(path), parts, Some(existing.permissions()))
                }
                Err(_) if !path.is_symlink() => replace(path, parts, None),
                // A device, a pipe or a dangling link has no contents to lose.
                _ => write_all(fs::File::create(path)?, parts),
            },
        }
    }
}

pub fn create_folder(path: &Path, messages: &mut Messages) -> Result<(), Reported> {
    fs::create_dir_all(path)
        .map_err(|error| messages.fail(format_args!("cannot create {}: {error}", path.display())))
}

/// `Write::write_all_vectored` is not stable.
fn write_all(mut sink: impl Write, parts: &[&[u8]]) -> io::Result<()> {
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

fn is_descriptor(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|start| path.starts_with(start))
}

/// Puts a complete file at `path`, or leaves it as it was.
fn replace(path: &Path, parts: &[&[u8]], permissions: Option<fs::Permissions>) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new(""));
    // Created like any other file, so that the umask applies.
    let mut file = tempfile::Builder::new()
        .prefix(".llspv")
        .make_in(folder, |path| fs::File::create_new(path))?;
    write_all(file.as_file_mut(), parts)?;
    if let Some(permissions) = permissions {
        file.as_file().set_permissions(permissions)?;
        #[cfg(target_os = "linux")]
        if exchange(file.path(), path).is_ok() {
            // The old file has the temporary name now, and goes with it.
            return Ok(());
        }
    }
    file.persist(path).map(drop).map_err(|failure| failure.error)
}

/// As atomic as a rename over the old file, which on ext4 waits for the disk to be given the new one.
#[cfg(target_os = "linux")]
fn exchange(new: &Path, old: &Path) -> rustix::io::Result<()> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    renameat_with(CWD, new, CWD, old, RenameFlags::EXCHANGE)
}
