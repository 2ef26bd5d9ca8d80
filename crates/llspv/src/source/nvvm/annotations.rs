//! Applies `!nvvm.annotations`. Each node names a function or a variable, and then has pairs of a
//! property and its value:
//!
//! ```text
//! !{ptr @k, !"kernel", i32 1, !"reqntidx", i32 32, !"reqntidy", i32 8}
//! ```

use llspv_ir::{
    Align, AttributeData, AttributeList, AttributeSet, Constant, ConstantKind, EntitySet, Fault,
    Func, Global, Md, Module, Op, PointeeRole, Result, Site, limits,
};

use super::{GRID_CONSTANT, MANAGED, make_kernel};

/// The properties that have a value for each of `x`, `y` and `z`: the start of their names, and
/// the attribute that lists the three.
const SHAPES: [(&str, &str); 3] = [
    ("maxntid", "nvvm.maxntid"),
    ("reqntid", "nvvm.reqntid"),
    ("cluster_dim_", "nvvm.cluster_dim"),
];

/// The properties that are one number, each with its attribute.
const COUNTS: [(&str, &str); 4] = [
    ("minctasm", "nvvm.minctasm"),
    ("maxnreg", "nvvm.maxnreg"),
    ("maxclusterrank", "nvvm.maxclusterrank"),
    ("cluster_max_blocks", "nvvm.maxclusterrank"),
];

/// The properties that make a 64-bit parameter or variable a reference to a texture or its kin.
const REFERENCES: [&str; 6] =
    ["texture", "surface", "sampler", "rdoimage", "wroimage", "rdwrimage"];

/// Gives each annotated function and variable the convention and the attributes that mean the same.
pub(super) fn apply(module: &mut Module, warnings: &mut Vec<Fault>) -> Result<()> {
    let (nodes, mut seen) = (module.named_metadata("nvvm.annotations").to_vec(), EntitySet::new());
    let mut work = 0;
    for node in nodes.into_iter().filter(|&node| seen.insert(node)) {
        // The optimiser leaves `null` in the place of what it has deleted.
        let first = module.metadata.item(node, 0).and_then(|item| module.metadata.constant(item));
        let Some(subject) = first.and_then(|address| subject(module, address)) else { continue };
        for at in (1..module.metadata.items(node).len()).step_by(2) {
            let key = module.md_string(node, at).unwrap_or_default();
            // No property has a longer name, and the node may repeat one long string.
            let key = key[..key.len().min(64)].escape_ascii().to_string();
            let property = Property { key: &key, node, value_at: at + 1 };
            work += property.cost(module, subject);
            if work > limits::EXPANSION {
                let message = "the annotations are too many for functions with so many parameters";
                return Err(Fault::limit(message).at(subject));
            }
            let is_honoured = match subject {
                _ if REFERENCES.contains(&&*key) => return Err(reference(&key).at(subject)),
                Site::Function(func) if property.marks_kernel(module) => {
                    Some(make_kernel(module, func)?)
                }
                Site::Function(func) => property.give_function(module, func),
                Site::Global(global) => property.give_variable(module, global),
                _ => None,
            };
            if is_honoured.is_none() {
                let message = format!("the annotation \"{key}\" is ignored: {NOT_HONOURED}");
                warnings.push(Fault::unsupported(message).at(subject));
            }
        }
    }
    Ok(())
}

/// The index of a function's or a variable's own attributes in its list.
const OWN: usize = AttributeList::FUNCTION;

const NOT_HONOURED: &str = "llspv does not know it, or cannot honour this value here";

fn reference(key: &str) -> Fault {
    Fault::unsupported(format!("a reference that is annotated as \"{key}\" is not supported"))
        .note("pass a texture or surface object, or compile OpenCL C with `--target=spir64`")
}

/// Returns the function or the variable at an address, looking through casts.
fn subject(module: &Module, mut address: Constant) -> Option<Site> {
    for _ in 0..limits::CONSTANT_DEPTH {
        match &module.constants[address].kind {
            ConstantKind::Function(func) => return Some(Site::Function(*func)),
            ConstantKind::Global(global) => return Some(Site::Global(*global)),
            ConstantKind::Expr(expr) if let Op::Cast { value, .. } = expr.op => {
                address = value.constant()?;
            }
            _ => break,
        }
    }
    None
}

/// One pair in a node. Its methods return `None` if it cannot be honoured.
struct Property<'a> {
    key: &'a str,
    node: Md,
    value_at: usize,
}

impl Property<'_> {
    /// Returns how many sets of attributes are copied for it, at most. Each change copies a list.
    fn cost(&self, module: &Module, subject: Site) -> usize {
        let Site::Function(func) = subject else { return 1 };
        let value = module.metadata.item(self.node, self.value_at);
        let changes = value.map_or(0, |value| module.metadata.items(value).len()).max(1);
        changes * module.attributes[module.functions[func].attributes].len().max(1)
    }

    fn marks_kernel(&self, module: &Module) -> bool {
        self.key == "kernel"
            && module.md_integer(self.node, self.value_at).is_some_and(|it| it != 0)
    }

    fn give_variable(&self, module: &mut Module, global: Global) -> Option<()> {
        let number = module.md_integer(self.node, self.value_at).filter(|_| self.key == "managed");
        if number? != 0 {
            let list = module.globals[global].attributes;
            module.globals[global].attributes = with_string(module, list, OWN, MANAGED, "");
        }
        Some(())
    }

    fn give_function(&self, module: &mut Module, func: Func) -> Option<()> {
        if self.key == "grid_constant" {
            return mark_grid_constants(
                module,
                func,
                module.metadata.item(self.node, self.value_at)?,
            );
        }
        let number = module.md_integer(self.node, self.value_at)?;
        let list = module.functions[func].attributes;
        let (name, value) = match self.key {
            "kernel" if number == 0 => return Some(()),
            "align" => return align_parameter(module, func, number),
            key if let Some(row) = COUNTS.iter().find(|row| row.0 == key) => {
                (row.1, number.to_string())
            }
            key => {
                let (start, axis) = key.split_at_checked(key.len().checked_sub(1)?)?;
                let name = SHAPES.iter().find(|row| row.0 == start)?.1;
                let known = module.string_attribute(list, name).unwrap_or_default();
                (name, with_extent(str::from_utf8(known).ok()?, "xyz".find(axis)?, number))
            }
        };
        module.functions[func].attributes = with_string(module, list, OWN, name, &value);
        Some(())
    }
}

/// Sets one number in a list such as `32,8`. Those that are missing before it become 1.
fn with_extent(list: &str, axis: usize, extent: u64) -> String {
    let extent = extent.to_string();
    let mut extents = Vec::from_iter(list.split_terminator(',').take(3));
    extents.resize(extents.len().max(axis + 1), "1");
    extents[axis] = &extent;
    extents.join(",")
}

/// Raises the alignment of a `byval` parameter. `packed` has the alignment in its low 16 bits, and
/// above them the parameter's position, where 0 is the result.
fn align_parameter(module: &mut Module, func: Func, packed: u64) -> Option<()> {
    let (position, align) = ((packed >> 16) as usize, Align::from_bytes(packed & 0xFFFF)?);
    let (result, params) = module.signature(func);
    let ty = position.checked_sub(1).map_or(Some(result), |index| params.get(index).copied())?;
    let (list, index) = (module.functions[func].attributes, AttributeList::RESULT + position);
    let set = module.attributes[list].get(index).copied().unwrap_or(AttributeSet::EMPTY);
    if module.attributes[set].pointee_as(PointeeRole::ByVal).is_none() {
        return (module.types.is_sized(ty) && align <= module.types.align(ty)).then_some(());
    }
    let raise = |data: &mut AttributeData| data.align = data.align.max(Some(align));
    module.functions[func].attributes = with_changed_set(module, list, index, raise);
    Some(())
}

/// Marks the parameters that a tuple has the positions of, which count from 1.
fn mark_grid_constants(module: &mut Module, func: Func, positions: Md) -> Option<()> {
    let count = Some(module.metadata.items(positions).len()).filter(|&count| count > 0)?;
    for at in 0..count {
        let (list, position) =
            (module.functions[func].attributes, module.md_integer(positions, at)?);
        let index = usize::from(u16::try_from(position).ok()?.checked_sub(1)?);
        module.attributes.of_param(list, index).pointee_as(PointeeRole::ByVal)?;
        let set = AttributeList::FIRST_PARAM + index;
        module.functions[func].attributes = with_string(module, list, set, GRID_CONSTANT, "");
    }
    Some(())
}

/// Returns a list whose set at `index` has `"key"="value"`.
fn with_string(
    module: &mut Module,
    list: AttributeList,
    index: usize,
    key: &str,
    value: &str,
) -> AttributeList {
    let [key, value] = [key, value].map(|text| module.symbols.intern(text.as_bytes()));
    let set = module.attributes[list].get(index).copied().unwrap_or(AttributeSet::EMPTY);
    let mut strings = module.attributes[set].strings.clone();
    strings.retain(|entry| entry.0 != key);
    strings.push((key, value));
    strings.sort_by_key(|entry| &module.symbols[entry.0]);
    with_changed_set(module, list, index, |data| data.strings = strings)
}

fn with_changed_set(
    module: &mut Module,
    list: AttributeList,
    index: usize,
    change: impl FnOnce(&mut AttributeData),
) -> AttributeList {
    let mut sets = module.attributes[list].to_vec();
    sets.resize(sets.len().max(index + 1), AttributeSet::EMPTY);
    let mut data = module.attributes[sets[index]].clone();
    change(&mut data);
    sets[index] = module.attributes.set(data);
    module.attributes.list(&sets)
}
