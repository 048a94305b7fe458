//! The `convert` operation: turning, mirroring and trimming a pattern without stepping it.

use crate::{
    Error, Notice, WithNotices,
    format::{Document, Turn},
    request::{Parse, request},
};

request! {
    /// The changes to make, in the order of the fields.
    pub struct Request {
        /// Rotate clockwise: by a multiple of 90 for squares, 60 for hexagons or 180 for triangles
        #[option(long, value_name = "DEGREES")]
        pub rotate: Option<i32>,
        /// Mirror, after any rotation: left and right change places, or top and bottom. May be repeated
        #[option(long, value_name = "WAY")]
        pub flip: Vec<Turn>,
        /// Keep only the live cells, on the infinite plane, with the pattern's top-left corner at (0, 0)
        #[option(long)]
        pub trim: bool,
    }
}

impl Parse for Turn {
    fn parse(text: &str) -> Result<Self, String> {
        match text {
            "left-right" | "horizontal" | "x" => Ok(Self::FlipLeftRight),
            "top-bottom" | "vertical" | "y" => Ok(Self::FlipTopBottom),
            _ => Err(format!("invalid value {text:?} for a flip; possible values: left-right, top-bottom")),
        }
    }

    #[cfg(feature = "clap")]
    fn parser() -> clap::builder::ValueParser {
        let way = clap::builder::PossibleValue::new;
        let ways =
            [way("left-right").aliases(["horizontal", "x"]), way("top-bottom").aliases(["vertical", "y"])];
        crate::request::one_of::<Self>(ways)
    }
}

/// The pattern after the changes, and notices of what they cost.
pub fn convert(document: Document, request: &Request) -> WithNotices<Document> {
    // Trimming also comes first, so that a grid that will be dropped cannot prevent a turn.
    let trim = |document: Document| if request.trim { document.trimmed() } else { document };
    let mut turns = request.rotate.map(Turn::Rotate).into_iter().chain(request.flip.iter().copied());
    let mut document = trim(turns.try_fold(trim(document), |document, turn| {
        crate::memory::reserve(document.snapshot.pattern.bytes())?;
        Ok::<_, Error>(document.turned(turn)?)
    })?);
    document.warnings.dedup();
    let notices = document.warnings.drain(..).map(|warning| Notice::from(&warning)).collect();
    Ok((document, notices))
}
