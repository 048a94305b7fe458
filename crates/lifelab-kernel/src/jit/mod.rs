//! Machine code for a rule's own circuit, generated at run time.
//!
//! The compiled circuits take any rule as data, and so use several times the gates that one rule needs. Once a rule has
//! run for about as long as generating takes, its [own circuit](crate::netlist::Synthesis) is assembled into the loops of the
//! dense grid and of the tiles. That is done for AVX2 and AVX-512. Elsewhere, and where the system forbids it, the compiled
//! circuits go on.

#[cfg(target_arch = "x86_64")]
mod body;
#[cfg(target_arch = "x86_64")]
mod loops;
#[cfg(target_arch = "x86_64")]
mod registers;
#[cfg(all(test, target_arch = "x86_64"))]
mod tests;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::sync::{
    OnceLock,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use crate::{Isa, Transition};

/// The code of one transition, which is generated when it is worth it.
#[derive(Debug)]
pub struct OnDemand {
    transition: Transition,
    /// The words that have been stepped without it.
    words: AtomicUsize,
    /// For four lanes, which only AVX2 has, and for the eight of AVX-512.
    code: [OnceLock<Option<[Function; 2]>>; 2],
}

/// Which loop is meant.
#[derive(Clone, Copy)]
pub enum Layout {
    Column,
    Strip,
}

impl OnDemand {
    /// About a millisecond of the compiled circuits.
    const WORDS_BEFORE: usize = 1 << 20;

    pub fn new(transition: &Transition) -> Self {
        Self { transition: transition.clone(), words: AtomicUsize::new(0), code: Default::default() }
    }

    /// The function with which to step so many words, if there is one by now.
    #[inline]
    pub fn function(&self, isa: Isa, layout: Layout, words: usize) -> Option<&Function> {
        let code = self.code.get((isa.lanes() / 4).checked_sub(1)?)?;
        if code.get().is_none() && self.words.fetch_add(words, Relaxed) < Self::WORDS_BEFORE {
            return None;
        }
        code.get_or_init(|| generate(&self.transition, isa))
            .as_ref()
            .map(|functions| &functions[layout as usize])
    }
}

/// A generated loop, in memory that can be run and no longer be written.
#[derive(Debug)]
pub struct Function(#[cfg(target_arch = "x86_64")] memmap2::Mmap);

impl Function {
    /// Runs the loop until its pointers have moved this many words, and for one turn at least.
    ///
    /// # Safety
    /// All that those turns read and write must be valid:
    /// - A turn of [`Layout::Column`] moves two vectors. It reads four vectors from each of the first three pointers, and
    ///   writes the second and third from the last.
    /// - A turn of [`Layout::Strip`] moves one vector. It reads and writes one at each pointer, and reads a second from the first.
    #[inline(always)]
    #[allow(unused_variables, reason = "only one architecture has functions")]
    pub unsafe fn call(&self, [a, b, c, d]: [*mut u64; 4], words: usize) {
        // SAFETY: `x86::assemble` made a function of this type, for an instruction set that an `Isa` proved present.
        #[cfg(target_arch = "x86_64")]
        unsafe {
            type Generated = unsafe extern "sysv64" fn(*mut u64, *mut u64, *mut u64, *mut u64, usize);
            std::mem::transmute::<*const u8, Generated>(self.0.as_ptr())(a, b, c, d, 8 * words);
        }
    }
}

#[cfg(target_arch = "x86_64")]
fn generate(transition: &Transition, isa: Isa) -> Option<[Function; 2]> {
    use loops::Loop;

    let is_wide = isa.lanes() == 8;
    let step = crate::netlist::Synthesis::new(transition)?.step(is_wide);
    // Beyond this many gates for two cells, looking the rule up is faster.
    (step.next.gates.len() <= if is_wide { 150 } else { 280 }).then_some(())?;
    let [column, strip] = [Loop::column(&step), Loop::strip(&step, is_wide)].map(|the_loop| {
        let code = x86::assemble(the_loop, is_wide)?;
        let mut memory = memmap2::MmapMut::map_anon(code.len()).ok()?;
        memory.copy_from_slice(&code);
        memory.make_exec().ok().map(Function)
    });
    Some([column?, strip?])
}

#[cfg(not(target_arch = "x86_64"))]
fn generate(_: &Transition, _: Isa) -> Option<[Function; 2]> {
    None
}
