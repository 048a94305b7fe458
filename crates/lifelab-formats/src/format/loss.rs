//! What is lost when a document is written in a format that cannot hold all of it.

use lifelab_model::{Rule, Snapshot, Space};
use thiserror::Error;

use super::{
    Document, Part, Syntax,
    apgcode::{self, Apgcode, Namer},
};

/// Something in a document, or in the file that it came from, that a written file does not hold.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum Loss {
    #[error("the rule {0}")]
    Rule(String),
    #[error("the text of the rule {0}")]
    RuleFile(String),
    #[error("the grid {0}")]
    Grid(Space),
    #[error("the states above 1")]
    States,
    #[error("the trails and marks")]
    Marks,
    /// An odd generation, under a rule whose background flashes.
    #[error("the phase of the background")]
    OddGeneration,
    #[error("the name")]
    Name,
    #[error("the author")]
    Author,
    #[error("the comments")]
    Comments,
    #[error("the position")]
    Position,
    #[error("the generation")]
    Generation,
    #[error("the orientation and phase")]
    Orientation,
    /// Only replacing a file loses this and the next two.
    #[error("the pattern")]
    Cells,
    #[error("the text on line {0}")]
    OtherText(usize),
    #[error("the other patterns")]
    OtherPatterns,
}

/// All that `document` would lose in this format. [`write`](super::write()) returns the same.
pub fn losses(document: &Document, syntax: Syntax, namer: Namer) -> Vec<Loss> {
    let apgcode = (syntax == Syntax::Apgcode).then(|| namer(&document.snapshot).unwrap_or_default());
    losses_with(document, syntax, apgcode)
}

/// [`losses`], given the code that is written if the format is an apgcode.
pub(super) fn losses_with(document: &Document, syntax: Syntax, code: Option<Apgcode>) -> Vec<Loss> {
    let Snapshot { pattern, rule, space, generation } = &document.snapshot;
    let lacks = |part| !syntax.codec().holds.contains(&part);
    let lacks_notes = lacks(Part::Notes);
    let lacks_rule_file = !lacks_notes && lacks(Part::RuleFile);
    let drops = |part| lacks(part) && rule.states() > 2 && pattern.highest_state() > 1;
    // An apgcode always takes the phase of an even generation.
    let is_odd = rule.time_period() > 1 && generation.bit(0) && syntax != Syntax::Apgcode;
    let losses = [
        (lacks_rule_file && rule.file_text().is_some(), Loss::RuleFile(rule.to_string())),
        (lacks_notes && *rule != Rule::default(), Loss::Rule(rule.to_string())),
        (lacks_notes && *space != Space::PLANE, Loss::Grid(*space)),
        (rule.has_marks() && drops(Part::Marks), Loss::Marks),
        (!rule.has_marks() && drops(Part::States), Loss::States),
        (lacks(Part::Generation) && is_odd, Loss::OddGeneration),
        (lacks_notes && document.name.is_some(), Loss::Name),
        (lacks_notes && document.author.is_some(), Loss::Author),
        (lacks_notes && document.comments.iter().any(|comment| !comment.is_empty()), Loss::Comments),
        (!pattern.is_empty() && (syntax.codec().moves)(document), Loss::Position),
        (lacks(Part::Generation) && generation.bits() > 0, Loss::Generation),
        (code.is_some_and(|(_, body)| Some(body) != apgcode::body(pattern, rule)), Loss::Orientation),
    ];
    losses.into_iter().filter_map(|(is_lost, loss)| is_lost.then_some(loss)).collect()
}

/// What the file that `document` has just been read from says, and would no longer say if the document were
/// written over it in this format.
pub fn lost_by_replacing(document: &Document, syntax: Syntax) -> Vec<Loss> {
    let is_in_file = |loss: &Loss| match loss {
        Loss::Rule(_) => document.names_rule,
        Loss::RuleFile(_) => document.syntax.is_some_and(|own| own.codec().holds.contains(&Part::RuleFile)),
        Loss::Grid(_) => document.names_grid,
        Loss::Position => !document.lacks_position && document.frame.is_none(),
        Loss::OddGeneration => false,
        _ => true,
    };
    let mut lost = Vec::from_iter((!document.patterns.is_empty()).then_some(Loss::OtherPatterns));
    lost.extend(document.unread_line.map(Loss::OtherText));
    lost.extend(losses_with(document, syntax, None).into_iter().filter(is_in_file));
    // A list is written from the centre of its grid, however it counted and wherever its cells go.
    let stays_list = syntax == Syntax::Coordinates && document.syntax == Some(syntax);
    if stays_list && document.snapshot.space != Space::PLANE && !lost.contains(&Loss::Position) {
        lost.push(Loss::Position);
    }
    lost
}

impl Loss {
    /// `losses` as in "the name, the author and the position".
    pub fn list(losses: &[Self]) -> String {
        let mut parts: Vec<String> = losses.iter().map(Self::to_string).collect();
        let last = parts.pop().unwrap_or_default();
        if parts.is_empty() { last } else { format!("{} and {last}", parts.join(", ")) }
    }

    /// A sentence for each loss after which the pattern may run differently, and one for all the others.
    pub fn sentences(losses: &[Self], syntax: Syntax) -> Vec<String> {
        let others: Vec<Self> = losses.iter().filter(|loss| loss.explanation().is_none()).cloned().collect();
        let dropped = format!("drops {}; save as .rle to keep everything", Self::list(&others));
        let all = losses.iter().filter_map(Self::explanation).chain((!others.is_empty()).then_some(dropped));
        all.map(|clause| format!("the {syntax} format {clause}")).collect()
    }

    /// What the format does, if the pattern may run differently once it is read back.
    fn explanation(&self) -> Option<String> {
        Some(match self {
            Self::Rule(_) | Self::Grid(_) => {
                format!("does not hold {self}; set it again when reading the file back, or save as .rle")
            }
            Self::RuleFile(rule) => {
                format!("holds only the name of the rule; keep {rule}.rule beside the file, or save as .rle")
            }
            Self::States => "has two states, so every state above 0 is written as live; save as .rle to keep them all".into(),
            Self::Marks => "has two states, so trails, marks and walls are dropped; save as .rle to keep them all".into(),
            Self::OddGeneration => "does not hold the generation, and this B0 rule behaves differently at odd generations; save as .rle".into(),
            _ => return None,
        })
    }
}
