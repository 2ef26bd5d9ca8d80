//! Generates well-defined programs from a seed.
//!
//! A program is a kernel with one buffer, which holds its inputs and gets a copy of every value that it
//! computes. It is a series of steps, each of which takes earlier values and adds new ones. Steps rely on
//! these rules for those values:
//!
//! - None is poison or undefined in any bit.
//! - The only NaN is the positive quiet one without payload, so a float's bits may be looked at.
//! - In a shader, floats are normal or positive zero, as Vulkan promises nothing of the rest.
//! - A pointer leads to a byte that never changes. That byte is observed, and never the address.

mod addressing;
mod control;
mod function;
mod globals;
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
use types::{DATA_LAYOUT, GLOBAL, STORAGE, Type, list};

use super::Api;

/// How each function of a kernel gets the address of the inputs.
pub const INPUT_ADDRESS: &str = "%input = getelementptr i8, ptr addrspace(1) %memory";

/// What the bytes between values hold, to show stray writes.
const FILLER: u8 = 0xa5;

/// The size of the tables of bytes that pointers lead to.
const TABLE_BYTES: usize = 32;

/// Turns off the vectoriser of Intel's runtime, which crashes on loops whose phis feed one another.
const UNVECTORISED: &str = "!vec_type_hint !{<4 x float> undef, i32 0}";

type Step = fn(&mut Generator);

/// Each kind of step, with its weight in a kernel and in a shader.
const STEPS: &[([usize; 2], Step)] = &[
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
    ([3, 3], Generator::call),
    ([1, 1], Generator::untaken_trap),
    ([0, 20], Generator::access_objects),
];

pub struct Program {
    pub api: Api,
    pub seed: u64,
    /// Its name also starts those of the program's other symbols, so programs can share a module.
    pub kernel: String,
    pub definitions: String,
    /// A shader's resources, and what stands for them in `lli`.
    on_device: String,
    on_host: String,
    /// Its entries in `!hlsl.cbs`.
    constant_buffers: Vec<String>,
    declarations: BTreeSet<String>,
    /// Its entries in `llvm.used`.
    used: Vec<String>,
    /// What the buffer holds at the start.
    pub memory: Vec<u8>,
    /// The parts of the buffer, in the order in which they were generated.
    pub slots: Vec<Slot>,
}

pub struct Slot {
    pub bytes: Range<usize>,
    /// The instructions whose result it holds.
    pub origin: String,
}

struct Generator {
    rng: Rng,
    program: Program,
    function: Function,
    names: usize,
    steps_left: usize,
    /// How many branches, loops and calls enclose the current step.
    depth: usize,
    /// A program keeps to a few widths and vector lengths, so that its values meet.
    widths: [usize; 3],
    lengths: [usize; 2],
    /// What each function starts with.
    prologue: String,
    has_push_constants: bool,
}

/// The program of `steps` steps for `seed`.
pub fn program(api: Api, seed: u64, steps: usize) -> Program {
    let mut rng = Rng::with_seed(seed);
    let widths = [(); 3].map(|()| operands::pick_width(&mut rng));
    let lengths = [(); 2].map(|()| operands::pick_length(&mut rng));
    let program = Program {
        api,
        seed,
        kernel: format!("p{seed}"),
        definitions: String::new(),
        on_device: String::new(),
        on_host: String::new(),
        constant_buffers: Vec::new(),
        declarations: BTreeSet::new(),
        used: Vec::new(),
        memory: Vec::new(),
        slots: Vec::new(),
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
    };
    let header = match api {
        Api::OpenCl => {
            generator.pointer_tables();
            format!("define spir_kernel void @p{seed}(ptr addrspace(1) %memory) {UNVECTORISED}")
        }
        Api::Vulkan => {
            generator.slot(&[FILLER], 1, "the first byte");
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

/// A module that holds all of `programs`, as llspv is given it.
pub fn module(programs: &[&Program]) -> String {
    if programs[0].api == Api::OpenCl {
        return module_for("spir64-unknown-unknown", "", programs);
    }
    let mut resources: String = programs.iter().map(|it| it.on_device.as_str()).collect();
    let buffers: Vec<_> = programs.iter().flat_map(|it| &it.constant_buffers).collect();
    resources.extend(buffers.iter().enumerate().map(|(at, node)| format!("!{at} = {node}\n")));
    resources +=
        &format!("!hlsl.cbs = !{{{}}}\n", list((0..buffers.len()).map(|at| format!("!{at}"))));
    module_for("spirv1.6-unknown-vulkan1.3-compute", &resources, programs)
}

/// The same with ordinary code and variables in place of a shader's resources.
pub fn portable_module(programs: &[&Program]) -> String {
    let mut twins: String = programs.iter().map(|it| it.on_host.as_str()).collect();
    if programs[0].api == Api::Vulkan {
        let bytes = resources::BUFFER_BYTES;
        twins += &format!(
            "@scratch = addrspace({STORAGE}) global [8 x [{bytes} x i8]] undef, align 128\n"
        );
        twins.extend(programs.iter().map(|it| it.buffer_definition()));
    }
    module_for("spir64-unknown-unknown", &twins, programs).replace("@llvm.spv.", "@")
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
    /// The variable that is the buffer in `lli`.
    pub fn buffer_definition(&self) -> String {
        let contents = resources::byte_array(&self.memory);
        format!("@{}.buffer = addrspace(1) global {contents}\n", self.kernel)
    }
}

impl Generator {
    fn is_shader(&self) -> bool {
        self.program.api == Api::Vulkan
    }

    /// The address space of the buffer.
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
                STEPS.iter().flat_map(|&(weights, step)| vec![step; weights[api]]).collect();
            self.choose(&choices)(self);
        }
    }

    fn choose<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    fn one_in(&mut self, times: u32) -> bool {
        self.rng.u32(..times) == 0
    }

    fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    fn symbol(&mut self, stem: &str) -> String {
        format!("@{}.{}", self.program.kernel.clone(), self.name(stem))
    }

    fn define(&mut self, definition: &str) {
        self.program.definitions += definition;
        self.program.definitions += "\n";
    }

    /// Appends `contents` to the buffer, and returns their offset.
    fn slot(&mut self, contents: &[u8], align: usize, origin: &str) -> usize {
        let memory = &mut self.program.memory;
        let start = memory.len().next_multiple_of(align);
        memory.resize(start, FILLER);
        memory.extend(contents);
        self.program.slots.push(Slot { bytes: start..memory.len(), origin: origin.to_owned() });
        start
    }

    fn random_bytes(&mut self, count: usize) -> Vec<u8> {
        (0..count.div_ceil(2))
            .flat_map(|_| numbers::pick(&mut self.rng, &Type::Int(16)))
            .take(count)
            .collect()
    }
}
