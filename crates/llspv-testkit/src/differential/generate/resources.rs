//! Generates the objects that a shader accesses: variables, buffers, constant buffers and push
//! constants. `lli` knows no resources, so each also gets a stand-in for the host, where a handle
//! is an address and the intrinsics on handles are ordinary functions.

use super::function::Value;
use super::types::{LOCAL, PRIVATE, PUSH_CONSTANT, SHADER_PRIVATE, STORAGE, Type, UNIFORM, list};
use super::{FILLER, Generator};

/// The size of each buffer but the program's own, which is at binding 0.
pub const BUFFER_BYTES: usize = 1 << 12;
pub const PUSH_CONSTANT_BYTES: usize = 128;
/// The binding of the uniform buffer. It holds [`uniform_bytes`], and the push constants hold their
/// start.
pub const UNIFORM_BINDING: usize = 1;
/// The buffers that programs may overwrite, each as its binding and its index there.
pub const SCRATCH: [(usize, usize); 3] = [(2, 0), (2, 1), (4, 0)];

/// Returns the contents of the uniform buffer, which are the same for every program.
pub fn uniform_bytes() -> Vec<u8> {
    let mut rng = fastrand::Rng::with_seed(0);
    (0..BUFFER_BYTES).map(|_| rng.u8(..)).collect()
}

/// Returns the type, initialiser and alignment of a global variable that holds `bytes`.
pub fn byte_array(bytes: &[u8]) -> String {
    let text: String = bytes.iter().map(|byte| format!("\\{byte:02X}")).collect();
    format!("[{} x i8] c\"{text}\", align 128", bytes.len())
}

/// The kind of memory that an object of a shader is in.
#[derive(Clone, Copy, PartialEq)]
pub enum ObjectKind {
    Function,
    Private,
    GroupShared,
    /// An element of the program's own buffer.
    Element,
    /// An element of one of [`SCRATCH`].
    Scratch,
    Uniform,
    PushConstant,
}

impl ObjectKind {
    pub fn is_writable(self) -> bool {
        !matches!(self, ObjectKind::Uniform | ObjectKind::PushConstant)
    }
}

impl Generator {
    /// Adds one piece of IR for the driver, and its stand-in for `lli`.
    fn define_on_each_side(&mut self, on_device: &str, on_host: &str) {
        self.program.on_device += &format!("{on_device}\n");
        self.program.on_host += &format!("{on_host}\n");
    }

    /// Declares a type of buffer handle, and the intrinsics on it. `class` is SPIR-V's storage
    /// class, 12 for a storage buffer and 2 for a uniform one, and elements are `stride` bytes
    /// apart.
    fn handle_type(&mut self, contents: &str, class: u32, stride: usize) -> Type {
        let name = self.symbol("handle")[1..].to_owned();
        let (ty, pointer) = (Type::Handle(name.clone()), Type::Pointer(STORAGE));
        let bind = format!("{ty} @llvm.spv.resource.handlefrombinding.{name}");
        let bind = format!("{bind}(i32, i32 %binding, i32, i32 %index, ptr)");
        let get =
            format!("{pointer} @llvm.spv.resource.getpointer.{name}({ty} %start, i32 %index)");
        let own = format!(
            "addrspacecast (ptr addrspace(1) @{}.buffer to {pointer})",
            self.program.kernel
        );
        let writable = u8::from(class == 12);
        self.define_on_each_side(
            &format!(
                "{ty} = type target(\"spirv.VulkanBuffer\", {contents}, {class}, {writable})\n\
                 declare {bind}\ndeclare {get}"
            ),
            &format!(
                "{ty} = type {pointer}
                 define {bind} {{
                   %number = add i32 %binding, %index
                   %other = getelementptr [{BUFFER_BYTES} x i8], {pointer} @scratch, i32 %number
                   %is_own = icmp eq i32 %binding, 0
                   %start = select i1 %is_own, {pointer} {own}, {pointer} %other
                   ret {pointer} %start
                 }}
                 define {get} {{
                   %element = getelementptr [{stride} x i8], {pointer} %start, i32 %index
                   ret {pointer} %element
                 }}"
            ),
        );
        ty
    }

    fn structured_type(&mut self, element: &Type) -> Type {
        self.handle_type(&format!("[0 x {element}]"), 12, element.size())
    }

    /// Returns the instructions that start each function of a shader. They define `%memory` by
    /// binding the program's buffer as a byte-address buffer.
    pub(super) fn bind_memory(&mut self) -> String {
        let ty = self.structured_type(&Type::Int(8));
        let get = get_pointer(&Value::new(&ty, "%bytes"), "i32 0");
        format!("%bytes = {}\n  %memory = {get}", bind(&ty, 0, "i32 0"))
    }

    /// Adds a part to the program's buffer, and returns its address as an element of a structured
    /// buffer.
    pub(super) fn element(&mut self, ty: &Type, origin: &str) -> Value {
        let number = self.add_part(&vec![FILLER; ty.size()], ty.size(), origin) / ty.size();
        let (handle, index) = (self.structured_type(ty), self.constant_or_input(number));
        let handle = self.temporary(&handle, bind(&handle, 0, "i32 0"));
        self.temporary(&Type::Pointer(STORAGE), get_pointer(&handle, &index.to_string()))
    }

    /// Returns `number` as an `i32`, either a constant or loaded from the inputs.
    fn constant_or_input(&mut self, number: usize) -> Value {
        if self.rng.bool() {
            return Value::new(&Type::Int(32), number);
        }
        let address = self.input(&(number as u32).to_le_bytes(), 4);
        self.temporary(&Type::Int(32), format!("load i32, {address}"))
    }

    /// Makes `count` objects, and returns their addresses. For the scratch buffers one more address
    /// follows, reached through a choice among their handles.
    pub(super) fn objects(&mut self, kind: ObjectKind, ty: &Type, count: usize) -> Vec<Value> {
        let undefined = format!("{ty} undef");
        let one = |generator: &mut Self| match kind {
            ObjectKind::Function => generator.alloca(ty, ty.align()),
            ObjectKind::Private => {
                let (space, initializer) =
                    (generator.choose(&[PRIVATE, SHADER_PRIVATE]), generator.constant(ty));
                let space = if count == 1 { space } else { SHADER_PRIVATE };
                generator.variable(space, "global", &initializer.to_string(), ty.align())
            }
            ObjectKind::GroupShared => generator.variable(LOCAL, "global", &undefined, ty.align()),
            _ => generator.element(ty, &format!("an element of type {ty}")),
        };
        match kind {
            ObjectKind::Scratch => self.scratch_elements(ty, count),
            ObjectKind::PushConstant
                if ty.size() <= PUSH_CONSTANT_BYTES && !self.has_push_constants =>
            {
                self.has_push_constants = true;
                vec![self.uniform_variable(PUSH_CONSTANT, &ty.to_string(), 0..ty.size())]
            }
            ObjectKind::Uniform | ObjectKind::PushConstant => self.constant_buffer(ty, count),
            _ => (0..count).map(|_| one(self)).collect(),
        }
    }

    fn scratch_elements(&mut self, ty: &Type, count: usize) -> Vec<Value> {
        let (handle, number) = (self.structured_type(ty), self.rng.usize(..3));
        let make = |&(binding, index): &(usize, usize)| {
            let index = self.constant_or_input(index).to_string();
            self.temporary(&handle, bind(&handle, binding, &index))
        };
        let mut handles: Vec<Value> = SCRATCH[SCRATCH.len() - count..].iter().map(make).collect();
        handles.push(self.one_of(&handles.clone()));
        let element = |handle: &Value| {
            let index = self.constant_or_input(number).to_string();
            self.temporary(&Type::Pointer(STORAGE), get_pointer(handle, &index))
        };
        handles.iter().map(element).collect()
    }

    /// Declares a uniform or push-constant variable that holds a range of [`uniform_bytes`].
    fn uniform_variable(&mut self, space: u32, ty: &str, bytes: std::ops::Range<usize>) -> Value {
        let name = self.symbol("fixed");
        self.define_on_each_side(
            &format!(
                "{name} = external hidden addrspace({space}) externally_initialized global {ty}"
            ),
            &format!(
                "{name} = addrspace({space}) constant {}",
                byte_array(&uniform_bytes()[bytes])
            ),
        );
        Value::new(&Type::Pointer(space), name)
    }

    /// Declares a `cbuffer`, and returns the addresses of `count` objects in it. Each is a member,
    /// or an element of a member that is an array with HLSL's padding.
    fn constant_buffer(&mut self, ty: &Type, count: usize) -> Vec<Value> {
        let padding = |bytes| format!("target(\"spirv.Padding\", {bytes})");
        let (mut fields, mut members, mut addresses) = (Vec::new(), Vec::new(), Vec::new());
        let (mut end, row) = (0, ty.align().max(16));
        for _ in 0..count {
            let (start, stride) =
                ((end + 1_usize).next_multiple_of(row), (ty.size() + 1).next_multiple_of(row));
            let (padded, last) =
                (format!("<{{ {ty}, {} }}>", padding(stride - ty.size())), self.rng.usize(..3));
            let field = if last == 0 {
                ty.to_string()
            } else {
                format!("<{{ [{last} x {padded}], {ty} }}>")
            };
            fields.extend([padding(start - end), field.clone()]);
            end = start + last * stride + ty.size();
            let (member, index) = (
                self.uniform_variable(UNIFORM, &field, start..end),
                self.index(&Type::Int(32), last + 1),
            );
            addresses.push(
                self.temporary(&member.ty, format!("getelementptr {padded}, {member}, {index}")),
            );
            members.push(member);
        }
        let handle = self.handle_type(&format!("<{{ {} }}>", list(fields)), 2, 0);
        let (holder, bound) = (
            self.symbol("cbuffer"),
            self.temporary(&handle, bind(&handle, UNIFORM_BINDING, "i32 0")),
        );
        self.define(&format!("{holder} = global {handle} poison"));
        self.emit(format!("store {bound}, ptr {holder}"));
        self.program.constant_buffers.push(format!("!{{ptr {holder}, {}}}", list(members)));
        addresses
    }
}

fn bind(handle: &Type, binding: usize, index: &str) -> String {
    let count = SCRATCH.iter().filter(|buffer| buffer.0 == binding).count().max(1);
    let name = format!("@llvm.spv.resource.handlefrombinding.{}", &handle.to_string()[1..]);
    format!("call {handle} {name}(i32 0, i32 {binding}, i32 {count}, {index}, ptr null)")
}

fn get_pointer(handle: &Value, index: &str) -> String {
    let name = format!("@llvm.spv.resource.getpointer.{}", &handle.ty.to_string()[1..]);
    format!("call {} {name}({handle}, {index})", Type::Pointer(STORAGE))
}
