//! The `open` operation: reading or making the pattern that work starts from, under its rule and on its grid.
//!
//! ```
//! use lifelab_core::{Options, open::{self, Request, Source}};
//!
//! let request = Request { source: Source::Name("acorn".into()), size: Some((40, 30)), ..Request::default() };
//! assert_eq!(open::open(&request, Options::default())?.document.snapshot.rule_string(), "B3/S23:T40,30");
//! # Ok::<(), lifelab_core::Error>(())
//! ```

mod source;

use std::path::{Path, PathBuf};

pub use source::Source;

use crate::{
    BigUint, Error, Notice, Options, Remedy, Rule, Snapshot, Space,
    format::{CountFrom, Document, PairOrder, ReadOptions, Stagger},
    memory,
    pattern::{Amount, Fill},
    request::request,
    rule::{ByCount, Chance, RuleSources},
    rules,
    start::{DEFAULT_AMOUNT, Edges, Overrides, StartError},
};

request! {
    /// What to start from. The rule, size and edges override what a file says. The default is 50 random cells.
    pub struct Request {
        /// Where the cells come from.
        #[serde(default)]
        pub source: Source,
        /// Fill the grid at random, with exactly COUNT live cells or with a density such as 30pct
        #[option(long, value_name = "COUNT|PERCENT")]
        pub random: Option<Amount>,
        /// The seed of the random fill, and of any chance in the run. The same seed gives the same cells on every machine [default: a new seed, which
        /// is printed]
        #[option(long, value_name = "N")]
        pub seed: Option<u64>,
        /// The width and height of the grid.
        #[serde(deserialize_with = "crate::request::parsed")]
        pub size: Option<(u64, u64)>,
        /// What lies beyond the edges of the grid: the opposite edge (wrap), dead cells (dead) or more room (infinite).
        /// With border, the grid's own outer ring stays dead. klein, cross and sphere join the edges in other ways. With infinite, the size is that of a random fill
        #[option(long, value_name = "KIND")]
        pub edges: Option<Edges>,
        /// The rule.
        #[serde(flatten)]
        pub rule: rules::Request,
        /// What is left to chance.
        #[serde(flatten)]
        pub chance: rules::ChanceRequest,
        /// How a file or a text is read.
        #[serde(flatten)]
        pub reading: Reading,
        /// Whether the program has set up rayon's global pool, so that a fill may use it from the calling thread. That is
        /// quicker, because the heap of a pool's thread grows by one system call for each page.
        #[serde(skip)]
        pub has_global_pool: bool,
    }
}

request! {
    /// What a user says about a file that could be read in more than one way.
    #[derive(Copy, PartialEq, Eq)]
    pub struct Reading {
        /// If the file holds several patterns, take the Nth
        #[option(long, value_name = "N")]
        pub pick: Option<usize>,
        /// The order of the two coordinates, in a list of live cells that has no header
        #[option(long, value_name = "ORDER")]
        pub pairs: Option<PairOrder>,
        /// Where a list of coordinates starts counting on a finite grid: at 0 or 1 in the top-left cell, or at 0 in the
        /// centre
        #[option(long, value_name = "FIRST")]
        pub count_from: Option<CountFrom>,
        /// Which rows of a hexagonal matrix or picture are drawn half a cell to the right: `odd` is the second, the
        /// fourth and so on, and `even` the first, the third and so on
        #[option(long, value_name = "ROWS")]
        pub stagger: Option<Stagger>,
        /// Read a picture's white pixels as the live cells, not its black ones
        #[option(long)]
        pub invert: bool,
        /// Open a file whose LifeViewer script adds cells, without those cells. lifelab never runs scripts
        #[option(long)]
        pub ignore_scripts: bool,
        /// Read a table as one grid, even if each of its rows looks like a whole board
        #[option(long)]
        pub one_grid: bool,
        /// See [`ReadOptions::keeps_rows`].
        #[serde(skip)]
        pub keeps_rows: bool,
    }
}

impl Reading {
    /// `options`, with these choices.
    pub fn added_to(self, options: ReadOptions) -> ReadOptions {
        let Self { pick, pairs, count_from, stagger, invert, ignore_scripts, one_grid, keeps_rows } = self;
        let keeps_rows = keeps_rows || options.keeps_rows;
        ReadOptions {
            pick,
            pairs,
            count_from,
            stagger,
            invert,
            ignore_scripts,
            one_grid,
            keeps_rows,
            ..options
        }
    }
}

/// A pattern that has been opened.
#[derive(Clone, Debug, Default)]
pub struct Start {
    /// The cells on their grid, with their name and comments.
    pub document: Document,
    /// Where the cells came from.
    pub origin: Origin,
    /// What the user should know about how it was opened.
    pub notices: Vec<Notice>,
    /// The ordinary file that it was read from, if there is one, and how that was read.
    pub file: Option<(PathBuf, ReadOptions)>,
}

/// Where the cells of a [`Start`] came from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    /// The file, library pattern or apgcode that messages call by this name.
    Named(String),
    /// A random fill.
    Random(Fill),
    /// The caller gave them.
    #[default]
    Unnamed,
}

impl Origin {
    /// The seed of a random fill.
    pub fn seed(&self) -> Option<u64> {
        if let Self::Random(fill) = self { Some(fill.seed) } else { None }
    }
}

/// A pattern for each way in which its list of coordinates may count.
pub type Ways = Vec<(Option<CountFrom>, Document)>;

/// Reads or makes a start within the cap on memory.
pub fn open(request: &Request, options: Options) -> Result<Start, Error> {
    let mut overrides = request.overrides()?;
    let mut start = request.load(&mut overrides, options)?;
    if !matches!(start.origin, Origin::Random(_)) {
        start.document = overrides.apply(start.document)?;
    }
    request.add_chance(&mut start)?;
    start.finish(&overrides)
}

/// As [`open`], but a list of coordinates need not say where it counts from. The start is the first of its ways.
pub fn each_way(request: &Request, options: Options) -> Result<(Start, Ways), Error> {
    let mut overrides = request.overrides()?;
    let start = request.load(&mut overrides, options)?;
    let ways = match start.origin {
        Origin::Random(_) => vec![(None, start.document)],
        _ => overrides.apply_each_way(start.document)?,
    };
    Ok((Start { document: ways[0].1.clone(), ..start }.finish(&overrides)?, ways))
}

/// What a user should know whose `overrides` have led to this rule and this grid.
pub fn notices(overrides: &Overrides, rule: &Rule, space: &Space) -> Vec<Notice> {
    let is_asked_for = overrides.rule.is_some() || overrides.edges.is_some();
    let edges_come_alive = is_asked_for && rule.has_live_background() && Edges::of(space) == Edges::Dead;
    let message =
        "under a B0 rule, the cells beyond dead edges come alive whenever empty space does, as in Golly";
    let edges =
        edges_come_alive.then(|| Notice { message: message.into(), remedy: Some(Remedy::ClearBorder) });
    overrides.rule.iter().filter_map(|spec| spec.warning).map(Notice::from).chain(edges).collect()
}

/// `sources`, after the folder of `pattern` if that is a file.
pub fn with_own_folder(mut sources: RuleSources, pattern: Option<&Path>) -> RuleSources {
    if let Some(folder) = pattern.filter(|path| path.is_file()).and_then(Path::parent) {
        sources.folders.insert(0, Path::new(".").join(folder));
    }
    sources
}

impl Request {
    /// The rule, size and edges that are asked for.
    pub fn overrides(&self) -> Result<Overrides, Error> {
        let rule =
            rules::Request { rule_folders: self.rule_sources().folders, ..self.rule.clone() }.spec()?;
        let overrides = Overrides { rule, size: self.size, edges: self.edges };
        Ok(if let Source::Matrix { .. } = self.source { overrides.wrapping_by_default() } else { overrides })
    }

    fn rule_sources(&self) -> RuleSources {
        let sources = RuleSources { folders: self.rule.rule_folders.clone(), embedded: None };
        with_own_folder(sources, self.source.path())
    }

    /// Gives the start's rule the chance that is asked for. Its seed is the one that is given, or else the rule's own, or
    /// else that of the random fill.
    fn add_chance(&self, start: &mut Start) -> Result<(), Error> {
        let Snapshot { rule, space, .. } = &mut start.document.snapshot;
        let chance = self.chance.added_to(rule.chance().unwrap_or_default());
        if chance.is_random() || rule.chance().is_some() {
            let seed = seed(self.seed.or(rule.chance().map(|own| own.seed)).or(start.origin.seed()))?;
            *rule = rule.with_chance(Chance { seed, ..chance })?;
            rule.check_space(space).map_err(StartError::from)?;
        }
        Ok(())
    }

    /// A random fill on its grid, or any other pattern as it was read.
    fn load(&self, overrides: &mut Overrides, options: Options) -> Result<Start, Error> {
        let memory = memory::available(options.memory);
        if let Source::Random = self.source {
            let fill = Fill { amount: self.random.unwrap_or(DEFAULT_AMOUNT), seed: seed(self.seed)? };
            // Where the background is alive, the cells are drawn and then inverted, so they are held twice.
            let is_inverted =
                overrides.rule.as_ref().is_some_and(|spec| spec.rule.is_background_alive(&BigUint::ZERO));
            let draw =
                || overrides.fill(fill, memory.map(|bytes| if is_inverted { bytes / 2 } else { bytes }));
            let needs_pool = !self.has_global_pool && is_large(overrides);
            let document = if needs_pool { options.install(draw) } else { draw() }?;
            return Ok(Start { document, origin: Origin::Random(fill), ..Start::default() });
        }
        let name = self.source.name();
        let has_two_starts = || {
            let start = name.as_ref().map_or("a pattern".to_owned(), |name| format!("\"{name}\""));
            Error::usage(
                format!("a random fill is asked for, but the start is {start}"),
                Some(Remedy::OneStart),
            )
        };
        if self.random.is_some() {
            return Err(has_two_starts());
        }
        let options = self.reading.added_to(ReadOptions {
            rule_sources: self.rule_sources(),
            rule: overrides.rule.as_ref().map(|spec| spec.rule.clone()),
            rule_is_default: self.rule.is_lattice_alone(),
            memory,
            ..ReadOptions::default()
        });
        let document = self.source.read(&options, &self.rule);
        let rule = options.rule.as_ref().or(document.as_ref().ok().map(|document| &document.snapshot.rule));
        if self.seed.is_some() && !self.chance.is_given() && rule.is_none_or(|rule| rule.chance().is_none()) {
            return Err(has_two_starts());
        }
        let document = document?;
        let Snapshot { pattern, rule: own, generation, .. } = &document.snapshot;
        let (rule, lattice) = (options.rule.as_ref().unwrap_or(own), own.lattice());
        // The overrides make a copy in order to invert the cells of a matrix, or to drop History marks.
        if document.frame.is_some() && rule.is_background_alive(generation)
            || own.has_marks() && !rule.has_marks()
        {
            memory::reserve(pattern.bytes())?;
        }
        overrides.rule.take_if(|spec| options.rule_is_default && spec.rule.lattice() == lattice);
        let redirected = matches!(self.source, Source::Stdin).then_some(Path::new("/dev/stdin"));
        let file = self.source.path().or(redirected).and_then(place_of).map(|place| (place, options));
        Ok(Start { document, origin: name.map_or(Origin::Unnamed, Origin::Named), notices: Vec::new(), file })
    }
}

/// Whether a random fill may be large enough to be shared among threads. A smaller one starts none.
fn is_large(Overrides { rule, size, .. }: &Overrides) -> bool {
    let named = rule.as_ref().and_then(|spec| spec.space).and_then(|space| space.width().max(space.height()));
    named.max(size.map(|(width, height)| width.max(height))) >= Some(2048)
}

impl Start {
    /// What a plot calls it: its name, or its random fill with the seed.
    pub fn subject(&self) -> Option<String> {
        match (&self.origin, &self.document.name) {
            (Origin::Random(Fill { amount: Amount::Count(count), seed }), _) => {
                Some(format!("{}, seed {seed}", crate::wording::counted(count, "random cell")))
            }
            (Origin::Random(Fill { amount: Amount::Density(density), seed }), _) => {
                Some(format!("{density} random fill, seed {seed}"))
            }
            (_, Some(name)) | (Origin::Named(name), _) => Some(name.clone()),
            (Origin::Unnamed, None) => None,
        }
    }

    /// Turns the document's warnings into notices, and adds those about its rule and grid. It refuses a rule whose list of
    /// neighbours has no room, since pictures, marking and several engines make one.
    fn finish(mut self, overrides: &Overrides) -> Result<Self, Error> {
        let Document { snapshot, warnings, .. } = &mut self.document;
        if let bytes @ 0x10_0000.. = ByCount::bytes(&snapshot.rule) {
            memory::reserve(bytes)?;
        }
        self.notices = notices(overrides, &snapshot.rule, &snapshot.space);
        self.notices.extend(warnings.drain(..).map(|warning| match &self.origin {
            Origin::Named(name) => Notice::from(&warning).about(name),
            _ => Notice::from(&warning),
        }));
        Ok(self)
    }
}

/// The seed that was given, or else a new one.
pub fn seed(given: Option<u64>) -> Result<u64, Error> {
    #[cfg(not(target_family = "wasm"))]
    return given.map_or_else(crate::machine::draw_seed, Ok);
    #[cfg(target_family = "wasm")]
    given.ok_or_else(|| Error::usage("a seed cannot be drawn on this platform", Some(Remedy::GiveSeed)))
}

/// The one name of the file that `path` leads to, if that is an ordinary file.
pub fn place_of(path: &Path) -> Option<PathBuf> {
    crate::files::resolve(path).ok().filter(|place| place.is_file())
}
