//! A loop as a function for AVX2 or AVX-512, in the System V calling convention.

use iced_x86::{Code, Encoder, IcedError, Instruction as X86, MemoryOperand, Register};

use super::{
    body::{Address, Kind},
    loops::Loop,
    registers::{Instruction, allocate},
};

/// The arguments: four pointers, and how many bytes they move in all. An index counts up to that.
const POINTERS: [Register; 4] = [Register::RDI, Register::RSI, Register::RDX, Register::RCX];
const LENGTH: Register = Register::R8;
const INDEX: Register = Register::RAX;

/// Windows has to be warned of a frame that is larger than a page.
const LARGEST_FRAME: usize = 3 << 10;

struct Assembler {
    /// Whether it is for AVX-512.
    is_wide: bool,
    encoder: Encoder,
    length: u64,
}

/// The machine code, which can lie anywhere. `None` if it needs a gate that there is no instruction for, or too much stack.
pub fn assemble(mut the_loop: Loop, is_wide: bool) -> Option<Vec<u8>> {
    let [carried, first, next] =
        [0, 1, 2].map(|which| Vec::from_iter(the_loop.carried.iter().map(|values| values[which])));
    if is_wide {
        the_loop.body.fuse(&[&the_loop.roots[..], &first].concat());
    }
    let registers = if is_wide { 32 } else { 16 };
    let (prologue, early_slots) = allocate(&the_loop.body, &first, [&[], &first], registers);
    let (turn, slots) = allocate(&the_loop.body, &the_loop.roots, [&carried, &next], registers);
    let mut assembler = Assembler { is_wide, encoder: Encoder::new(64), length: 0 };
    let (frame, step) =
        (slots.max(early_slots) * assembler.vector_bytes(), the_loop.vectors * assembler.vector_bytes());
    (frame <= LARGEST_FRAME).then_some(())?;

    assembler.add(X86::with1(Code::Push_r64, Register::RBP))?;
    assembler.add(X86::with2(Code::Mov_r64_rm64, Register::RBP, Register::RSP))?;
    assembler.add(X86::with2(Code::Sub_rm64_imm32, Register::RSP, frame as i32))?;
    assembler.add(X86::with2(Code::And_rm64_imm8, Register::RSP, -64))?;
    assembler.add(X86::with2(Code::Xor_r32_rm32, Register::EAX, Register::EAX))?;
    prologue.iter().try_for_each(|instruction| assembler.add_vector(instruction))?;
    let top = assembler.length;
    turn.iter().try_for_each(|instruction| assembler.add_vector(instruction))?;
    assembler.add(X86::with2(Code::Add_rm64_imm32, INDEX, step as i32))?;
    assembler.add(X86::with2(Code::Cmp_r64_rm64, INDEX, LENGTH))?;
    assembler.add(X86::with_branch(Code::Jb_rel32_64, top))?;
    [Code::VEX_Vzeroupper, Code::Leaveq, Code::Retnq]
        .into_iter()
        .try_for_each(|code| assembler.add(Ok(X86::with(code))))?;
    Some(assembler.encoder.take_buffer())
}

impl Assembler {
    fn vector_bytes(&self) -> usize {
        if self.is_wide { 64 } else { 32 }
    }

    fn add(&mut self, instruction: Result<X86, IcedError>) -> Option<()> {
        self.length += self.encoder.encode(&instruction.ok()?, self.length).ok()? as u64;
        Some(())
    }

    fn add_vector(&mut self, instruction: &Instruction) -> Option<()> {
        use Code::*;
        let either = |narrow: Code, wide: Code| if self.is_wide { wide } else { narrow };
        let vector =
            |number: usize| (if self.is_wide { Register::ZMM0 } else { Register::YMM0 }) + number as u32;
        let offset = |vectors: usize| (vectors * self.vector_bytes()) as i64;
        let slot = |slot: usize| MemoryOperand::with_base_displ(Register::RSP, offset(slot));
        let memory = |(pointer, vectors): Address| {
            MemoryOperand::with_base_index_scale_displ_size(POINTERS[pointer], INDEX, 1, offset(vectors), 1)
        };
        let load = either(VEX_Vmovdqu_ymm_ymmm256, EVEX_Vmovdqu64_zmm_k1z_zmmm512);
        let store = either(VEX_Vmovdqu_ymmm256_ymm, EVEX_Vmovdqu64_zmmm512_k1z_zmm);
        let xor = either(VEX_Vpxor_ymm_ymm_ymmm256, EVEX_Vpxorq_zmm_k1z_zmm_zmmm512b64);
        let and_not = either(VEX_Vpandn_ymm_ymm_ymmm256, EVEX_Vpandnq_zmm_k1z_zmm_zmmm512b64);
        let (kind, to, from) = match *instruction {
            Instruction::Move(to, from) => return self.add(X86::with2(load, vector(to), vector(from))),
            Instruction::Spill(from, to) => return self.add(X86::with2(store, slot(to), vector(from))),
            Instruction::Reload(to, from) => return self.add(X86::with2(load, vector(to), slot(from))),
            Instruction::Operation(kind, to, ref from) => {
                (kind, vector(to), Vec::from_iter(from.iter().copied().map(vector)))
            }
        };
        self.add(match (kind, &from[..]) {
            (Kind::Zero | Kind::Gate(0), _) => X86::with3(xor, to, to, to),
            (Kind::Load(address), _) => X86::with2(load, to, memory(address)),
            (Kind::Store(address), &[from]) => X86::with2(store, memory(address), from),
            (Kind::Gate(0b10), &[a]) | (Kind::Gate(0b1010), &[a, _]) | (Kind::Gate(0b1100), &[_, a]) => {
                X86::with2(load, to, a)
            }
            (Kind::Gate(0b1000), &[a, b]) => {
                X86::with3(either(VEX_Vpand_ymm_ymm_ymmm256, EVEX_Vpandq_zmm_k1z_zmm_zmmm512b64), to, a, b)
            }
            (Kind::Gate(0b1110), &[a, b]) => {
                X86::with3(either(VEX_Vpor_ymm_ymm_ymmm256, EVEX_Vporq_zmm_k1z_zmm_zmmm512b64), to, a, b)
            }
            (Kind::Gate(0b0110), &[a, b]) => X86::with3(xor, to, a, b),
            (Kind::Gate(0b0100), &[a, b]) | (Kind::Gate(0b0010), &[b, a]) => X86::with3(and_not, to, a, b),
            (Kind::Gate(table), &[a, b, c]) if self.is_wide => {
                X86::with4(EVEX_Vpternlogq_zmm_k1z_zmm_zmmm512b64_imm8, c, b, a, u32::from(table))
            }
            (Kind::ShiftUp, &[a]) => {
                X86::with3(either(VEX_Vpaddq_ymm_ymm_ymmm256, EVEX_Vpaddq_zmm_k1z_zmm_zmmm512b64), to, a, a)
            }
            (Kind::ShiftDown, &[a]) => {
                X86::with3(either(VEX_Vpsrlq_ymm_ymm_imm8, EVEX_Vpsrlq_zmm_k1z_zmmm512b64_imm8), to, a, 1u32)
            }
            (Kind::Middle, &[a, b]) => X86::with4(VEX_Vperm2i128_ymm_ymm_ymmm256_imm8, to, a, b, 0x21u32),
            (Kind::Align(halves), &[low, high]) if self.is_wide => {
                X86::with4(EVEX_Valignd_zmm_k1z_zmm_zmmm512b32_imm8, to, high, low, u32::from(halves))
            }
            (Kind::Align(halves), &[low, high]) => {
                X86::with4(VEX_Vpalignr_ymm_ymm_ymmm256_imm8, to, high, low, 4 * u32::from(halves))
            }
            _ => return None,
        })
    }
}
