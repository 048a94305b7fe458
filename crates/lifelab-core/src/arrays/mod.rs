//! Stepping another language's arrays, where a whole call may take less than a microsecond.
//!
//! ```
//! use lifelab_core::arrays::{Refusal, Setting};
//!
//! let (blinker, mut next) = ([0, 0, 0, 1, 1, 1, 0, 0, 0], [0; 9]);
//! let setting = Setting { rule: None, edges: Some("dead"), threads: None, size: (3, 3) };
//! let stepped = setting.with_stepper(|stepper| stepper.grids.step(&blinker, &mut next, &1u8.into(), &false.into()));
//! assert!(matches!(stepped, Ok(Ok(()))) && next == [0, 1, 0, 0, 1, 0, 0, 1, 0]);
//! ```

mod elements;

use std::cell::RefCell;

pub use elements::{Wide, blank, narrowed, widen};

use crate::{Error, GridError, GridStepper, Isa, Notice, machine, open, request::Parse, rules};

const MOST_CACHED: usize = 8;

thread_local! {
    /// The steppers that this thread has used, the latest last.
    #[allow(clippy::vec_box, reason = "each is moved out and back for every call")]
    static CACHE: RefCell<Vec<Box<Stepper>>> = const { RefCell::new(Vec::new()) };
}

/// What a user asks for, as it was typed. It is parsed only if it has not been used lately.
#[derive(Clone, Copy, Debug)]
pub struct Setting<'a> {
    /// The rule. The default is Life.
    pub rule: Option<&'a str>,
    /// The edges, which wrap by default.
    pub edges: Option<&'a str>,
    /// The most threads to use.
    pub threads: Option<u64>,
    /// The width and height of the array.
    pub size: (u64, u64),
}

/// What steps the arrays of one [`Setting`].
pub struct Stepper {
    /// It takes the cells row by row.
    pub grids: GridStepper,
    /// The instruction set with which to convert elements.
    pub isa: Isa,
    /// The warnings about the setting, for its first user to take.
    pub notices: Vec<Notice>,
    rule: Option<String>,
    edges: Option<String>,
    threads: Option<u64>,
    size: (u64, u64),
}

/// Why a setting has no stepper.
#[derive(Debug)]
pub enum Refusal {
    /// It makes no sense.
    Invalid(Error),
    /// It has chance or an infinite side, so only a world can run it.
    NeedsWorld(GridError),
}

impl<E: Into<Error>> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self::Invalid(error.into())
    }
}

impl Setting<'_> {
    /// Does `work` with the stepper for this setting, which is kept for the next call unless the work fails.
    #[inline]
    pub fn with_stepper<T, E>(
        self,
        work: impl FnOnce(&mut Stepper) -> Result<T, E>,
    ) -> Result<Result<T, E>, Refusal> {
        let is_it = |kept: &Stepper| {
            (kept.size, kept.threads, kept.rule.as_deref(), kept.edges.as_deref())
                == (self.size, self.threads, self.rule, self.edges)
        };
        let found =
            CACHE.with_borrow_mut(|all| all.iter().rposition(|kept| is_it(kept)).map(|at| all.remove(at)));
        let mut stepper = found.map_or_else(|| self.prepare(), Ok)?;
        let result = work(&mut stepper);
        // A rule's file may be edited between two calls.
        if result.is_ok() && stepper.grids.rule().file_text().is_none() {
            CACHE.with_borrow_mut(|all| {
                if all.len() == MOST_CACHED {
                    all.remove(0);
                }
                all.push(stepper);
            });
        }
        Ok(result)
    }

    /// An array that lies column by column is its own transpose row by row. This is the setting for stepping it so, if
    /// `stepper`, which is this setting's, shows that to give the same cells.
    pub fn transposed(self, stepper: &mut Stepper) -> Option<Self> {
        let names_grid = self.rule.is_some_and(|rule| rule.contains(':'));
        (!names_grid && stepper.grids.commutes_with_transposing())
            .then_some(Self { size: (self.size.1, self.size.0), ..self })
    }

    fn prepare(self) -> Result<Box<Stepper>, Refusal> {
        let Self { rule, edges, threads, size } = self;
        let (rule, edges) = (rule.map(str::to_owned), edges.map(str::to_owned));
        let request = open::Request {
            size: Some(size),
            edges: parsed(edges.as_ref())?,
            rule: rules::Request { rule: rule.clone(), ..Default::default() },
            ..Default::default()
        };
        let overrides = request.overrides()?;
        let (space, own) =
            (overrides.grid()?, overrides.rule.clone().map(|spec| spec.rule).unwrap_or_default());
        let notices = open::notices(&overrides, &own, &space);
        let (options, _) =
            machine::Request { threads: parsed(threads)?, ..Default::default() }.options_in_library();
        let grids = GridStepper::new(own, space, options).map_err(|error| match error {
            GridError::World(error) => error.into(),
            error => Refusal::NeedsWorld(error),
        })?;
        Ok(Box::new(Stepper { grids, isa: Isa::best(), notices, rule, edges, threads, size }))
    }
}

fn parsed<T: Parse>(value: Option<impl ToString>) -> Result<Option<T>, Error> {
    value.map(|value| T::parse(&value.to_string())).transpose().map_err(|cause| Error::usage(cause, None))
}
