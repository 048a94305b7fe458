//! What is measured of a rule, and the classes that follow.

/// Shares from 0 to 1, of soups on a 62×62 torus after 480 generations. Eight soups are 16×16 patches, and
/// eight fill the torus. A rule whose patches explode is measured no further.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Measures {
    /// The 8×8 blocks in which the patches have a live cell.
    pub spread: f64,
    /// The cells of the full soups that are alive.
    pub density: Option<f64>,
    /// The cells of the full soups that differ from 12 generations before, so that common oscillators count
    /// as still.
    pub activity: Option<f64>,
    /// The cells of all soups that are active in one of the last two spans of 96 generations and not in the
    /// other, whichever way round is fewer. It is high where activity wanders, and nil where it stays in place,
    /// only dies down, or is everywhere.
    pub mobility: Option<f64>,
}

lifelab_model::named_enum! {
    /// What a rule does with soups.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Class {
        /// Next to nothing is left.
        Dying = "dying",
        /// What is left stands still, or oscillates in place.
        Freezing = "freezing",
        /// A full soup keeps boiling, though a patch does not spread.
        Chaotic = "chaotic",
        /// A patch takes over the grid.
        Exploding = "exploding",
        /// Soups cool and stay within bounds, but activity wanders through them.
        Complex = "complex",
    }
}

impl Measures {
    /// The first class whose test is passed.
    pub fn class(&self) -> Class {
        if self.spread > 0.5 {
            Class::Exploding
        } else if self.activity > Some(0.2) {
            Class::Chaotic
        } else if self.mobility > Some(0.0005) {
            // One spaceship of five cells in one soup is just enough.
            Class::Complex
        } else if self.density > Some(0.001) {
            Class::Freezing
        } else {
            Class::Dying
        }
    }
}
