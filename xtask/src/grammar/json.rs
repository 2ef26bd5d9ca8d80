//! The shape of Khronos's grammar files.

use serde::Deserialize;

#[derive(Deserialize)]
pub struct File {
    pub copyright: Vec<String>,
    pub instructions: Vec<Entry>,
    #[serde(default)]
    pub operand_kinds: Vec<Kind>,
}

#[derive(Deserialize)]
pub struct Kind {
    #[serde(rename = "kind")]
    pub name: String,
    pub category: String,
    #[serde(default, rename = "enumerants")]
    pub entries: Vec<Entry>,
}

/// An instruction or an enumerant: the two differ only in what their fields are called.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Entry {
    #[serde(rename = "opname", alias = "enumerant")]
    pub name: String,
    pub aliases: Vec<String>,
    #[serde(alias = "opcode", deserialize_with = "number")]
    pub value: u32,
    pub class: Option<String>,
    #[serde(alias = "parameters")]
    pub operands: Vec<Operand>,
    pub capabilities: Vec<String>,
    pub extensions: Vec<String>,
    pub version: Option<String>,
    #[serde(rename = "lastVersion")]
    pub last_version: Option<String>,
}

impl Entry {
    pub fn names(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.name).chain(&self.aliases)
    }
}

#[derive(Deserialize)]
pub struct Operand {
    pub kind: String,
    pub quantifier: Option<char>,
    #[serde(default)]
    pub name: String,
}

/// Mask bits are hexadecimal strings; all other values are numbers.
fn number<'de, D: serde::Deserializer<'de>>(input: D) -> Result<u32, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Number {
        Plain(u32),
        Hex(String),
    }
    match Number::deserialize(input)? {
        Number::Plain(value) => Ok(value),
        Number::Hex(text) => {
            u32::from_str_radix(text.trim_start_matches("0x"), 16).map_err(serde::de::Error::custom)
        }
    }
}
