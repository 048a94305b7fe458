//! What a format has no room for.

use std::fmt;

use lifelab_model::{Rule, Snapshot, Space};

use super::{
    Document, Syntax,
    apgcode::{self, Namer},
    codec::Part,
};

/// Something in a document, or in the file that it came from, that a written file does not hold.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are those of the messages")]
pub enum Loss {
    /// A rule other than Life.
    Rule { syntax: Syntax, rule: String },
    /// The text of a rule file, of which only the name is written.
    RuleFile { syntax: Syntax, rule: String },
    /// A grid other than the plane.
    Grid { syntax: Syntax, space: Space },
    /// The states above 1.
    States { syntax: Syntax, history: bool },
    /// An odd generation, under a rule whose background flashes.
    OddGeneration(Syntax),
    /// The pattern's name.
    Name(Syntax),
    /// Its author.
    Author(Syntax),
    /// Its comments.
    Comments(Syntax),
    /// A position other than the one at which the format is read.
    Position(Syntax),
    /// A generation above 0.
    Generation(Syntax),
    /// The phase and orientation, which an apgcode chooses for itself.
    Orientation(Syntax),
    /// Text around the pattern, from this line on. Only [`lost_by_replacing`] reports it.
    OtherText { line: usize },
    /// The other patterns in a file. Only [`lost_by_replacing`] reports them.
    OtherPatterns,
}

/// All that `document` would lose in this format. [`write`](super::write()) returns the same.
pub fn losses(document: &Document, syntax: Syntax, namer: Namer) -> Vec<Loss> {
    let Snapshot { pattern, rule, .. } = &document.snapshot;
    let is_turned = syntax.codec().write.is_some()
        && !syntax.codec().holds.contains(&Part::Orientation)
        && namer(&document.snapshot).ok().map(|(_, canonical)| canonical) != apgcode::body(pattern, rule);
    without_room(document, syntax).into_iter().chain(is_turned.then_some(Loss::Orientation(syntax))).collect()
}

/// What the format has no place for.
fn without_room(document: &Document, syntax: Syntax) -> Vec<Loss> {
    let Snapshot { pattern, rule, space, generation } = &document.snapshot;
    let holds = |part| syntax.codec().holds.contains(&part);
    let (holds_notes, holds_states) =
        (holds(Part::Notes), holds(if rule.has_marks() { Part::Marks } else { Part::States }));
    let losses = [
        (holds_notes && !holds(Part::RuleFile) && rule.file_text().is_some())
            .then(|| Loss::RuleFile { syntax, rule: rule.to_string() }),
        (!holds_notes && *rule != Rule::default()).then(|| Loss::Rule { syntax, rule: rule.to_string() }),
        (!holds_notes && *space != Space::PLANE).then_some(Loss::Grid { syntax, space: *space }),
        (!holds_states && rule.states() > 2 && pattern.highest_state() > 1)
            .then(|| Loss::States { syntax, history: rule.has_marks() }),
        // A format that chooses its own phase takes one of an even generation.
        (!holds(Part::Generation) && holds(Part::Orientation) && rule.time_period() > 1 && generation.bit(0))
            .then_some(Loss::OddGeneration(syntax)),
        (!holds_notes && document.name.is_some()).then_some(Loss::Name(syntax)),
        (!holds_notes && document.author.is_some()).then_some(Loss::Author(syntax)),
        (!holds_notes && document.comments.iter().any(|comment| !comment.is_empty()))
            .then_some(Loss::Comments(syntax)),
        (!pattern.is_empty() && (syntax.codec().moves)(document)).then_some(Loss::Position(syntax)),
        (!holds(Part::Generation) && generation.bits() > 0).then_some(Loss::Generation(syntax)),
    ];
    losses.into_iter().flatten().collect()
}

/// What the file that `document` has just been read from says, and would no longer say if the document were
/// written over it in this format.
pub fn lost_by_replacing(document: &Document, syntax: Syntax) -> Vec<Loss> {
    let is_in_file = |loss: &Loss| match loss {
        Loss::Rule { .. } => document.names_rule,
        Loss::RuleFile { .. } => {
            document.syntax.is_some_and(|own| own.codec().holds.contains(&Part::RuleFile))
        }
        Loss::Grid { .. } => document.names_grid,
        Loss::Position(_) => !document.lacks_position && document.frame.is_none(),
        Loss::OddGeneration(_) => false,
        _ => true,
    };
    let others = (!document.patterns.is_empty()).then_some(Loss::OtherPatterns);
    let text = document.unread_line.map(|line| Loss::OtherText { line });
    let mut lost: Vec<_> = others.into_iter().chain(text).collect();
    lost.extend(without_room(document, syntax).into_iter().filter(is_in_file));
    // A list is written from the centre of its grid, however it counted and wherever its cells go.
    let is_recounted = [document.syntax, Some(syntax)] == [Some(Syntax::Coordinates); 2]
        && document.snapshot.space != Space::PLANE;
    lost.extend(Some(Loss::Position(syntax)).filter(|loss| is_recounted && !lost.contains(loss)));
    lost
}

impl Loss {
    /// What is lost, in a few words such as "the name".
    pub fn what(&self) -> String {
        match self {
            Self::Rule { rule, .. } => return format!("the rule {rule}"),
            Self::RuleFile { rule, .. } => return format!("the text of the rule {rule}"),
            Self::Grid { space, .. } => return format!("the grid {space}"),
            Self::OtherText { line } => return format!("the text on line {line}"),
            Self::States { history: true, .. } => "the trails and marks",
            Self::States { .. } => "the states above 1",
            Self::OddGeneration(_) => "the phase of the background",
            Self::Name(_) => "the name",
            Self::Author(_) => "the author",
            Self::Comments(_) => "the comments",
            Self::Position(_) => "the position",
            Self::Generation(_) => "the generation",
            Self::Orientation(_) => "the orientation and phase",
            Self::OtherPatterns => "the other patterns",
        }
        .to_owned()
    }

    /// Whether the file, once it is read back, may run differently.
    pub fn changes_future(&self) -> bool {
        use Loss::*;
        matches!(self, Rule { .. } | RuleFile { .. } | Grid { .. } | States { .. } | OddGeneration(_))
    }

    /// `losses` as in "the name, the author and the position".
    pub fn list(losses: &[Self]) -> String {
        let mut parts: Vec<String> = losses.iter().map(Self::what).collect();
        let last = parts.pop().unwrap_or_default();
        if parts.is_empty() { last } else { format!("{} and {last}", parts.join(", ")) }
    }

    /// A sentence for each loss that changes the future, and one for all the others.
    pub fn sentences(losses: &[Self]) -> Vec<String> {
        let (grave, others): (Vec<Self>, Vec<Self>) = losses.iter().cloned().partition(Self::changes_future);
        let rest = others.first().map(|first| match first.syntax() {
            Some(syntax) => {
                format!("the {syntax} format drops {}; save as .rle to keep everything", Self::list(&others))
            }
            None => format!("saving drops {}", Self::list(&others)),
        });
        grave.iter().map(Self::to_string).chain(rest).collect()
    }

    fn syntax(&self) -> Option<Syntax> {
        use Loss::*;
        match *self {
            Rule { syntax, .. } | RuleFile { syntax, .. } | Grid { syntax, .. } | States { syntax, .. } => {
                Some(syntax)
            }
            OddGeneration(syntax) | Name(syntax) | Author(syntax) | Comments(syntax) => Some(syntax),
            Position(syntax) | Generation(syntax) | Orientation(syntax) => Some(syntax),
            OtherText { .. } | OtherPatterns => None,
        }
    }
}

impl fmt::Display for Loss {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&match self {
            Self::Rule { syntax, rule } => format!(
                "the {syntax} format does not hold the rule {rule}; set it again when reading the file back, or save as .rle"
            ),
            Self::RuleFile { syntax, rule } => format!(
                "the {syntax} format holds only the name of the rule; keep {rule}.rule beside the file, or save as .rle"
            ),
            Self::Grid { syntax, space } => format!(
                "the {syntax} format does not hold the grid {space}; set it again when reading the file back, or save as .rle"
            ),
            Self::States { syntax, history } => format!(
                "the {syntax} format has two states, so {}; save as .rle to keep them all",
                if *history { "trails and marks are dropped" } else { "every state above 0 is written as live" }
            ),
            Self::OddGeneration(syntax) => format!(
                "the {syntax} format does not hold the generation, and this B0 rule behaves differently at odd generations; save as .rle"
            ),
            _ => Self::sentences(std::slice::from_ref(self)).concat(),
        })
    }
}

impl std::error::Error for Loss {}
