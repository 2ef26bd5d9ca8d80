//! Reads inputs and writes results.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use crate::Reported;
use crate::contents::Contents;
use crate::messages::Messages;
use crate::replace::{replace, write_all};

/// Where an input comes from, or where a result goes.
pub enum Stream {
    /// Standard input or output.
    Standard,
    File(PathBuf),
}

impl Stream {
    /// Returns the stream for a path on the command line, where `-` is the standard one.
    pub fn named(path: &Path) -> Self {
        if path == Path::new("-") { Self::Standard } else { Self::File(path.to_owned()) }
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Standard => None,
            Self::File(path) => Some(path),
        }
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

    pub fn read(&self, messages: &mut Messages) -> Result<Contents, Reported> {
        let contents = match self {
            Self::Standard => Contents::of_stream(io::stdin(), 0),
            Self::File(path) => Contents::of_file(path),
        };
        contents.map_err(|error| {
            messages.fail(format_args!("cannot read {}: {error}", self.input_name()))
        })
    }

    pub fn write(&self, parts: &[&[u8]], messages: &mut Messages) -> Result<(), Reported> {
        self.try_write(parts).map_err(|error| match error.kind() {
            // A reader such as `head` has closed the pipe on purpose, which needs no message.
            io::ErrorKind::BrokenPipe => Reported,
            _ => messages.fail(format_args!("cannot write {}: {error}", self.name_or("<stdout>"))),
        })
    }

    fn try_write(&self, parts: &[&[u8]]) -> io::Result<()> {
        match self {
            Self::Standard => write_all(io::stdout(), parts),
            // The parent process holds this file open, and would not see one that replaced it.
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

/// Returns whether `path` names an open file descriptor, as `/dev/stdout` does, or on Windows a device
/// or a pipe, such as `NUL`.
fn is_descriptor(path: &Path) -> bool {
    if cfg!(windows) {
        let full = std::path::absolute(path).unwrap_or_default();
        return full.as_os_str().as_encoded_bytes().starts_with(br"\\.\");
    }
    ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|start| path.starts_with(start))
}
