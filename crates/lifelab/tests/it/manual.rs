//! `--help`, `lifelab man` and `lifelab completions`.

use std::{collections::HashMap, fs, path::Path};

use crate::sandbox::{Sandbox, assert_has};

fn commands(sandbox: &Sandbox) -> Vec<String> {
    let help = sandbox.text("--help");
    let listed =
        help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let names: Vec<_> = names.filter(|name| !["", "help"].contains(name)).map(str::to_owned).collect();
    assert!(names.len() >= 13, "{help}");
    names
}

#[test]
fn every_command_has_examples_and_a_page() {
    let sandbox = Sandbox::new();
    sandbox.text("man --folder pages/man1");
    assert_eq!(sandbox.read("pages/man1/lifelab.1"), sandbox.text("man"));
    for name in commands(&sandbox) {
        let help = sandbox.text(&format!("{name} --help"));
        assert_has(help.split_once("Examples:").expect(&name).1, &[&format!("lifelab {name}")]);
        let page = sandbox.text(&format!("man {name}"));
        assert_has(&page, &[&format!(".TH lifelab-{name} 1"), ".SH EXAMPLES\n.nf\n"]);
        assert_eq!(sandbox.read(&format!("pages/man1/lifelab-{name}.1")), page);
    }
    sandbox.refuses("man walk", 2, &["no command called \"walk\""]);
}

#[test]
fn an_option_has_the_same_short_flag_in_every_command() {
    let (sandbox, mut flags) = (Sandbox::new(), HashMap::new());
    for name in commands(&sandbox) {
        for line in sandbox.text(&format!("{name} -h")).lines() {
            let Some((flag, rest)) = line.split_once("--").filter(|(flag, _)| flag.len() == 6) else {
                continue;
            };
            let option = rest.split(' ').next().unwrap().to_owned();
            assert_eq!(flags.entry(option).or_insert(flag.to_owned()), flag, "{name}: {line}");
        }
    }
    assert_eq!([&flags["generations"], &flags["replicates"]], ["  -g, ", "  -n, "]);
}

#[test]
fn every_shell_is_told_the_commands_and_their_options() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert_has(&sandbox.text(&format!("completions {shell}")), &["census", "until-settled"]);
    }
}

/// The first thing in a command that Windows' command prompt, or a batch file, would not pass on as a Unix shell does.
fn trap(command: &str) -> Option<&'static str> {
    let unquoted: String = command.split('"').step_by(2).collect();
    let outside_quotes = ["^", "'", " #", " \\"].into_iter().find(|mark| unquoted.contains(mark));
    outside_quotes.or(command.contains('%').then_some("%"))
}

#[test]
fn what_is_shown_means_the_same_on_windows() {
    assert_eq!(["-g 2^20", "--random \"30%\"", "\"Kok's galaxy\""].map(trap), [Some("^"), Some("%"), None]);
    let (sandbox, mut shown) = (Sandbox::new(), Vec::new());
    for name in commands(&sandbox).into_iter().chain([String::new()]) {
        let help = sandbox.text(&format!("{name} --help"));
        assert!(!help.contains(['%', '^']), "{help}");
        let examples = help.lines().filter_map(|line| line.strip_prefix("  lifelab "));
        // A description follows an example after two blanks.
        shown.extend(examples.map(|line| line.split("  ").next().unwrap().to_owned()));
    }
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let pages = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    for path in
        pages.chain([root.join("README.md")]).filter(|path| path.extension().is_some_and(|it| it == "md"))
    {
        let page = fs::read_to_string(path).unwrap();
        for (index, part) in page.split("```").enumerate() {
            let is_typed = |text: &&str| {
                ["lifelab ", "$ lifelab ", "cargo ", "pip ", "--"].iter().any(|it| text.starts_with(it))
            };
            // A `bash` block is for Unix alone.
            if index % 2 == 0 {
                shown.extend(part.split('`').skip(1).step_by(2).filter(is_typed).map(str::to_owned));
            } else if !part.starts_with("bash") {
                shown.extend(part.lines().filter(is_typed).map(str::to_owned));
            }
        }
    }
    assert!(shown.len() > 300);
    shown.retain(|command| trap(command).is_some());
    assert_eq!(shown, [""; 0]);
}
