//! Parses the lists of typed numbers with which a test gives the contents of memory, such as `i8 1
//! 2 f32 ~1ulp 0.5 _`, and compares memory with them.

use anyhow::{Context, Result, bail, ensure};
use half::f16;

#[derive(Clone, Copy)]
struct Type {
    bytes: usize,
    float: bool,
}

#[derive(Clone, Copy)]
enum Tolerance {
    /// A fraction of the expected value, or of 1 if that is larger.
    Relative(f64),
    Ulps(u64),
}

/// What an expected value accepts.
#[derive(Clone, Copy)]
enum Rule {
    Exact,
    Anything,
    AnyNan,
    Within(Tolerance),
}

#[derive(Clone, Copy)]
struct Value {
    ty: Type,
    bits: u64,
    rule: Rule,
}

/// Values that follow one another in memory, without padding.
#[derive(Clone, Default)]
pub struct Values(Vec<Value>);

impl Values {
    /// Appends the values in `text`.
    pub fn append(&mut self, text: &str) -> Result<()> {
        let (mut ty, mut tolerance) = (None, None);
        for word in text.split([' ', '\n', ',']).filter(|word| !word.is_empty()) {
            if let Some(named) = Type::named(word) {
                ty = Some(named);
            } else if let Some(amount) = word.strip_prefix('~') {
                tolerance = Some(match amount.strip_suffix("ulp") {
                    Some(ulps) => Tolerance::Ulps(ulps.parse()?),
                    None => Tolerance::Relative(amount.parse()?),
                });
            } else {
                let parse = |word: &str| {
                    Value::parse(word, ty, tolerance).with_context(|| format!("bad value `{word}`"))
                };
                self.0.extend(
                    expand(word)?.iter().map(|word| parse(word)).collect::<Result<Vec<_>>>()?,
                );
            }
        }
        Ok(())
    }

    pub fn parse(text: &str) -> Result<Self> {
        let mut values = Values::default();
        values.append(text)?;
        Ok(values)
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.0
            .iter()
            .flat_map(|value| value.bits.to_le_bytes().into_iter().take(value.ty.bytes))
            .collect()
    }

    /// Whether any value is more than a wildcard.
    pub fn constrains(&self) -> bool {
        self.0.iter().any(|value| !matches!(value.rule, Rule::Anything))
    }

    /// Checks that `memory` starts with these values.
    pub fn check(&self, mut memory: &[u8]) -> Result<()> {
        let (mut found, mut mismatches) = (Vec::new(), Vec::new());
        for (index, value) in self.0.iter().enumerate() {
            let bytes = memory
                .split_off(..value.ty.bytes)
                .context("more values are expected than there is memory")?;
            let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
            if !value.accepts(bits) {
                let [got, wanted] =
                    [bits, value.bits].map(|bits| format!("{} ({bits:#x})", value.ty.show(bits)));
                mismatches.push(format!("value {index} is {got}, not {wanted}"));
            }
            found.push(value.ty.show(bits));
        }
        mismatches.truncate(10);
        found.truncate(256);
        ensure!(mismatches.is_empty(), "{}\nfound: {}", mismatches.join("\n"), found.join(" "));
        Ok(())
    }
}

/// Spells out a repetition such as `7*3` or a range such as `0..4`. Any other word stands for
/// itself.
fn expand(word: &str) -> Result<Vec<String>> {
    Ok(if let Some((value, count)) = word.split_once('*') {
        vec![value.to_owned(); count.parse()?]
    } else if let Some((start, end)) = word.split_once("..") {
        (start.parse::<i64>()?..end.parse()?).map(|value| value.to_string()).collect()
    } else {
        vec![word.to_owned()]
    })
}

impl Value {
    /// Parses one number. If the list has named no type, it is a 32-bit integer or float, as its
    /// spelling suggests.
    fn parse(word: &str, ty: Option<Type>, tolerance: Option<Tolerance>) -> Result<Self> {
        let integer = match word.strip_prefix("0x") {
            Some(digits) => Some(i128::from_str_radix(digits, 16)?),
            None => word.parse().ok(),
        };
        let ty = ty.unwrap_or(Type { bytes: 4, float: integer.is_none() && word != "_" });
        let rule = tolerance.filter(|_| ty.float).map_or(Rule::Exact, Rule::Within);
        let (bits, rule) = match integer {
            _ if word == "_" => (0, Rule::Anything),
            Some(integer) if !ty.float || word.starts_with("0x") => {
                let limit = 1 << (8 * ty.bytes);
                ensure!(
                    (-limit / 2..limit).contains(&integer),
                    "it does not fit in {} bytes",
                    ty.bytes
                );
                (integer.rem_euclid(limit) as u64, rule)
            }
            _ if ty.float => {
                (ty.parse_float(word)?, if word == "nan" { Rule::AnyNan } else { rule })
            }
            _ => bail!("it is not an integer"),
        };
        Ok(Value { ty, bits, rule })
    }

    fn accepts(&self, bits: u64) -> bool {
        let (wanted, got) = (self.ty.to_float(self.bits), self.ty.to_float(bits));
        match self.rule {
            Rule::Anything => true,
            Rule::AnyNan => got.is_nan(),
            Rule::Within(Tolerance::Relative(fraction)) if wanted.is_finite() => {
                (got - wanted).abs() <= fraction * wanted.abs().max(1.0)
            }
            Rule::Within(Tolerance::Ulps(ulps)) if wanted.is_finite() => {
                self.ty.rank(bits).abs_diff(self.ty.rank(self.bits)) <= ulps
            }
            Rule::Exact | Rule::Within(_) => bits == self.bits,
        }
    }
}

impl Type {
    /// Returns the type that a word such as `u8` or `f32` names, or `None` for any other word.
    fn named(word: &str) -> Option<Self> {
        let bytes =
            1 << ["8", "16", "32", "64"].iter().position(|&width| word.get(1..) == Some(width))?;
        match word.as_bytes()[0] {
            b'i' | b'u' => Some(Type { bytes, float: false }),
            b'f' if bytes > 1 => Some(Type { bytes, float: true }),
            _ => None,
        }
    }

    fn parse_float(self, word: &str) -> Result<u64> {
        Ok(match self.bytes {
            2 => f16::from_f64(word.parse()?).to_bits().into(),
            4 => word.parse::<f32>()?.to_bits().into(),
            _ => word.parse::<f64>()?.to_bits(),
        })
    }

    fn to_float(self, bits: u64) -> f64 {
        match self.bytes {
            2 => f16::from_bits(bits as u16).into(),
            4 => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits),
        }
    }

    /// Returns a float's position in the order of all floats, so that neighbours differ by one.
    fn rank(self, bits: u64) -> i64 {
        let sign = 1 << (8 * self.bytes - 1);
        let magnitude = (bits & (sign - 1)) as i64;
        if bits & sign == 0 { magnitude } else { -magnitude }
    }

    fn show(self, bits: u64) -> String {
        let unused = 64 - 8 * self.bytes;
        match (self.float, self.bytes) {
            (false, _) => ((bits << unused) as i64 >> unused).to_string(),
            (true, 8) => format!("{:?}", self.to_float(bits)),
            (true, _) => format!("{:?}", self.to_float(bits) as f32),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Values;

    fn accepts(expected: &str, actual: &str) -> bool {
        Values::parse(expected).unwrap().check(&Values::parse(actual).unwrap().bytes()).is_ok()
    }

    #[test]
    fn spellings_give_little_endian_bytes() {
        let bytes = Values::parse("1.0 i8 -1 2*2 4..6 f16 1 0x8000").unwrap().bytes();
        assert_eq!(bytes, [0, 0, 0x80, 0x3f, 255, 2, 2, 4, 5, 0, 0x3c, 0, 0x80]);
        assert!(
            ["i8 256", "i8 -129", "i32 1.5", "one"].iter().all(|text| Values::parse(text).is_err())
        );
    }

    #[test]
    fn comparison_is_exact_unless_relaxed() {
        assert!(accepts("1 _ nan ~1ulp 1.0 ~0.1 100.0", "1 9 0xffc00001 0x3f800001 109.0"));
        let wrong = [
            ("0.0", "-0.0"),
            ("nan", "inf"),
            ("~1ulp 1.0", "0x3f800002"),
            ("~0.1 1.0", "nan"),
            ("1 2", "1"),
        ];
        assert!(wrong.iter().all(|(expected, actual)| !accepts(expected, actual)));
    }
}
