//! Spells literal numbers so that the assembler reads back exactly the same bits.

/// A scalar type, as far as its literals depend on it.
#[derive(Clone, Copy)]
pub enum Number {
    Int { width: u32, signed: bool },
    Float { width: u32, ieee: bool },
}

impl Number {
    pub fn word_count(self) -> usize {
        let (Self::Int { width, .. } | Self::Float { width, .. }) = self;
        width.div_ceil(32).max(1) as usize
    }

    /// Spells a literal of this type. One that the assembler has no syntax for is given as raw
    /// words, such as `!0x3f80`.
    pub fn spell(self, words: &[u32]) -> String {
        let spelled = match *words {
            [word] => self.spell_bits(word.into(), (word as i32).into()),
            [low, high] => {
                let bits = u64::from(high) << 32 | u64::from(low);
                self.spell_bits(bits, bits as i64)
            }
            _ => None,
        };
        spelled.unwrap_or_else(|| {
            words.iter().map(|word| format!("!{word:#x}")).collect::<Vec<_>>().join(" ")
        })
    }

    /// Spells a literal of at most 64 bits, given both zero-extended and sign-extended. Returns
    /// `None` if it must be given as raw words.
    fn spell_bits(self, bits: u64, extended: i64) -> Option<String> {
        let fits = |width: u32| bits.unbounded_shr(width) == 0;
        match self {
            Self::Int { width: width @ 1..=64, signed: true } => {
                matches!(extended >> (width - 1), 0 | -1).then(|| extended.to_string())
            }
            Self::Int { width, signed: false } if fits(width) => Some(bits.to_string()),
            Self::Float { width: 16, ieee: true } if fits(16) => Some(float(bits, 5, 10)),
            Self::Float { width: 32, ieee: true } => Some(float(bits, 8, 23)),
            Self::Float { width: 64, ieee: true } => Some(float(bits, 11, 52)),
            _ => None,
        }
    }
}

/// Spells an IEEE float. Zeros and normal numbers are decimal. The others are hexadecimal, in which
/// the assembler takes an exponent one past the greatest to mean an infinity or a NaN.
fn float(bits: u64, exponent_bits: u32, fraction_bits: u32) -> String {
    let sign = if bits >> (exponent_bits + fraction_bits) == 0 { "" } else { "-" };
    let bias = (1 << (exponent_bits - 1)) - 1;
    let exponent = ((bits >> fraction_bits) & ((1 << exponent_bits) - 1)) as i64 - bias;
    // Shift the fraction to the top of the word, so that every width is treated alike.
    let fraction = bits << (64 - fraction_bits);
    if exponent == -bias && fraction == 0 {
        format!("{sign}0")
    } else if exponent == -bias {
        let zeros = fraction.leading_zeros();
        hexadecimal(sign, fraction << (zeros + 1), exponent - i64::from(zeros))
    } else if exponent > bias {
        hexadecimal(sign, fraction, exponent)
    } else {
        let value = f64::from_bits(((exponent + 1023) as u64) << 52 | fraction >> 12);
        // The assembler reads a half by way of a float, so a float's digits serve for both.
        let digits =
            if fraction_bits == 52 { format!("{value:?}") } else { format!("{:?}", value as f32) };
        format!("{sign}{}", digits.trim_end_matches(".0"))
    }
}

fn hexadecimal(sign: &str, fraction: u64, exponent: i64) -> String {
    let digits = format!(".{fraction:016x}");
    format!("{sign}0x1{}p{exponent:+}", digits.trim_end_matches('0').trim_end_matches('.'))
}
