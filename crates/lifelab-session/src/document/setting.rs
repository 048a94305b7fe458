//! Changing the rule or the grid under the cells.

use lifelab_core::{
    BigUint, Error, Lattice, Pattern, Rule, Snapshot, open,
    rule::RuleSpec,
    start::{Edges, Overrides},
    wording::{self, counted},
};

use super::{Document, editing::Change};
use crate::wording::notice_message;

/// The states of a History rule that another rule has no place for.
const HISTORY_EXTRAS: [(&str, &[u8]); 3] = [("wall", &[6]), ("mark", &[3, 4, 5]), ("trail cell", &[2])];

impl Document {
    pub(super) fn change(&mut self, overrides: Overrides) -> Result<(), Error> {
        let old = self.state().snapshot.clone();
        self.carry_over(&old, overrides, Change::Setting)
    }

    /// Goes to the visible cells of `old`, under another rule or on another grid. They stay where they are if they
    /// lie on the new grid, and are centred if not.
    pub(super) fn carry_over(
        &mut self,
        old: &Snapshot,
        mut overrides: Overrides,
        change: Change,
    ) -> Result<(), Error> {
        let names_grid = overrides.rule.as_ref().is_some_and(|spec| spec.space.is_some());
        let own_edges = Some(Edges::of(&old.space)).filter(|&edges| edges != Edges::Infinite && !names_grid);
        overrides.edges = overrides.edges.or(own_edges);
        overrides.size.take_if(|&mut size| {
            overrides.edges == Some(Edges::Infinite) || (!names_grid && Some(size) == old.space.size())
        });
        let empty = overrides.apply(Snapshot { pattern: Pattern::default(), ..old.clone() }.into())?.snapshot;

        let (pattern, loss) = in_states_of(&empty.rule, old.visible_pattern(), &old.rule);
        let lies_on_grid = pattern.bounding_box().is_none_or(|bounds| empty.space.holds(&bounds));
        let stays = lies_on_grid
            && (empty.rule.lattice() != Lattice::Triangular
                || old.space.corner().is_odd() == empty.space.corner().is_odd());
        let placed = if stays {
            pattern
        } else {
            let cells = Snapshot { pattern, space: old.space, ..empty.clone() };
            setting_of(&empty).apply(cells.into())?.snapshot.pattern
        };
        let shown_grid = *self.world.space();
        self.replace(empty.edited(|_| placed), change)?;
        if !lies_on_grid || (shown_grid != empty.space && (!stays || empty.space.size().is_some())) {
            self.fit_opening();
        }
        loss.iter().for_each(|loss| self.notice(format!("{loss} Undo brings them back.")));
        if !lies_on_grid {
            self.notice("The cells were outside the new grid, so they have been moved to its middle.");
        }
        for warning in open::notices(&overrides, &empty.rule, &empty.space) {
            self.notice(notice_message(&warning));
        }
        Ok(())
    }
}

/// What asks for the rule and the grid of a state.
pub(super) fn setting_of(state: &Snapshot) -> Overrides {
    let rule = RuleSpec { rule: state.rule.clone(), space: Some(state.space), warning: None };
    Overrides { rule: Some(rule), ..Overrides::default() }
}

/// The rule and the grid of `new` in words, as far as they differ from those of `old`.
pub(super) fn difference(old: &Snapshot, new: &Snapshot) -> Option<String> {
    let rule = (old.rule != new.rule).then(|| format!("the rule {}", wording::rule(&new.rule)));
    let grid = (old.space != new.space).then(|| format!("the grid ({})", wording::grid(&new.space)));
    rule.into_iter().chain(grid).reduce(|rule, grid| format!("{rule} and {grid}"))
}

/// Cells that were under the rule `from`, in states that `rule` has, and a sentence on what that has cost.
pub(super) fn in_states_of(rule: &Rule, cells: Pattern, from: &Rule) -> (Pattern, Option<String>) {
    let count = |is_counted: &dyn Fn(u8) -> bool| {
        cells.map_states(|state| u8::from(state != 0 && is_counted(state))).population()
    };
    let name = wording::rule(rule);
    if from.has_marks() && !rule.has_marks() {
        let extras = HISTORY_EXTRAS.map(|(noun, states)| (count(&|state| states.contains(&state)), noun));
        let lost = extras.into_iter().filter(|(number, _)| *number != BigUint::ZERO);
        let lost = lost.map(|(number, noun)| counted(number, noun)).reduce(|all, next| all + " and " + &next);
        let loss = lost.map(|lost| format!("{name} keeps only the live cells, and leaves out {lost}."));
        return (cells.odd_states(), loss);
    }
    let states = rule.states();
    let exists = |state: u8| u16::from(state) < states;
    if states >= from.states() || exists(cells.highest_state()) {
        return (cells, None);
    }
    let changed = counted(count(&|state| !exists(state)), "cell");
    let loss = format!("{name} has only {states} states, so state 1 replaces the higher ones in {changed}.");
    (cells.map_states(|state| if exists(state) { state } else { 1 }), Some(loss))
}
