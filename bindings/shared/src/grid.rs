//! Between matrices and patterns.
//!
//! A grid is its `cells` and its `info`, which is all that a matrix cannot hold: the rule, the edges, the generation, the
//! place on the plane and the notes. Passing `info` back makes those the defaults.

use lifelab_core::{
    BigInt, Error, ErrorKind, Options, Pattern, Point, Rect, Remedy, Rule, Snapshot, Space,
    format::Document,
    memory,
    open::{self, Source, Start},
    pattern::Builder,
    request::Parse,
    start::Edges,
    wording::grouped,
};

use crate::{
    advice::Language,
    arguments::{Arguments, path, spelt},
    job::Context,
    value::{Array, Class, Data, Sparse, Value, usage},
};

/// The bytes that a cell takes on its way into the language, at most.
const CELL_BYTES: u64 = 18;

/// Grids of so many rows of `width`, with their rows and columns exchanged.
pub fn transposed<T: Copy + Default>(cells: &[T], width: usize, rows: usize) -> Vec<T> {
    let (mut turned, count) = (vec![T::default(); cells.len()], (width * rows).max(1));
    for (from, to) in cells.chunks_exact(count).zip(turned.chunks_exact_mut(count)) {
        transpose::transpose(from, to, width, rows);
    }
    turned
}

/// The elements of a matrix, if each is a state of `rule`.
pub fn states<'a>(array: &'a Array, rule: &Rule) -> Result<&'a [u8], Error> {
    checked(&array.data, rule, |index| place(array, index))
}

/// Where an element lies, in words.
pub fn place(array: &Array, index: usize) -> String {
    let indices =
        array.shape.iter().scan(index, |rest, &side| Some(std::mem::replace(rest, *rest / side) % side + 1));
    Vec::from_iter(["row", "column", "grid"].iter().zip(indices).map(|(axis, at)| format!("{axis} {at}")))
        .join(", ")
}

fn checked<'a>(data: &'a Data, rule: &Rule, place: impl Fn(usize) -> String) -> Result<&'a [u8], Error> {
    let highest = rule.states() - 1;
    match data {
        Data::Bytes(bytes) if u16::from(bytes.iter().fold(0, |most, &state| state.max(most))) <= highest => {
            Ok(bytes)
        }
        _ => {
            let is_stray = |value: f64| value.fract() != 0.0 || !(0.0..=highest.into()).contains(&value);
            let (index, value) =
                data.numbers().enumerate().find(|&(_, value)| is_stray(value)).expect("one is no byte");
            let value =
                if value.is_nan() { "the missing value".into() } else { format!("the value {value}") };
            let place = place(index);
            Err(usage(format!(
                "{value} at {place} is no state of the rule {rule}, which only has states 0 to {highest}"
            )))
        }
    }
}

/// The request that opens the argument `cells`, or else a random fill. A matrix is a torus unless the arguments say
/// otherwise.
pub fn request(arguments: &Arguments) -> Result<open::Request, Error> {
    let mut request: open::Request = arguments.request()?;
    let (rule, edges) = rule_and_edges(arguments)?;
    request.rule.rule = rule.map(str::to_owned);
    request.edges = edges.map(Edges::parse).transpose().map_err(usage)?;
    // MATLAB's matrix of a pattern that has died out is `[]`, which is also its null.
    let empty =
        Value::Array(Array { shape: vec![0, 0], class: Class::Double, data: Data::Bytes(Vec::new()) });
    let Some(cells) = arguments.get("cells").or(arguments.or_own("position").and(Some(&empty))) else {
        return Ok(request);
    };
    if let Some(text) = cells.as_text() {
        let is_pattern = text.contains('\n') || text.trim_end().ends_with('!');
        request.source = if is_pattern { Source::Text(text.into()) } else { Source::Path(path(text)) };
        return Ok(request);
    }
    let overrides = request.overrides()?.wrapping_by_default();
    let rule = overrides.rule.as_ref().map(|spec| spec.rule.clone()).unwrap_or_default();
    let mut document = document(cells, rule, arguments)?;
    // A pattern that comes from the plane is centred, which would move it along an endless side.
    if arguments.or_own("position").is_some() && overrides.size.is_none() {
        document.snapshot.space = overrides.grid().unwrap_or_default();
    }
    Ok(open::Request { source: Source::Document(document.into()), edges: overrides.edges, ..request })
}

/// The rule and the edges that are given, or else the grid's own, where those do not contradict what is given.
pub fn rule_and_edges(arguments: &Arguments) -> Result<(Option<&str>, Option<&str>), Error> {
    let (rule, edges, is_given) =
        (arguments.text("rule")?, arguments.text("edges")?, |name| arguments.get(name).is_some());
    let has_recipe = ["birth", "survive", "lattice"].into_iter().any(is_given);
    let rule = rule.filter(|&own| is_given("rule") || !(has_recipe && own == "B3/S23"));
    let names_grid = rule.is_some_and(|rule| rule.contains(':') && !rule.contains('\n'));
    let gets_grid = names_grid || is_given("size") && edges == Some("infinite");
    Ok((rule, edges.filter(|_| is_given("edges") || !gets_grid)))
}

fn no_grid() -> Error {
    usage("a grid is a matrix of numbers, or a string that names a file or a built-in pattern")
}

/// Opens the argument `cells`.
pub fn start(arguments: &Arguments, context: &Context) -> Result<(Start, Options), Error> {
    let (request, options) = (request(arguments)?, context.options(arguments)?);
    if let Source::Random = request.source {
        return Err(no_grid());
    }
    let mut start = open::open(&request, options)?;
    context.warn(start.notices.drain(..));
    let Document { name, author, comments, .. } = &mut start.document;
    for (key, note) in [("name", name), ("author", author)] {
        *note = arguments.text(key)?.map(str::to_owned).or(note.take());
    }
    if let Some(lines) = arguments.or_own("comments") {
        *comments = lines.items().iter().map(|line| spelt("a comment", line)).collect::<Result<_, _>>()?;
    }
    Ok((start, options))
}

/// The cells of a matrix, on the plane.
fn document(cells: &Value, rule: Rule, arguments: &Arguments) -> Result<Document, Error> {
    let corner = position(arguments)?;
    let (pattern, rows, columns) = match cells {
        Value::Array(array) if array.shape.len() == 2 => {
            let (rows, columns, states) = (array.shape[0], array.shape[1], states(array, &rule)?);
            let pattern = || Pattern::from_states(&corner, columns, &transposed(states, rows, columns));
            (if states.is_empty() { Pattern::default() } else { pattern() }, rows, columns)
        }
        Value::Sparse(sparse) => {
            let places = Vec::from_iter(sparse.rows.data.numbers().zip(sparse.columns.data.numbers()));
            let place = |index: usize| format!("row {}, column {}", places[index].0, places[index].1);
            let mut builder = Builder::default();
            for (&(row, column), &state) in places.iter().zip(checked(&sparse.values.data, &rule, place)?) {
                builder.add_cell(column as i64 - 1, row as i64 - 1, state);
            }
            (builder.build(&corner), sparse.shape[0], sparse.shape[1])
        }
        Value::Array(array) if array.shape.len() == 3 => {
            return Err(usage(
                "a stack of grids can only be stepped, with no options but a rule and finite edges; give one grid",
            ));
        }
        _ => return Err(no_grid()),
    };
    let generation = arguments.whole("generation")?.unwrap_or_default();
    let snapshot = Snapshot { pattern, rule, space: Space::PLANE, generation };
    Ok(Document { frame: Some(Rect::new(corner, columns, rows)), ..snapshot.into() })
}

/// Where a matrix's first cell lies on the plane. The default, row 1 and column 1, is the origin.
fn position(arguments: &Arguments) -> Result<Point, Error> {
    let Some(position) = arguments.or_own("position") else { return Ok(Point::default()) };
    let whole = |item: &Value| spelt("position", item).ok()?.parse::<BigInt>().ok();
    match &Vec::from_iter(position.items().iter().map(whole))[..] {
        [Some(row), Some(column)] => Ok(Point::new(column - 1, row - 1)),
        _ => Err(usage("a position is two whole numbers: a row and a column")),
    }
}

/// The type of element for a result: that of the argument `cells`, if it has one.
pub fn class(arguments: &Arguments, rule: &Rule) -> Class {
    match (arguments.get("cells"), arguments.language) {
        (Some(Value::Array(array)), _) => array.class.holding(rule.states()),
        (Some(Value::Sparse(sparse)), _) => sparse.values.class.holding(rule.states()),
        (_, Language::R) => Class::Int32,
        (_, Language::Matlab) => Class::Double,
    }
}

/// Whether the result is to be a sparse matrix.
pub fn is_sparse(arguments: &Arguments) -> Result<bool, Error> {
    let is_asked_for = arguments.flag("sparse")?;
    if is_asked_for && arguments.language == Language::R {
        return Err(usage("only MATLAB and Octave get sparse matrices"));
    }
    Ok(is_asked_for
        || arguments.get("sparse").is_none() && matches!(arguments.get("cells"), Some(Value::Sparse(_))))
}

/// The rows and columns that a matrix of `document` has: all of a finite grid, or else its frame or its live cells.
pub fn area(Document { snapshot, frame, .. }: &Document) -> Rect {
    let (space, own) = (&snapshot.space, || frame.clone().or_else(|| snapshot.pattern.bounding_box()));
    space.area().unwrap_or_else(|| space.spanned_by(own().unwrap_or(Rect::new(Point::default(), 0u8, 0u8))))
}

/// Refuses so many grids of this area, unless there is room for them. It gives their rows and columns.
pub fn check_size(
    area: &Rect,
    grids: u64,
    arguments: &Arguments,
    options: Options,
) -> Result<[usize; 2], Error> {
    let fits = |&(width, height): &(u64, u64)| {
        let bytes = [width, height, grids].into_iter().fold(CELL_BYTES, u64::saturating_mul);
        width.max(height).max(grids) <= i32::MAX as u64
            && memory::reserve_within(bytes, options.memory).is_ok()
    };
    area.size().filter(fits).map(|(width, height)| [height as usize, width as usize]).ok_or_else(|| {
        let shape = format!("{} rows and {} columns", grouped(&area.height), grouped(&area.width));
        if grids > 1 {
            let cause = format!("{} grids of {shape} do not fit in memory", grouped(grids));
            return Error::new(ErrorKind::Memory, cause, Some(Remedy::FewerFrames));
        }
        let way = match arguments.language {
            Language::R => format!(
                "{} and {} take a file's name, and need no matrix",
                Language::R.function("run"),
                Language::R.function("identify")
            ),
            Language::Matlab => {
                format!("add {}, or use lifelab.run, which needs no matrix", Language::Matlab.flag("sparse"))
            }
        };
        Error::new(ErrorKind::Memory, format!("a matrix of {shape} does not fit in memory; {way}"), None)
    })
}

/// A record of the `cells` and the `info` of a document.
pub fn value(document: &Document, arguments: &Arguments, options: Options) -> Result<Value, Error> {
    let (area, pattern) = (area(document), document.snapshot.visible_pattern());
    let class = class(arguments, &document.snapshot.rule);
    let cells = if is_sparse(arguments)? {
        Value::Sparse(sparse(&pattern, &area, class, options)?.into())
    } else {
        let [rows, columns] = check_size(&area, 1, arguments, options)?;
        let mut states = vec![0; rows * columns];
        if !states.is_empty() {
            pattern.copy_states(&area.corner, columns, &mut states);
        }
        Value::Array(Array {
            shape: vec![rows, columns],
            class,
            data: Data::Bytes(transposed(&states, columns, rows)),
        })
    };
    Ok(Value::record([("cells", cells), ("info", info(document, &area))]))
}

fn sparse(pattern: &Pattern, area: &Rect, class: Class, options: Options) -> Result<Sparse, Error> {
    // The language keeps a word for each column, and takes rows and columns as doubles.
    let (width, height) =
        area.size().filter(|&(width, height)| width.max(height) <= 1 << 48).ok_or_else(|| {
            usage("the pattern spans more than 2^48 cells, which is too far even for a sparse matrix")
        })?;
    let count = u64::try_from(pattern.population()).unwrap_or(u64::MAX);
    memory::reserve_within(count.saturating_mul(96).saturating_add(16 * width), options.memory)?;
    let cells = pattern.cells(&area.corner).map_err(usage)?;
    let each = |class, part: fn(&(i64, i64, u8)) -> f64| Array::vector(class, cells.iter().map(part));
    Ok(Sparse {
        shape: [height as usize, width as usize],
        rows: each(Class::Double, |cell| cell.1 as f64 + 1.0),
        columns: each(Class::Double, |cell| cell.0 as f64 + 1.0),
        values: each(if class == Class::Logical { class } else { Class::Double }, |cell| cell.2.into()),
    })
}

/// All that a matrix of this area does not hold.
pub fn info(Document { snapshot, name, author, comments, .. }: &Document, area: &Rect) -> Value {
    let Snapshot { rule, space, generation, .. } = snapshot;
    let edges = Edges::of(space);
    let is_plain = (space.size().is_some() || *space == Space::PLANE)
        && edges.around(space.width(), space.height()) == Ok(*space);
    // A rule file may not be found again by its name.
    let rule = if is_plain {
        rule.file_text().map_or_else(|| rule.to_string(), str::to_owned)
    } else {
        snapshot.rule_string()
    };
    let position = [&area.corner.y, &area.corner.x].map(|at| at + 1u8);
    let numbers = position.iter().map(|at| Value::whole(at).as_number()).collect::<Option<Vec<_>>>();
    let position =
        numbers.map_or_else(|| Value::texts(position.iter().map(BigInt::to_string)), Value::numbers);
    Value::record([
        ("rule", rule.into()),
        ("edges", edges.name().into()),
        ("generation", Value::whole(generation)),
        ("position", if space.size().is_some() { Value::Null } else { position }),
        ("name", name.clone().into()),
        ("author", author.clone().into()),
        ("comments", if comments.is_empty() { Value::Null } else { Value::texts(comments) }),
    ])
}
