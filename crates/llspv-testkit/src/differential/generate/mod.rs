//! Generates random programs in LLVM IR that have no undefined behaviour, each from a seed.
//!
//! A program is a kernel or shader with one buffer, which holds its inputs and gets a copy of every
//! value that it computes. Copying a value there is called observing it, and lets a mismatch name
//! the first wrong instruction. One addition looks like this:
//!
//! ```text
//! %v1 = getelementptr i8, ptr addrspace(1) %input, i64 32
//! %v2 = load i32, ptr addrspace(1) %v1, align 4
//! %v3 = add i32 %v2, 7
//! %v4 = getelementptr i8, ptr addrspace(1) %memory, i64 36
//! store i32 %v3, ptr addrspace(1) %v4, align 4
//! ```
//!
//! A program is a series of steps, each of which takes earlier values and adds new ones. Steps rely
//! on these rules for those values:
//!
//! - None is poison or undefined in any bit.
//! - The only NaN is the positive quiet one without payload, so a float's bits may be looked at.
//! - In a shader, floats are normal or positive zero, as Vulkan promises nothing of the rest.
//! - A pointer leads to a byte that never changes. That byte is observed, and never the address.

mod addressing;
mod control;
mod function;
mod globals;
mod idioms;
mod memory;
mod numbers;
mod operands;
mod operations;
pub mod resources;
mod template;
mod types;

use std::collections::BTreeSet;
use std::ops::Range;

use fastrand::Rng;
use function::Function;
pub use numbers::hex;
use types::{DATA_LAYOUT, GLOBAL, SHADER_PRIVATE, STORAGE, Type, list};

use super::{Api, Target};

/// The start of the instruction with which each function of a kernel gets the address of the
/// inputs. Replacing `%memory` in it makes the inputs come from elsewhere.
pub const INPUT_ADDRESS: &str = "%input = getelementptr i8, ptr addrspace(1) %memory";

/// The byte that fills the buffer between values, so that stray writes show.
const FILLER: u8 = 0xa5;

/// The size of the tables of bytes that pointers lead to.
const TABLE_BYTES: usize = 32;

/// The metadata that turns off the vectoriser of Intel's runtime, which crashes on loops whose phis
/// feed one another.
const UNVECTORISED: &str = "!vec_type_hint !{<4 x float> undef, i32 0}";

/// A function that adds one step of some kind to the program.
type StepWriter = fn(&mut Generator);

/// Each kind of step, with its weight in a kernel and in a shader.
const STEP_KINDS: &[([usize; 2], StepWriter)] = &[
    ([50, 30], Generator::operation),
    ([4, 4], Generator::bitcast),
    ([3, 3], Generator::shuffle),
    ([1, 1], Generator::subvectors),
    ([4, 4], Generator::select),
    ([3, 3], Generator::replace_member),
    ([1, 0], Generator::pointer_arithmetic),
    ([4, 4], Generator::access_bytes),
    ([3, 3], Generator::access_members),
    ([3, 3], Generator::memory_intrinsic),
    ([2, 0], Generator::masked_access),
    ([4, 0], Generator::atomic),
    ([3, 3], Generator::initialized_global),
    ([1, 0], Generator::strict_float),
    ([3, 3], Generator::branch),
    ([2, 2], Generator::switch),
    ([2, 2], Generator::repeat),
    ([3, 2], Generator::search_loop),
    ([2, 1], Generator::crc_loop),
    ([2, 2], Generator::frozen_shift),
    ([3, 3], Generator::call),
    ([1, 1], Generator::untaken_trap),
    ([0, 20], Generator::access_objects),
];

/// One generated kernel or shader, in pieces that [`module`] can join with those of others.
pub struct Program {
    pub(super) api: Api,
    pub seed: u64,
    /// The entry point's name. It also starts the names of the program's other symbols, so that
    /// programs can share a module.
    pub kernel: String,
    /// The IR of its functions and global variables.
    pub definitions: String,
    /// The IR that declares a shader's resources.
    on_device: String,
    /// The IR that stands in for those resources in `lli`.
    on_host: String,
    /// The program's entries in `!hlsl.cbs`, the metadata that lists the members of each `cbuffer`.
    constant_buffers: Vec<String>,
    declarations: BTreeSet<String>,
    /// The program's entries in `llvm.used`.
    used: Vec<String>,
    /// What the buffer holds at the start.
    pub memory: Vec<u8>,
    /// The parts of the buffer, in the order in which they were generated.
    pub parts: Vec<BufferPart>,
}

/// A range of the buffer that holds one input or one observed value.
pub struct BufferPart {
    pub bytes: Range<usize>,
    /// What the range holds, for reports: usually the instructions whose result it is.
    pub origin: String,
}

/// The state of a program that is being written. Each file of this module adds methods to it.
struct Generator {
    rng: Rng,
    program: Program,
    /// The function that is being written.
    function: Function,
    /// How many names have been given out.
    names: usize,
    steps_left: usize,
    /// How many branches, loops and calls enclose the current step.
    depth: usize,
    /// The integer widths of this program. It keeps to a few widths and vector lengths, so that one
    /// step's result often has the type that another needs.
    widths: [usize; 3],
    lengths: [usize; 2],
    /// The instructions that each function starts with.
    prologue: String,
    has_push_constants: bool,
    /// Whether the device keeps subnormal floats, as Vulkan's need not.
    has_subnormals: bool,
}

/// Generates the program of `steps` steps for `seed`.
pub(super) fn program(target: Target, seed: u64, steps: usize) -> Program {
    let mut rng = Rng::with_seed(seed);
    let widths = [(); 3].map(|()| operands::pick_width(&mut rng));
    let lengths = [(); 2].map(|()| operands::pick_length(&mut rng));
    let program = Program {
        api: target.api(),
        seed,
        kernel: format!("p{seed}"),
        definitions: String::new(),
        on_device: String::new(),
        on_host: String::new(),
        constant_buffers: Vec::new(),
        declarations: BTreeSet::new(),
        used: Vec::new(),
        memory: Vec::new(),
        parts: Vec::new(),
    };
    let function = Function::new();
    let mut generator = Generator {
        rng,
        program,
        function,
        names: 0,
        steps_left: steps,
        depth: 0,
        widths,
        lengths,
        prologue: format!("{INPUT_ADDRESS}, i64 0"),
        has_push_constants: false,
        has_subnormals: !matches!(target, Target::Vulkan | Target::VulkanKernels),
    };
    let header = match target.api() {
        Api::OpenCl => {
            generator.pointer_tables();
            format!("define spir_kernel void @p{seed}(ptr addrspace(1) %memory) {UNVECTORISED}")
        }
        Api::Vulkan => {
            generator.add_part(&[FILLER], 1, "the first byte");
            generator.prologue = generator.bind_memory();
            format!(r#"define void @p{seed}() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1""#)
        }
    };
    generator.steps(steps);
    generator.emit("ret void");
    generator.finish_function(&header, Function::new());
    let mut program = generator.program;
    program.memory.resize(program.memory.len().next_multiple_of(4) + 16, FILLER);
    program
}

/// Returns a module that holds all of `programs`, as llspv is given it.
pub fn module(programs: &[&Program]) -> String {
    if programs[0].api == Api::OpenCl {
        return module_for("spir64-unknown-unknown", "", programs);
    }
    let mut resources: String = programs.iter().map(|it| it.on_device.as_str()).collect();
    let buffers: Vec<_> = programs.iter().flat_map(|it| &it.constant_buffers).collect();
    resources.extend(buffers.iter().enumerate().map(|(at, node)| format!("!{at} = {node}\n")));
    resources +=
        &format!("!hlsl.cbs = !{{{}}}\n", list((0..buffers.len()).map(|at| format!("!{at}"))));
    // The layout names the address space in which the optimiser puts the tables that it makes.
    module_for("spirv1.6-unknown-vulkan1.3-compute", &resources, programs).replacen(
        "-G1\"",
        &format!("-G{SHADER_PRIVATE}\""),
        1,
    )
}

/// Returns a module of `programs` that `lli` can run: ordinary functions and variables stand in for
/// a shader's resources.
pub fn portable_module(programs: &[&Program]) -> String {
    let mut stand_ins: String = programs.iter().map(|it| it.on_host.as_str()).collect();
    if programs[0].api == Api::Vulkan {
        let bytes = resources::BUFFER_BYTES;
        stand_ins += &format!(
            "@scratch = addrspace({STORAGE}) global [8 x [{bytes} x i8]] undef, align 128\n"
        );
        stand_ins.extend(programs.iter().map(|it| it.buffer_definition()));
    }
    module_for("spir64-unknown-unknown", &stand_ins, programs).replace("@llvm.spv.", "@")
}

fn module_for(triple: &str, start: &str, programs: &[&Program]) -> String {
    let programs = programs.iter();
    let mut text =
        format!("target datalayout = \"{DATA_LAYOUT}\"\ntarget triple = \"{triple}\"\n\n{start}");
    text.extend(programs.clone().map(|program| program.definitions.as_str()));
    let used: Vec<_> = programs.clone().flat_map(|program| &program.used).collect();
    if !used.is_empty() {
        text += &format!(
            "@llvm.used = appending global [{} x ptr] [{}], section \"llvm.metadata\"\n",
            used.len(),
            list(&used)
        );
    }
    let declarations: BTreeSet<_> = programs.flat_map(|program| &program.declarations).collect();
    text.extend(declarations.iter().map(|declaration| format!("declare {declaration}\n")));
    text
}

impl Program {
    /// Returns the definition of the global variable that is the program's buffer in `lli`.
    pub fn buffer_definition(&self) -> String {
        let contents = resources::byte_array(&self.memory);
        format!("@{}.buffer = addrspace(1) global {contents}\n", self.kernel)
    }
}

impl Generator {
    fn is_shader(&self) -> bool {
        self.program.api == Api::Vulkan
    }

    /// Returns the address space of the buffer.
    fn buffer_space(&self) -> u32 {
        if self.is_shader() { STORAGE } else { GLOBAL }
    }

    /// Takes up to `count` steps.
    fn steps(&mut self, count: usize) {
        for _ in 0..count {
            let Some(left) = self.steps_left.checked_sub(1) else { return };
            self.steps_left = left;
            let api = self.program.api as usize;
            let choices: Vec<_> =
                STEP_KINDS.iter().flat_map(|&(weights, step)| vec![step; weights[api]]).collect();
            self.choose(&choices)(self);
        }
    }

    fn choose<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    fn one_in(&mut self, times: u32) -> bool {
        self.rng.u32(..times) == 0
    }

    /// Returns an unused name that starts with `stem`.
    fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    /// Returns an unused name for a function or a global variable.
    fn symbol(&mut self, stem: &str) -> String {
        format!("@{}.{}", self.program.kernel.clone(), self.name(stem))
    }

    fn define(&mut self, definition: &str) {
        self.program.definitions += definition;
        self.program.definitions += "\n";
    }

    /// Appends `contents` to the buffer, and returns their offset.
    fn add_part(&mut self, contents: &[u8], align: usize, origin: &str) -> usize {
        let memory = &mut self.program.memory;
        let start = memory.len().next_multiple_of(align);
        memory.resize(start, FILLER);
        memory.extend(contents);
        self.program
            .parts
            .push(BufferPart { bytes: start..memory.len(), origin: origin.to_owned() });
        start
    }

    fn random_bytes(&mut self, count: usize) -> Vec<u8> {
        (0..count.div_ceil(2))
            .flat_map(|_| numbers::pick(&mut self.rng, &Type::Int(16)))
            .take(count)
            .collect()
    }
}
