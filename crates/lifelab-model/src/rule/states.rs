//! What a rule's states mean.

use super::Rule;
use crate::Pattern;

/// What a state means under a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StateKind {
    /// State 0.
    Dead,
    /// A live cell, with or without a mark.
    Alive,
    /// A cell that has failed to survive, and counts up through the states until it is dead.
    Dying,
    /// A dead cell with a mark or a trail, which has no effect on its neighbours.
    Mark,
    /// A cell that is never alive, and that kills its live neighbours.
    Wall,
    /// A state that has a meaning of its own, such as a wire. It counts as alive.
    Other,
}

impl StateKind {
    pub(super) fn is_live(self) -> bool {
        matches!(self, Self::Alive | Self::Other)
    }
}

impl Rule {
    /// The number of states, state 0 included.
    pub fn states(&self) -> u16 {
        self.0.properties.states
    }

    /// What one of the rule's states means.
    pub fn state_kind(&self, state: u8) -> StateKind {
        self.family().state_kind(state)
    }

    /// Whether a cell in this state counts as a live neighbour.
    pub fn is_live(&self, state: u8) -> bool {
        self.state_kind(state).is_live()
    }

    /// A label for a state above 0, such as "Alive" or "Electron head".
    pub fn state_name(&self, state: u8) -> String {
        let own = self.family().state_names().get(usize::from(state).wrapping_sub(1));
        match (own, self.state_kind(state)) {
            (Some(&name), _) => name.to_owned(),
            (_, StateKind::Alive) => "Alive".to_owned(),
            (_, StateKind::Dying) => format!("Dying, state {state}"),
            _ => format!("State {state}"),
        }
    }

    /// The red, green and blue that the rule's file gives to a state, if it does.
    pub fn colour(&self, state: u8) -> Option<[u8; 3]> {
        self.family().colour(state)
    }

    /// Whether cells can carry marks, as under LifeHistory. If so, the odd states are the live ones, and the
    /// population and the bounding box cover only those.
    #[inline]
    pub fn has_marks(&self) -> bool {
        self.0.has_marks
    }

    /// The two-state rule to which this rule adds marks: Life, for LifeHistory.
    pub fn base_rule(&self) -> Option<Self> {
        self.family().base_rule()?.parse().ok()
    }

    /// The cells that count toward the population. Under a rule with marks these are the live cells, in state 1.
    pub fn counted_cells(&self, cells: &Pattern) -> Pattern {
        if self.has_marks() { cells.odd_states() } else { cells.clone() }
    }

    /// The cells that can affect a neighbour: marks and trails are removed, and walls are kept.
    pub fn without_marks(&self, cells: &Pattern) -> Pattern {
        let plain = |state| if self.state_kind(state) == StateKind::Wall { state } else { state % 2 };
        if self.has_marks() { cells.map_states(plain) } else { cells.clone() }
    }
}

/// The next state of a cell that counts up through `states` as it dies, given whether the rule lets it live.
#[inline]
pub(super) fn aged(state: u8, lives: bool, states: u16) -> u8 {
    match state {
        0 | 1 if lives => 1,
        0 => 0,
        _ => ((u16::from(state) + 1) % states) as u8,
    }
}
