//! Giving each result of a loop's body a register. When none is free, the one that is needed last goes to the stack.

use super::body::{Body, Kind, Value, tabulate};

pub type Register = usize;

pub enum Instruction {
    /// An operation, with its result's register and its operands'. A gate of three inputs overwrites its last.
    Operation(Kind, Register, Vec<Register>),
    /// To a register, from a register.
    Move(Register, Register),
    /// Between a register and a slot on the stack.
    Spill(Register, usize),
    Reload(Register, usize),
}

struct Allocator<'a> {
    body: &'a Body,
    /// The operations still to come, and the values that must be in the first registers after them.
    rest: &'a [Value],
    outputs: &'a [Value],
    registers: Vec<Option<Value>>,
    slots: Vec<Option<Value>>,
    instructions: Vec<Instruction>,
}

/// The instructions that work out `roots`, from `inputs` in the first registers to `outputs` in the first registers. Also
/// how many slots they use.
pub fn allocate(
    body: &Body,
    roots: &[Value],
    [inputs, outputs]: [&[Value]; 2],
    registers: usize,
) -> (Vec<Instruction>, usize) {
    let order = Vec::from_iter(body.order(roots).into_iter().filter(|value| !inputs.contains(value)));
    let registers = (0..registers).map(|register| inputs.get(register).copied()).collect();
    let mut allocator =
        Allocator { body, rest: &order, outputs, registers, slots: Vec::new(), instructions: Vec::new() };
    order.iter().for_each(|&value| allocator.work_out(value));
    allocator.place_outputs();
    (allocator.instructions, allocator.slots.len())
}

impl Allocator<'_> {
    /// How many operations away a value's next use is.
    fn next_use(&self, value: Value) -> Option<usize> {
        let uses = |&user: &Value| self.body.operations[user].operands.contains(&value);
        self.rest.iter().position(uses).or(self.outputs.contains(&value).then_some(self.rest.len()))
    }

    fn register_of(&self, value: Value) -> Option<Register> {
        self.registers.iter().position(|&held| held == Some(value))
    }

    /// Frees a register for a value, other than those that are `kept`. An output gets its own if that is free.
    fn take(&mut self, value: Value, kept: &[Register]) -> Register {
        let own = self.outputs.iter().position(|&output| output == value);
        let wait = |register: Register| {
            self.registers[register].and_then(|held| self.next_use(held)).unwrap_or(usize::MAX)
        };
        let candidates = (0..self.registers.len()).filter(|register| !kept.contains(register));
        let register = candidates
            .max_by_key(|&register| (wait(register), Some(register) == own))
            .expect("there are registers");
        let evicted = self.registers[register].replace(value).filter(|&held| self.next_use(held).is_some());
        if evicted.is_some_and(|held| self.register_of(held).is_none()) && !self.slots.contains(&evicted) {
            let is_free = |slot: &Option<Value>| slot.and_then(|held| self.next_use(held)).is_none();
            let slot = self.slots.iter().position(is_free).unwrap_or(self.slots.len());
            self.slots.resize(self.slots.len().max(slot + 1), None);
            self.slots[slot] = evicted;
            self.instructions.push(Instruction::Spill(register, slot));
        }
        register
    }

    fn reload(&mut self, register: Register, value: Value) {
        let slot =
            self.slots.iter().position(|&held| held == Some(value)).expect("a value that is needed is kept");
        self.instructions.push(Instruction::Reload(register, slot));
    }

    fn work_out(&mut self, value: Value) {
        let (operation, mut sources) = (&self.body.operations[value], Vec::new());
        for &operand in &operation.operands {
            let register = self.register_of(operand).unwrap_or_else(|| {
                let register = self.take(operand, &sources);
                self.reload(register, operand);
                register
            });
            sources.push(register);
        }
        self.rest = &self.rest[1..];
        let (kind, target) = match operation.kind {
            Kind::Store(_) => (operation.kind, 0),
            Kind::Gate(_) if sources.len() == 3 => {
                let mut operands = operation.operands.clone();
                if let Some(spent) = operands.iter().position(|&operand| self.next_use(operand).is_none()) {
                    operands.swap(spent, 2);
                    sources.swap(spent, 2);
                    self.registers[sources[2]] = Some(value);
                } else {
                    let copy = self.take(value, &sources);
                    self.instructions.push(Instruction::Move(copy, std::mem::replace(&mut sources[2], copy)));
                }
                (Kind::Gate(tabulate(&operands, |is_set| operation.evaluate(is_set))), sources[2])
            }
            kind => (kind, self.take(value, &[])),
        };
        self.instructions.push(Instruction::Operation(kind, target, sources));
    }

    fn place_outputs(&mut self) {
        for (register, &output) in self.outputs.iter().enumerate() {
            let Some(held) = Some(self.registers[register]).filter(|&held| held != Some(output)) else {
                continue;
            };
            // What is in the way moves beyond the outputs' registers.
            if let Some(held) = held.filter(|held| self.outputs[register..].contains(held)) {
                let spare = self.take(held, &Vec::from_iter(0..self.outputs.len()));
                self.instructions.push(Instruction::Move(spare, register));
            }
            match self.register_of(output) {
                Some(source) => self.instructions.push(Instruction::Move(register, source)),
                None => self.reload(register, output),
            }
            self.registers[register] = Some(output);
        }
    }
}
