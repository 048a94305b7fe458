//! The gallery of a census.

use crate::{
    Snapshot,
    analysis::census::{Plan, Row},
    format::{self, ReadOptions, apgcode},
    plot::{Figure, Gallery, GalleryItem},
    wording::{self, counted, grouped},
};

/// The most objects in a gallery.
const MOST_SHOWN: usize = 96;

impl super::Report {
    /// A gallery of the objects, commonest first. Of a long list it shows the commonest and the rarest.
    pub fn figure(&self) -> Figure {
        let census = &self.census;
        let (Plan { rule, seed, size: (width, height), symmetry }, mut rows) =
            (census.plan(), census.objects());
        let mut note = "Each object is drawn to its own scale.".to_owned();
        if rows.len() > MOST_SHOWN {
            let hidden = counted(rows.drain(MOST_SHOWN - 32..rows.len() - 32).count(), "kind");
            note += &format!(" The last four rows are the rarest; the {hidden} before them are left out.");
        }
        let options = ReadOptions { rule: Some(rule.clone()), ..ReadOptions::default() };
        let item = |row: &Row<'_>| {
            let pattern =
                apgcode::is_apgcode(row.apgcode).then(|| format::read(row.apgcode.as_bytes(), &options).ok());
            let cells = pattern.flatten().map(|read| Snapshot { rule: rule.clone(), ..read.snapshot });
            let lines = [
                row.name.unwrap_or(row.apgcode).to_owned(),
                format!("{} found", grouped(row.count)),
                format!("first in soup {}", row.soup),
            ];
            GalleryItem { pictures: cells.into_iter().collect(), lines: lines.into() }
        };
        let (rule, symmetry) = (wording::rule(rule), symmetry.name());
        let gallery = Gallery {
            title: format!("What {} left", counted(census.searched(), "soup"))
                + if census.is_verified() { "" } else { " (unverified)" },
            subtitle: format!("{rule}; {width}×{height} at 50%, symmetry {symmetry}; seed {seed}"),
            items: rows.iter().map(item).collect(),
            note: if rows.is_empty() { "There were no objects to count.".to_owned() } else { note },
        };
        gallery.figure()
    }
}
