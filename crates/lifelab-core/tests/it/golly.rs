//! Golly as the outside judge: `bgolly` on the path, or the program that `BGOLLY` names.
//!
//! Patterns go to and from it by the few lines of RLE here, so that our own formats have no say in the verdict.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use lifelab_core::{Pattern, Point, Rule, Snapshot};

/// Where Debian's package keeps `Patterns` and `Rules`.
pub const COLLECTION: &str = "/usr/share/golly";

/// What `bgolly` prints. Its failure, or its absence, fails the test.
pub fn bgolly(arguments: &[&str]) -> String {
    let program = env::var("BGOLLY").unwrap_or("bgolly".to_owned());
    let output = Command::new(&program).args(arguments).output();
    let output = output.unwrap_or_else(|error| panic!("cannot run {program}: {error}; install Golly"));
    let text = String::from_utf8_lossy(&output.stdout).into_owned();
    assert!(
        output.status.success() || arguments.is_empty(),
        "{text}{}",
        String::from_utf8_lossy(&output.stderr)
    );
    text
}

/// Whether this Golly has HROT and History built in, as 4.0 and later do.
pub fn is_recent() -> bool {
    !bgolly(&[]).contains("This is bgolly 3.")
}

/// The algorithm that Golly needs for a rule.
pub fn algorithm(rule: &Rule) -> &'static str {
    let name = rule.to_string();
    match rule.states() {
        _ if rule.file_text().is_some() || name == "WireWorld" => "RuleLoader",
        _ if rule.has_marks() && name == "LifeHistory" && !is_recent() => "RuleLoader",
        _ if rule.has_marks() => "Super",
        _ if name.starts_with('R') => "Larger than Life",
        2 => "QuickLife",
        _ => "Generations",
    }
}

/// The cells that Golly has, in their true places, this many steps after loading a file that runs under `rule`.
pub fn run_file(path: &Path, rule: &Rule, generations: u64) -> Pattern {
    let folder = tempfile::tempdir().unwrap();
    let place = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    let rules = match rule.file_text() {
        Some(text) => {
            fs::write(place(&format!("{rule}.rule")), text).unwrap();
            place("")
        }
        None => format!("{COLLECTION}/Rules/"),
    };
    let run = |options: &[&str]| {
        bgolly(&[&["-a", algorithm(rule), "-s", &rules], options, &[path.to_str().unwrap()]].concat())
    };

    // Its RLE has no position and its scripts cannot save, so it takes two runs.
    fs::write(place("script"), "step 1\n".repeat(generations as usize) + "show\nedges\n").unwrap();
    let report = run(&["--exec", &place("script")]).replace(',', "");
    let (report, edges) = report.split_once("Bounding box ").expect("the script ends with the edges");
    let (generation, population) = report.lines().last().and_then(|line| line.split_once(": ")).unwrap();
    if population == "0" {
        return Pattern::default();
    }
    let corner: Vec<i64> = edges.split(' ').take(2).map(|number| number.parse().unwrap()).collect();
    run(&["-q", "-q", "-m", generation, "-o", &place("end.rle")]);
    let end = fs::read_to_string(place("end.rle")).unwrap();
    let body: String =
        end.lines().filter(|line| !line.starts_with(['#', 'x']) || !line.contains(' ')).collect();
    decode(&body).translated(corner[0], corner[1])
}

/// The cells that Golly has this many steps after `start`.
pub fn run(start: &Snapshot, generations: u64) -> Pattern {
    let Some(bounds) = start.pattern.bounding_box() else { return Pattern::default() };
    let Point { x, y } = &bounds.corner;
    let header = format!("x = {}, y = {}, rule = {}", bounds.width, bounds.height, start.rule_string());
    let text = format!(
        "#CXRLE Pos={x},{y} Gen={}\n{header}\n{}\n",
        start.generation,
        encode(&start.pattern, &bounds.corner)
    );
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("start.rle");
    fs::write(&path, text).unwrap();
    run_file(&path, &start.rule, generations)
}

/// Every file of the collection's `Patterns` whose name ends in one of these, in order.
pub fn patterns(endings: &[&str]) -> Vec<PathBuf> {
    let (mut files, mut folders) = (Vec::new(), vec![Path::new(COLLECTION).join("Patterns")]);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder).expect("Debian's golly package is installed") {
            let path = entry.unwrap().path();
            if path.is_dir() {
                folders.push(path);
            } else if endings.iter().any(|ending| path.to_string_lossy().ends_with(ending)) {
                files.push(path);
            }
        }
    }
    files.sort();
    files
}

fn encode(pattern: &Pattern, corner: &Point) -> String {
    let mut cells = pattern.cells(corner).unwrap();
    cells.sort_by_key(|&(x, y, _)| (y, x));
    let (mut text, mut column, mut row) = (String::new(), 0, 0);
    for (x, y, state) in cells {
        if y > row {
            text += &format!("{}$", y - row);
            (column, row) = (0, y);
        }
        if x > column {
            text += &format!("{}.", x - column);
        }
        text.extend((state > 24).then(|| char::from(b'o' + (state - 1) / 24)));
        text.extend([char::from(b'A' + (state - 1) % 24), '\n']);
        column = x + 1;
    }
    text + "!"
}

/// The cells of an RLE body as Golly writes it, with its top-left corner at (0, 0).
pub fn decode(body: &str) -> Pattern {
    let (mut cells, mut x, mut y, mut count, mut high) = (Vec::new(), 0, 0, 0, 0);
    for symbol in body.bytes().take_while(|&symbol| symbol != b'!') {
        match symbol {
            b'0'..=b'9' => count = 10 * count + i64::from(symbol - b'0'),
            b'p'..=b'y' => high = 24 * (symbol - b'o'),
            _ => {
                let length = std::mem::take(&mut count).max(1);
                let state = match symbol {
                    b'o' => 1,
                    b'A'..=b'X' => std::mem::take(&mut high) + (symbol - b'@'),
                    _ => 0,
                };
                cells.extend((x..x + length).filter(|_| state != 0).map(|x| (x, y, state)));
                (x, y) = if symbol == b'$' { (0, y + length) } else { (x + length, y) };
            }
        }
    }
    Pattern::from_cells(cells)
}
