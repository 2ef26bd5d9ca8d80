//! Runs other programs to their end, with errors that name the command and quote what it printed.

use std::process::{Command, Output, Stdio};

use anyhow::{Context, Result, ensure};

/// Ways to run a [`Command`] to its end.
pub trait Run {
    /// Captures what the command prints, whatever its exit status.
    fn capture(&mut self) -> Result<Output>;
    /// Returns the command's standard output, or an error with its standard error if it fails.
    fn read(&mut self) -> Result<String>;
    /// Discards what the command prints unless it fails, in which case the error has all of it.
    fn quietly(&mut self) -> Result<()>;
    /// Lets the command print to the terminal.
    fn show(&mut self) -> Result<()>;
}

impl Run for Command {
    fn capture(&mut self) -> Result<Output> {
        self.stdin(Stdio::null()).output().with_context(|| format!("cannot start {self:?}"))
    }

    fn read(&mut self) -> Result<String> {
        let Output { status, stdout, stderr } = self.capture()?;
        ensure!(
            status.success(),
            "{}\n{self:?}: {status}",
            String::from_utf8_lossy(&stderr).trim_end()
        );
        Ok(String::from_utf8_lossy(&stdout).into_owned())
    }

    fn quietly(&mut self) -> Result<()> {
        let Output { status, stdout, stderr } = self.capture()?;
        let printed = [stdout, stderr].concat();
        ensure!(status.success(), "{self:?}: {status}\n{}", String::from_utf8_lossy(&printed));
        Ok(())
    }

    fn show(&mut self) -> Result<()> {
        let status = self.status().with_context(|| format!("cannot start {self:?}"))?;
        ensure!(status.success(), "{self:?}: {status}");
        Ok(())
    }
}
