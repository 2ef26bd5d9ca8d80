//! Measures how long a kernel takes on Vulkan beside a shader that computes the same. The method is
//! that of the [timing on OpenCL](crate::driver::timing).

use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::device::Scope;
use super::dispatch::{Bindings, Pipeline};
use super::kernels::Host;
use super::resource::Object;
use super::{Interface, Kind, Resource, Slot};
use crate::driver::timing::{check_agreement, inputs, take_turns};
use crate::driver::worker::Pool;
use crate::driver::{Argument, Job, Launch};
use crate::tools;

pub(in crate::driver) static POOL: Pool = Pool::new("vulkan timing", select_one_thread);

/// A request to time a shader and several modules with a kernel.
#[derive(Serialize, Deserialize)]
pub struct Race {
    /// Its entry point is `main`, and it has the kernels' two buffers at bindings 0 and 1.
    pub shader: PathBuf,
    pub kernels: Vec<(PathBuf, Interface)>,
    /// Its size of work-group must be the shader's.
    pub launch: Launch,
    pub rounds: u32,
}

impl Race {
    /// Returns the seconds that the shader takes, and then each kernel. All must leave the same floats
    /// in their first buffer.
    pub fn run(&self) -> Result<Vec<f64>> {
        Ok(POOL.run(self)?.0)
    }
}

fn select_one_thread(command: &mut Command) -> Result<&mut Command> {
    Ok(tools::select_vulkan_driver(command)?.env("LP_NUM_THREADS", "1"))
}

pub(in crate::driver) fn execute(
    Race { shader, kernels, launch, rounds }: &Race,
) -> Result<Vec<f64>> {
    let (scope, mut bindings) = (&Scope::new()?, Bindings::new());
    for (bytes, binding) in inputs().into_iter().zip(0..) {
        let resource = Resource { slot: None, kind: Kind::Buffer { storage: true }, bytes };
        bindings.insert(Slot { set: 0, binding }, vec![Object::new(scope, &resource)?]);
    }
    let pipeline = Pipeline {
        module: shader,
        entry_point: "main",
        specializations: &[],
        bindings: &bindings,
        push_constants: &[],
    };
    let mut all = vec![pipeline.prepare(scope, launch.grid(None, 1)?.1.map(|it| it as u32))?];
    all[0].run(scope)?;
    let expected = bindings[&Slot::default()][0].read(scope)?;
    for (module, interface) in kernels {
        let arguments = inputs().map(Argument::Buffer).into();
        let job = Job { modules: vec![module.clone()], arguments, ..Job::default() };
        let mut host = Host::new(scope, &job, interface)?;
        let prepared = host.prepare(launch)?;
        prepared.run(scope)?;
        check_agreement(&expected, &host.read(0)?)
            .with_context(|| format!("running {module:?}"))?;
        all.push(prepared);
    }
    let start = Instant::now();
    take_turns(&all, *rounds, || start.elapsed(), |prepared| prepared.run(scope))
}
