//! Runs what the pages of the lessons, R and MATLAB show, and the R and Octave functions that docs/formats.md names.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use crate::sandbox::{Ended, Sandbox};

fn docs() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs")
}

fn page() -> String {
    fs::read_to_string(docs().join("lessons.md")).unwrap()
}

/// The language and the text of each fenced block.
fn blocks(page: &str) -> Vec<(&str, &str)> {
    page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap()).collect()
}

/// Each line that is `shown` must be a line of `printed`, in order. Spacing does not count.
#[track_caller]
fn assert_shows(printed: &str, shown: &str) {
    let words = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut rest = printed.lines().map(words);
    for line in shown.lines().map(words).filter(|line| !line.is_empty() && line != "...") {
        assert!(rest.any(|other| other == line), "{line:?} is not in:\n{printed}");
    }
}

#[test]
fn the_commands_print_what_the_page_shows_and_make_its_pictures() {
    let (page, sandbox, mut commands) = (page(), Sandbox::new(), 0);
    for (_, block) in blocks(&page).into_iter().filter(|(language, _)| *language == "console") {
        for entry in format!("\n{block}").split("\n$ ").skip(1) {
            let (command, shown) = entry.split_once('\n').unwrap_or((entry, ""));
            if let Some(name) = command.strip_prefix("cat ") {
                sandbox.write(name, shown.trim_end().to_owned() + "\n");
                continue;
            }
            let ended = sandbox.pipe(command.strip_prefix("lifelab ").expect(command), "");
            assert_eq!(ended.status != 0, shown.contains("error: "), "{command}\n{}", ended.stderr);
            assert_shows(&(ended.stdout + &ended.stderr), shown);
            commands += 1;
        }
    }
    assert!(commands > 20);
    let pictures: Vec<_> =
        page.split("](pictures/").skip(1).map(|rest| rest.split_once(')').unwrap().0).collect();
    assert!(pictures.len() > 4);
    for name in pictures {
        assert!(sandbox.path(name).is_file() && docs().join("pictures").join(name).is_file(), "{name}");
    }
}

struct Language {
    /// Its name on a fence.
    name: &'static str,
    command: &'static [&'static str],
    script: &'static str,
}

const R: Language = Language { name: "r", command: &["Rscript", "--vanilla"], script: "script.R" };
const OCTAVE: Language = Language {
    name: "matlab",
    command: &["octave-cli", "--quiet", "--norc", "--no-history"],
    script: "script.m",
};

impl Language {
    /// What a script prints. R must find its package by itself.
    fn run(&self, sandbox: &Sandbox, script: &str) -> String {
        sandbox.write(self.script, script);
        let mut command = Command::new(self.command[0]);
        command.args(&self.command[1..]).arg(self.script).current_dir(sandbox.path(""));
        command.env("OCTAVE_PATH", docs().join("../matlab"));
        let ended =
            Ended::from(command.output().unwrap_or_else(|error| panic!("{}: {error}", self.command[0])));
        assert_eq!(ended.status, 0, "{}", ended.stderr);
        ended.stdout
    }

    /// Runs a page's blocks as one script. The text block after one is what it prints.
    fn run_page(&self, name: &str) {
        let page = fs::read_to_string(docs().join(name)).unwrap();
        let blocks = blocks(&page);
        let script: String =
            blocks.iter().filter(|block| block.0 == self.name).map(|block| block.1).collect();
        let pairs = blocks.windows(2).filter(|pair| pair[0].0 == self.name && pair[1].0 == "text");
        let shown: String = pairs.map(|pair| pair[1].1).collect();
        assert!(shown.lines().count() > 3);
        assert_shows(&self.run(&Sandbox::new(), &script), &shown);
    }

    /// The script reads `grid.csv`, and saves it in `count` ways in files called `saved...`.
    fn save_in_every_way(&self, script: &str, count: usize) {
        let sandbox = Sandbox::new();
        // The wider one is printed in blocks.
        for size in ["7x5", "45x12"] {
            sandbox.text(&format!("convert --size {size} --random 40% --seed 1 grid.csv"));
            self.run(&sandbox, script);
            let saved: Vec<_> =
                sandbox.files().into_iter().filter(|name| name.starts_with("saved")).collect();
            assert_eq!(saved.len(), count);
            for name in saved {
                assert_eq!(
                    sandbox.text(&format!("convert {name} --format csv")),
                    sandbox.read("grid.csv"),
                    "{name}"
                );
            }
        }
    }
}

#[test]
#[ignore = "needs R, with the package installed"]
fn the_r_lessons_run() {
    R.run_page("lessons.md");
    R.run_page("r.md");
}

#[test]
#[ignore = "needs Octave, and the MEX file that lifelab_build makes"]
fn the_matlab_lessons_run() {
    OCTAVE.run_page("lessons.md");
    OCTAVE.run_page("matlab.md");
}

#[test]
#[ignore = "needs R"]
fn what_r_writes_is_read() {
    let script = r#"
        m <- unname(as.matrix(read.csv("grid.csv", header = FALSE)))
        n <- 0
        file <- function() paste0("saved", n <<- n + 1)
        for (x in list(m, m == 1, as.data.frame(m))) {
            capture.output(print(x), file = file())
            for (rows in c(TRUE, FALSE)) {
                write.csv(x, file(), row.names = rows)
                write.csv2(x, file(), row.names = rows)
                for (columns in c(TRUE, FALSE)) write.table(x, file(), row.names = rows, col.names = columns)
            }
        }
        write(t(m), file(), ncolumns = ncol(m))
    "#;
    R.save_in_every_way(script, 28);
}

#[test]
#[ignore = "needs Octave"]
fn what_octave_writes_is_read() {
    let script = r"
        m = csvread('grid.csv'); truth = m == 1;
        csvwrite('saved-csv', m); dlmwrite('saved-tabs', truth, '\t');
        save -ascii saved-ascii m
        save saved-text m
        save saved-truth truth
        texts = {evalc('m'), evalc('truth'), evalc('disp(m)'), mat2str(m), mat2str(truth)};
        for n = 1:5
            file = fopen(sprintf('saved-%d', n), 'w'); fputs(file, texts{n}); fclose(file);
        end
    ";
    OCTAVE.save_in_every_way(script, 10);
}
