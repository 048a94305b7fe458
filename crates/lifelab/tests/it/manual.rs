//! `--help`, `lifelab man` and `lifelab completions`.

use std::collections::HashMap;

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
