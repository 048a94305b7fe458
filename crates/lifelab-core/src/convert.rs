//! The `convert` operation: turning, mirroring and trimming a pattern without stepping it.

use serde::Deserialize;

use crate::{
    Error, Notice,
    copies::reserve_copy,
    format::{Document, Turn},
    serial::{choice, parsed, parsed_by},
};

/// The changes to make, in the order of the fields.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Request {
    /// The degrees to rotate by, clockwise.
    pub rotate: Option<i32>,
    /// The flips. In JSON, each is `left-right` or `top-bottom`.
    #[serde(deserialize_with = "parsed")]
    pub flip: Vec<Turn>,
    /// Whether to drop dead margins and any grid, and put the top-left corner at (0, 0).
    pub trim: bool,
}

parsed_by!(Turn, |text| {
    let name = |flip| if matches!(flip, Self::FlipLeftRight) { "left-right" } else { "top-bottom" };
    choice("a flip", text, &[Self::FlipLeftRight, Self::FlipTopBottom], name)
});

/// The pattern after the changes, and notices of what they cost.
pub fn convert(document: Document, request: &Request) -> Result<(Document, Vec<Notice>), Error> {
    // Trimming also comes first, so that a grid that will be dropped cannot prevent a turn.
    let trim = |document: Document| if request.trim { document.trimmed() } else { document };
    let mut turns = request.rotate.map(Turn::Rotate).into_iter().chain(request.flip.iter().copied());
    let mut document = trim(turns.try_fold(trim(document), |document, turn| {
        reserve_copy(&document.snapshot.pattern)?;
        Ok::<_, Error>(document.turned(turn)?)
    })?);
    document.warnings.dedup();
    let notices = document.warnings.drain(..).map(|warning| Notice::from(&warning)).collect();
    Ok((document, notices))
}
