//! Chooses the stores that give one variable in local memory its initial value.
//!
//! The whole variable is first covered by *runs* of equal units, which the work items share. A run
//! stores zeros, or copies from a constant table if the initializer has many other numbers. One
//! work item then stores what is left: a few numbers, or the addresses, which no table can hold.
//!
//! ```text
//! [99 x i8] zeroinitializer                  =>  24 x i32 of zeros, 3 x i8 of zeros
//! { i32 7, [99 x i32] zeroinitializer }      =>  100 x i32 of zeros, then i32 7 at 0
//! [99 x i32] [i32 1, i32 2, ...]             =>  99 x i32 from a table
//! float 1.0                                  =>  float 1.0 at 0
//! ```

use llspv_ir::{
    Align, Constant, ConstantData, ConstantKind, Fault, Global, GlobalVariable, Linkage, Module,
    Result, SecondaryMap, Type, TypeData, Types, limits,
};
use rustc_hash::FxHashMap;

use crate::{Legality, MemoryModel};

/// The most numbers other than zero that are stored one by one, and not copied from a table.
const MOST_SINGLE_NUMBERS: u32 = 16;
/// The size of a variable must be less than this, so that indices cannot overflow an `i32`.
const MOST_BYTES: u64 = 1 << 31;
const WORD_BYTES: u64 = 4;

pub(super) struct Plan {
    /// The address of the variable.
    pub variable: Constant,
    /// The address of the table that the runs copy from, or `None` if they store zeros.
    pub table: Option<Constant>,
    /// The alignment of both.
    pub align: Align,
    pub runs: Vec<Run>,
    /// The offset and the value of each single store.
    pub stores: Vec<(u64, Constant)>,
}

/// An array of `count` values of the type `unit`, which starts `offset` bytes into a variable.
pub(super) struct Run {
    pub offset: u64,
    pub unit: Type,
    pub count: u64,
}

/// What a constant holds, at any depth. A vector counts as one number or one address.
#[derive(Clone, Copy, Default)]
struct Contents {
    /// How many numbers other than zero it has. The count saturates.
    numbers: u32,
    has_address: bool,
}

pub(super) struct Planner {
    legality: Legality,
    contents: SecondaryMap<Constant, Contents>,
    /// The form without addresses of each constant that has needed one.
    numbers_only: FxHashMap<Constant, Constant>,
    /// Whether each type that has been looked at is [dense](Self::is_dense).
    dense: FxHashMap<Type, bool>,
    /// How many more parts of types and constants may be visited. Those can be shared.
    steps_left: usize,
}

impl Planner {
    pub fn new(module: &Module, legality: &Legality) -> Self {
        let (mut contents, mut parts) = (SecondaryMap::<Constant, Contents>::new(), 0);
        for constant in module.constants.keys() {
            let (data, mut own) = (&module.constants[constant], Contents::default());
            match &data.kind {
                ConstantKind::Zero | ConstantKind::Undef | ConstantKind::Poison => {}
                ConstantKind::Bits(_) | ConstantKind::WideBits(_) => {
                    own.numbers = (!module.constants.is_zero(constant)).into();
                }
                ConstantKind::Aggregate(members) => {
                    for &member in members {
                        own.numbers = own.numbers.saturating_add(contents[member].numbers);
                        own.has_address |= contents[member].has_address;
                    }
                    if !module.types.is_aggregate(data.ty) {
                        own.numbers = own.numbers.min(1);
                    }
                    parts += members.len();
                }
                ConstantKind::Numbers(numbers) => {
                    let others = numbers.iter().filter(|&bits| bits != 0).count();
                    own.numbers = others.try_into().unwrap_or(u32::MAX);
                    parts += numbers.count();
                }
                _ => own.has_address = true,
            }
            contents[constant] = own;
        }
        let steps_left = limits::EXPANSION + parts * limits::MODULE_EXPANSION_FACTOR;
        let (numbers_only, dense) = Default::default();
        Self { legality: *legality, contents, numbers_only, dense, steps_left }
    }

    /// Plans the stores for a variable. This adds its table to the module if it needs one, and may
    /// raise its alignment.
    pub fn plan(&mut self, module: &mut Module, global: Global) -> Result<Plan> {
        let GlobalVariable { value_type: ty, initializer, align, .. } = module.globals[global];
        let initializer = initializer.expect("the variable has been chosen for its initializer");
        if module.types.size(ty) >= MOST_BYTES {
            return Err(Fault::limit("a local variable with an initializer must be under 2 GiB"));
        }
        let (variable, mut align) =
            (module.global_address(global), align.unwrap_or(module.types.align(ty)));
        let has_table = self.contents[initializer].numbers > MOST_SINGLE_NUMBERS;
        let (mut runs, mut stores) = (Vec::new(), Vec::new());
        self.find_stores(module, initializer, 0, has_table, &mut stores)?;
        let bits = |store: &(u64, Constant)| module.types.bits(module.constants[store.1].ty);
        if stores.iter().map(bits).sum::<u64>() < 8 * module.types.size(ty) {
            self.find_runs(&module.types, ty, 0, &mut runs)?;
            align = align.max(Align::covering(WORD_BYTES));
            module.globals[global].align = Some(align);
        }
        let table = has_table.then(|| self.add_table(module, global, initializer));
        Ok(Plan { variable, table, align, runs, stores })
    }

    /// Adds the addresses in a constant to `stores`, and its numbers too unless a table has them.
    fn find_stores(
        &mut self,
        module: &mut Module,
        constant: Constant,
        offset: u64,
        has_table: bool,
        stores: &mut Vec<(u64, Constant)>,
    ) -> Result<()> {
        self.step()?;
        let Contents { numbers, has_address } = self.contents[constant];
        if !has_address && (has_table || numbers == 0) {
            return Ok(());
        }
        let ConstantData { ty, kind } = module.constants[constant].clone();
        let member = |types: &Types, index| {
            let (ty, start) = types.member_and_offset(ty, index).expect("it is verified");
            (ty, offset + start)
        };
        match kind {
            ConstantKind::Aggregate(members) if module.types.is_aggregate(ty) => {
                for (constant, index) in members.into_iter().zip(0..) {
                    let (_, offset) = member(&module.types, index);
                    self.find_stores(module, constant, offset, has_table, stores)?;
                }
            }
            ConstantKind::Numbers(numbers) => {
                for (bits, index) in numbers.iter().zip(0..).filter(|&(bits, _)| bits != 0) {
                    let (ty, offset) = member(&module.types, index);
                    stores.push((offset, module.constants.number(&module.types, ty, bits)));
                }
            }
            _ => stores.push((offset, constant)),
        }
        Ok(())
    }

    /// Covers every byte of a value with runs. Those are of words, except that under logical
    /// addressing they follow the value's type where they can, so that the variable can keep it.
    fn find_runs(
        &mut self,
        types: &Types,
        ty: Type,
        offset: u64,
        runs: &mut Vec<Run>,
    ) -> Result<()> {
        self.step()?;
        let (mut unit, size) = (ty, types.size(ty));
        while let TypeData::Array { element, .. } = types[unit] {
            unit = element;
        }
        let is_typed = self.legality.memory == MemoryModel::Logical
            && size > 0
            && (types.size(unit) >= WORD_BYTES || types.size(unit) == size)
            && self.is_dense(types, unit);
        if !is_typed {
            let (words, bytes) = (size / WORD_BYTES, size % WORD_BYTES);
            let both = [
                Run { offset, unit: Type::I32, count: words },
                Run { offset: offset + size - bytes, unit: Type::I8, count: bytes },
            ];
            runs.extend(both.into_iter().filter(|run| run.count > 0));
        } else if types.is_aggregate(unit) && types.size(unit) == size {
            for (field, &start) in types.parts(unit).zip(types.field_offsets(unit)) {
                self.find_runs(types, field, offset + start, runs)?;
            }
        } else {
            runs.push(Run { offset, unit, count: size / types.size(unit) });
        }
        Ok(())
    }

    /// Whether every bit of a type belongs to a number that the target has.
    fn is_dense(&mut self, types: &Types, ty: Type) -> bool {
        if let Some(&known) = self.dense.get(&ty) {
            return known;
        }
        let is_dense = match types[ty] {
            TypeData::Array { element, .. } => self.is_dense(types, element),
            TypeData::Struct { .. } => {
                types.parts(ty).map(|field| types.size(field)).sum::<u64>() == types.size(ty)
                    && types.parts(ty).all(|field| self.is_dense(types, field))
            }
            _ => {
                self.legality.has_number(types, types.scalar(ty))
                    && types.bits(ty) == 8 * types.size(ty)
            }
        };
        *self.dense.entry(ty).or_insert(is_dense)
    }

    /// Adds a constant variable with the numbers of an initializer, and returns its address.
    fn add_table(
        &mut self,
        module: &mut Module,
        global: Global,
        initializer: Constant,
    ) -> Constant {
        let GlobalVariable { name, value_type, align, .. } = module.globals[global];
        let space = match self.legality.memory {
            MemoryModel::Physical => self.legality.spaces.constant,
            MemoryModel::Logical => self.legality.spaces.private,
        };
        let name = format!("{}.initial.{}", module.symbols.display(name), global.as_u32());
        let table = GlobalVariable {
            linkage: Linkage::Private,
            is_constant: true,
            align,
            initializer: Some(self.without_addresses(module, initializer)),
            ..GlobalVariable::new(module.symbols.fresh(name.into()), value_type, space)
        };
        let table = module.globals.push(table);
        module.global_address(table)
    }

    fn without_addresses(&mut self, module: &mut Module, constant: Constant) -> Constant {
        if !self.contents[constant].has_address {
            return constant;
        }
        if let Some(&known) = self.numbers_only.get(&constant) {
            return known;
        }
        let data = module.constants[constant].clone();
        let new = match data.kind {
            ConstantKind::Aggregate(mut members) => {
                members.iter_mut().for_each(|it| *it = self.without_addresses(module, *it));
                module.constants.aggregate(&module.types, data.ty, members)
            }
            _ => module.constants.zero(&module.types, data.ty),
        };
        *self.numbers_only.entry(constant).or_insert(new)
    }

    fn step(&mut self) -> Result<()> {
        let too_many = || Fault::limit("the initializers of local variables have too many parts");
        self.steps_left = self.steps_left.checked_sub(1).ok_or_else(too_many)?;
        Ok(())
    }
}
