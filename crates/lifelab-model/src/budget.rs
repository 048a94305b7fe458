//! How much work a call may do before it returns.

/// An amount of work, counted rather than timed so that it needs no clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    /// Both are rough nanoseconds.
    allowed: u64,
    spent: u64,
}

impl Budget {
    /// As much as the job takes.
    pub const UNLIMITED: Self = Self::nanoseconds(u64::MAX);

    /// About as much as a recent processor does in this many milliseconds. A call always does some work,
    /// even with none.
    pub const fn milliseconds(milliseconds: u64) -> Self {
        Self::nanoseconds(milliseconds.saturating_mul(1_000_000))
    }

    /// About as much as a recent processor does in this many nanoseconds.
    pub const fn nanoseconds(allowed: u64) -> Self {
        Self { allowed, spent: 0 }
    }

    /// Counts some work as done.
    #[inline]
    pub fn spend(&mut self, nanoseconds: u64) {
        self.spent = self.spent.saturating_add(nanoseconds);
    }

    /// The nanoseconds of work that have been done.
    pub fn spent(&self) -> u64 {
        self.spent
    }

    /// The nanoseconds of work that are still allowed.
    pub fn left(&self) -> u64 {
        self.allowed.saturating_sub(self.spent)
    }

    /// Whether no more work is allowed.
    #[inline]
    pub fn is_spent(&self) -> bool {
        self.left() == 0
    }

    /// How many pieces of work of this length use the budget up: at least one.
    #[inline]
    pub fn affords(&self, nanoseconds: u64) -> u64 {
        self.left().div_ceil(nanoseconds.max(1)).max(1)
    }
}

/// Why `World::advance` returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// The world is at the target generation, or was already past it.
    Reached,
    /// The budget ran out first. Call again to go on.
    BudgetSpent,
}
