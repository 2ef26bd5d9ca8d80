//! Converts a global's initialiser to the type that logical addressing has given its variable.
//!
//! The constant is written out as little-endian bytes, and read back as the new type:
//!
//! ```text
//! [4 x i8] [i8 1, i8 2, i8 3, i8 4]     =>     [1 x i32] [i32 0x04030201]
//! ```

use llspv_ir::{Constant, ConstantKind, Fault, Module, Numbers, Result, Type, limits};

/// Returns how many bytes the initialisers that are neither zero nor undefined may have in all. A
/// few words of input can describe a large one, so the limit grows with what the input lists.
pub(crate) fn allowance(module: &Module) -> u64 {
    let listed = module.constants.keys().map(|constant| match &module.constants[constant].kind {
        ConstantKind::Aggregate(members) => members.len(),
        ConstantKind::Numbers(numbers) => numbers.count(),
        _ => 0,
    });
    limits::SHADER_INITIALIZER_BYTES
        + (listed.sum::<usize>() * limits::MODULE_EXPANSION_FACTOR) as u64
}

/// Returns the initialiser as a constant of the type `held`. `bytes_left` is what remains of the
/// [`allowance`].
pub(crate) fn convert(
    module: &mut Module,
    initializer: Constant,
    held: Type,
    bytes_left: &mut u64,
) -> Result<Constant> {
    let (constants, types) = (&mut module.constants, &module.types);
    match constants[initializer].kind {
        ConstantKind::Undef | ConstantKind::Poison => return Ok(constants.undef(held)),
        _ if constants.is_zero(initializer) => return Ok(constants.zero(types, held)),
        _ if types.size(held) > *bytes_left => {
            let most = limits::SHADER_INITIALIZER_BYTES;
            return Err(Fault::limit(format!(
                "the shader's initializers have over {most} bytes more than the input lists"
            )));
        }
        _ => *bytes_left -= types.size(held),
    }
    let mut bits = vec![0; types.size(held).max(types.size(constants[initializer].ty)) as usize];
    let refuse =
        &mut |_, _| Err(Fault::unsupported("a shader's initializer cannot hold an address"));
    write(module, initializer, &mut bits, 0, refuse)?;
    Ok(read(module, held, &bits))
}

/// Writes a constant into `bytes`, from the bit `start` on. Those bytes must be zero before.
/// `evaluate` is given each address or expression with the byte that it starts at, and returns its bits.
pub(crate) fn write(
    module: &Module,
    constant: Constant,
    bytes: &mut [u8],
    start: u64,
    evaluate: &mut dyn FnMut(Constant, u64) -> Result<u64>,
) -> Result<()> {
    let (types, data) = (&module.types, &module.constants[constant]);
    let words = match &data.kind {
        ConstantKind::Zero | ConstantKind::Undef | ConstantKind::Poison => &[][..],
        ConstantKind::Bits(bits) => std::slice::from_ref(bits),
        ConstantKind::WideBits(words) => words,
        ConstantKind::Aggregate(members) => {
            return members.iter().zip(0..).try_for_each(|(&member, index)| {
                let (ty, offset) =
                    types.member_and_offset(data.ty, index).expect("constants are verified");
                let bit = if types.lanes(data.ty).is_some() {
                    index * types.bits(ty)
                } else {
                    8 * offset
                };
                if types.size(ty) == 0 {
                    Ok(())
                } else {
                    write(module, member, bytes, start + bit, evaluate)
                }
            });
        }
        ConstantKind::Numbers(numbers) => {
            let element = types.member(data.ty, 0).expect("constants are verified");
            let slots = bytes[start as usize / 8..].chunks_mut(types.size(element) as usize);
            for (slot, bits) in slots.zip(numbers.iter()) {
                slot.iter_mut().zip(bits.to_le_bytes()).for_each(|(byte, bits)| *byte = bits);
            }
            return Ok(());
        }
        _ => &[evaluate(constant, start / 8)?],
    };
    for (&word, first) in words.iter().zip((start as usize / 8..).step_by(8)) {
        let shifted = (u128::from(word) << (start % 8)).to_le_bytes();
        bytes.iter_mut().skip(first).zip(shifted).for_each(|(byte, bits)| *byte |= bits);
    }
    Ok(())
}

/// Reads a constant of a memory type from the start of `bytes`.
fn read(module: &mut Module, ty: Type, bytes: &[u8]) -> Constant {
    let types = &module.types;
    let Some(count) = types.member_count(ty) else {
        if types.is_padding(ty) {
            return module.constants.zero(types, ty);
        }
        return module.constants.number(types, ty, bits_of(&bytes[..types.size(ty) as usize]));
    };
    if count > 1 && bytes.iter().take(types.size(ty) as usize).all(|&byte| byte == 0) {
        return module.constants.zero(types, ty);
    }
    if let Some(element) = Numbers::element_of(types, ty) {
        let elements = bytes.chunks(types.size(element) as usize).take(count as usize);
        return module.constants.numbers(types, ty, elements.map(bits_of));
    }
    let member = |index| {
        let (member, offset) = module.types.member_and_offset(ty, index).expect("it is counted");
        read(module, member, &bytes[offset as usize..])
    };
    let members: Vec<Constant> = (0..count).map(member).collect();
    module.constants.aggregate(&module.types, ty, members)
}

fn bits_of(bytes: &[u8]) -> u64 {
    bytes.iter().rfold(0, |all, &byte| all << 8 | u64::from(byte))
}
