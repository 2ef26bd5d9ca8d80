//! Describes the entry points and the specialization constants of a SPIR-V module.

use llspv_ir::{Fault, Result};
use llspv_spirv::{Dim, ExecutionMode, Op, StorageClass};

use super::listing::{Listing, bits};
use super::{Argument, Kernel, SpecializationConstant};

/// How many pointers and arrays deep a type is spelled out. Types can be recursive.
const SPELLED_DEPTH: u32 = 8;

/// The bytes that the descriptions of arguments may still take. Many entry points can share one
/// function, and many arguments one long name, so a small module could make a vast report.
pub(super) struct Budget(usize);

impl Budget {
    pub fn for_module(words: &[u32]) -> Self {
        Self((64 << 20) + words.len() * 64)
    }

    pub fn spend(&mut self, bytes: usize) -> Result<()> {
        let left = self.0.checked_sub(bytes);
        self.0 = left.ok_or_else(|| Fault::limit("the kernels' arguments are too long to list"))?;
        Ok(())
    }

    pub fn charge(&mut self, argument: Argument) -> Result<Argument> {
        let name = argument.name.as_ref().map_or(0, String::len);
        self.spend(size_of::<Argument>() + name + argument.ty.len()).map(|()| argument)
    }
}

impl Listing<'_> {
    /// Describes an entry point. `source_type` gives the source's spelling of an argument's type.
    pub(super) fn kernel<'s>(
        &self,
        id: u32,
        name: &str,
        source_type: impl Fn(usize) -> Option<&'s [u8]>,
        budget: &mut Budget,
    ) -> Result<Kernel> {
        let mode = |mode| self.modes.get(&(id, mode));
        let size = |which| mode(which)?.first_chunk().copied();
        let size_by_id = |which| {
            let [x, y, z] = size(which)?.map(|id| self.integer(id).map(|it| it as u32));
            Some([x?, y?, z?])
        };
        let parameters = self.parameters.get(&id).into_iter().flatten().enumerate();
        Ok(Kernel {
            name: name.to_owned(),
            arguments: parameters
                .map(|(index, &(id, ty))| budget.charge(self.argument(id, ty, source_type(index))))
                .collect::<Result<_>>()?,
            work_group_size: size(ExecutionMode::LocalSize)
                .or_else(|| size_by_id(ExecutionMode::LocalSizeId)),
            work_group_size_hint: size(ExecutionMode::LocalSizeHint)
                .or_else(|| size_by_id(ExecutionMode::LocalSizeHintId)),
            sub_group_size: mode(ExecutionMode::SubgroupSize).and_then(|it| it.first().copied()),
            ..Kernel::default()
        })
    }

    fn argument(&self, id: u32, mut ty: u32, source_type: Option<&[u8]>) -> Argument {
        let mut argument = Argument { name: self.names.get(&id).cloned(), ..Argument::default() };
        match self.global(ty) {
            (Op::TypePointer, &[_, pointee]) if self.by_value.contains(&id) => ty = pointee,
            (Op::TypePointer | Op::TypeUntypedPointerKHR, &[class, ..]) => {
                argument.address_space = Some(match StorageClass(class) {
                    StorageClass::UniformConstant => "constant",
                    StorageClass::Workgroup => "local",
                    StorageClass::Generic => "generic",
                    StorageClass::Function => "private",
                    _ => "global",
                });
            }
            (Op::TypeImage, &[_, _, _, _, _, _, _, access]) | (Op::TypePipe, &[access]) => {
                argument.access =
                    ["read_only", "write_only", "read_write"].get(access as usize).copied();
            }
            _ => {}
        }
        // For a pipe, clang gives the type of its packets.
        let prefix = if self.global(ty).0 == Op::TypePipe { "pipe " } else { "" };
        argument.ty = match source_type {
            Some(text) => format!("{prefix}{}", String::from_utf8_lossy(text)),
            None => self.spell(ty, SPELLED_DEPTH),
        };
        argument
    }

    /// Spells a type as nearly as possible as OpenCL C does, down to `depth` levels.
    fn spell(&self, ty: u32, depth: u32) -> String {
        let inner = |ty| if depth == 0 { "...".into() } else { self.spell(ty, depth - 1) };
        match self.global(ty) {
            (Op::TypeInt, [8, _]) => "char".into(),
            (Op::TypeInt, [16, _]) => "short".into(),
            (Op::TypeInt, [32, _]) => "int".into(),
            (Op::TypeInt, [64, _]) => "long".into(),
            (Op::TypeInt, [width, _]) => format!("_BitInt({width})"),
            (Op::TypeFloat, [16]) => "half".into(),
            (Op::TypeFloat, [32]) => "float".into(),
            (Op::TypeFloat, [64]) => "double".into(),
            (Op::TypeVector, &[element, lanes]) => format!("{}{lanes}", inner(element)),
            (Op::TypePointer, &[_, pointee]) => format!("{}*", inner(pointee)),
            (Op::TypeUntypedPointerKHR, _) => "void*".into(),
            (Op::TypeArray, &[element, length]) => {
                let length = self.integer(length).map(|it| it.to_string()).unwrap_or_default();
                format!("{}[{length}]", inner(element))
            }
            (Op::TypeImage, &[_, dim, depth, arrayed, multisampled, ..]) => {
                let dim = match Dim(dim) {
                    Dim::Buffer => "1d_buffer".into(),
                    dim => dim.name().to_lowercase(),
                };
                let traits = [(arrayed, "_array"), (multisampled, "_msaa"), (depth, "_depth")];
                let traits = traits.into_iter().filter(|it| it.0 == 1).map(|it| it.1);
                format!("image{dim}{}_t", String::from_iter(traits))
            }
            (Op::TypeSampler, _) => "sampler_t".into(),
            (Op::TypeStruct, _) => self.names.get(&ty).cloned().unwrap_or_else(|| "struct".into()),
            (op, _) => op.name().trim_start_matches("Type").to_lowercase(),
        }
    }

    /// Describes the constant `id`, whose `SpecId` is `number`.
    pub(super) fn specialization(&self, number: u32, id: u32) -> Option<SpecializationConstant> {
        let constant = self.globals.get(&id)?;
        let (ty, bits) = (constant.result_type?, bits(constant.rest));
        let default = match self.global(ty) {
            (Op::TypeBool, _) => (constant.op == Op::SpecConstantTrue).to_string(),
            (Op::TypeFloat, [16]) => format!("{:?}", half::f16::from_bits(bits as u16).to_f32()),
            (Op::TypeFloat, [32]) => format!("{:?}", f32::from_bits(bits as u32)),
            (Op::TypeFloat, [64]) => format!("{:?}", f64::from_bits(bits)),
            (Op::TypeInt | Op::TypeFloat, _) => bits.to_string(),
            _ => return None,
        };
        Some(SpecializationConstant { id: number, ty: self.spell(ty, 0), default })
    }
}
