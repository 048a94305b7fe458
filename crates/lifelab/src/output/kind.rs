//! What an output holds: a pattern, or a picture of one.

use std::{io::Write, path::Path, str::FromStr};

use lifelab_core::{
    format::{Format, UnknownFormat},
    render::{RenderError, Still},
};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Pattern(Format),
    Picture(Medium),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Medium {
    Png,
    Svg,
    Gif,
}

impl Medium {
    /// Writes a still picture, which is a PNG unless this is SVG.
    pub fn write(self, still: &Still, sink: &mut dyn Write) -> Result<(), RenderError> {
        let bytes = if self == Self::Svg { still.svg().into_bytes() } else { still.image().png() };
        Ok(sink.write_all(&bytes)?)
    }
}

impl Kind {
    /// What a file's ending asks for.
    pub fn from_path(path: &Path) -> Result<Self, String> {
        let ending = path.extension().unwrap_or_default().to_string_lossy();
        Self::choose(&ending, Format::from_path(path))
    }

    fn choose(name: &str, pattern: Result<Format, UnknownFormat>) -> Result<Self, String> {
        Ok(Self::Picture(match &*name.trim_start_matches('.').to_ascii_lowercase() {
            "png" => Medium::Png,
            "svg" => Medium::Svg,
            "gif" => Medium::Gif,
            _ => {
                return pattern
                    .map(Self::Pattern)
                    .map_err(|error| format!("{error}, or png, svg or gif for a picture"));
            }
        }))
    }
}

impl Default for Kind {
    fn default() -> Self {
        Self::Pattern(Format::default())
    }
}

impl FromStr for Kind {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::choose(name, name.parse())
    }
}
