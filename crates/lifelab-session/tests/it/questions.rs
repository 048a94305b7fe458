//! Files that can be read in more than one way.

use lifelab_session::{OtherAnswer, Question};

use super::*;

impl Lab {
    #[track_caller]
    fn question(&mut self, command: Command) -> Question {
        match self.response(command) {
            Response::Question(question) | Response::Opened(Some(question)) => *question,
            other => panic!("{other:?}"),
        }
    }

    #[track_caller]
    fn choose(&mut self, question: &Question, label: &str) -> Response {
        let choice = question.choices.iter().find(|choice| choice.label.contains(label));
        self.response(
            question.clone().answer(choice.unwrap_or_else(|| panic!("{question:?}")).reading.clone()),
        )
    }
}

const POST: &str =
    "Two finds:\n[code]\n#N Pair\nx = 2, y = 1\n2o!\n[/code]\n[code]\n#N Row\nx = 3, y = 1\n3o!\n[/code]\n";

#[test]
fn one_of_several_patterns_is_opened_or_pasted() {
    let mut lab = Lab::of("acorn");
    let question = lab.question(open(file("post.txt", POST)));
    assert_eq!((question.text.as_str(), lab.population()), ("post.txt holds 2 patterns.", 7));
    let previews = Vec::from_iter(question.choices.iter().map(|choice| choice.preview.clone().unwrap()));
    assert_eq!(previews[1].summary, "3 × 1 · 3 cells · B3/S23 (Life)");
    assert!(previews[0].pixels != previews[1].pixels);
    lab.choose(&question, "Row");
    assert_eq!(lab.population(), 3);
    let question = lab.question(Command::Paste(Source::Text(POST.into())));
    lab.choose(&question, "Pair");
    assert_eq!((lab.population(), lab.client.floating().unwrap().cells.len()), (3, 2));
}

#[test]
fn a_matrix_with_a_blank_line_in_it_is_explained() {
    let question =
        Lab::new().question(open(file("split.csv", "0,1,0\n1,1,0\n0,0,1\n\n1,1,1\n0,0,1\n1,0,1\n")));
    assert!(question.text.contains("blank lines") && question.choices.len() == 2, "{question:?}");
}

#[test]
fn a_file_that_starts_with_one_pattern_offers_its_others() {
    let mut lab = Lab::new();
    let question = lab.question(open(file("two.rle", "x = 1, y = 1\no!\n\nx = 2, y = 1\n2o!")));
    assert_eq!(lab.population(), 1);
    assert!(matches!(lab.choose(&question, "2. "), Response::Opened(None)));
    assert_eq!(lab.population(), 2);
}

#[test]
fn bare_pairs_and_their_first_number_are_asked_about() {
    for (label, cells) in
        [("x, y", [(4, 2, 1), (2, 3, 1), (7, 3, 1)]), ("Row", [(3, 2, 1), (2, 4, 1), (3, 7, 1)])]
    {
        let mut lab = Lab::new();
        let question = lab.question(open(file("pairs.txt", "4,2\n2,3\n7,3\n")));
        lab.choose(&question, label);
        assert_eq!(lab.snapshot().pattern, Pattern::from_cells(cells));
    }
    for (label, at) in [("From 0", -8), ("From 1", -9)] {
        let mut lab = Lab::new();
        let question = lab.question(Command::Open(file("list.csv", "row,col\n2,2\n"), grid(20, Edges::Dead)));
        lab.choose(&question, label);
        assert_eq!(lab.cells(), [(at, at, 1)]);
    }
}

#[test]
fn a_matrix_of_three_states_takes_the_rule_in_use_or_asks() {
    let mut lab = Lab::empty(rule("Brian's Brain"));
    lab.draw(Ink::State(1), &[(0, 0), (3, 0)]);
    lab.draw(Ink::State(2), &[(0, 1), (2, 2)]);
    let (drawn, csv) = (lab.snapshot(), lab.bytes(Export::Pattern(Syntax::Matrix.into()), None));
    let reopen = || open(file("brain.csv", str::from_utf8(&csv).unwrap()));
    assert!(notice(&lab.run(reopen())).contains("Brian's Brain"));
    assert_eq!(lab.snapshot(), drawn);

    for other in ["Life", "WireWorld"] {
        let mut lab = Lab::empty(rule(other));
        let question = lab.question(reopen());
        assert_eq!(question.other, Some(OtherAnswer::Rule(3)));
        lab.choose(&question, "Brian's Brain");
        assert_eq!(lab.snapshot(), drawn);
    }
}

#[test]
fn two_columns_may_be_a_board_or_a_list() {
    let mut lab = Lab::new();
    let question = lab.question(open(file("ship.csv", "1,1\n2,2\n")));
    lab.choose(&question, "under Brian's Brain");
    assert_eq!(lab.cells(), [(0, 0, 1), (1, 0, 1), (0, 1, 2), (1, 1, 2)]);

    let question = lab.question(open(file("corner.csv", "0,0\n0,1\n1,0\n")));
    assert_eq!(lab.population(), 2);
    lab.choose(&question, "x, y");
    assert_eq!(lab.population(), 3);
}

#[test]
fn a_table_of_boards_and_a_script_are_opened_only_once_the_user_says_how() {
    let table = "r0c0,r0c1,r1c0,r1c1\n0,1,1,0\n1,1,1,1\n";
    let script = "x = 3, y = 1\n3o!\n#C [[ PASTE 2o$2o! 9 9 ]]\n";
    for (text, label, population) in [(table, "as one grid", 6), (script, "only the cells", 3)] {
        let mut lab = Lab::of("acorn");
        let question = lab.question(open(file("file.txt", text)));
        assert!(question.text.starts_with("file.txt: ") && lab.population() == 7, "{question:?}");
        lab.choose(&question, label);
        assert_eq!(lab.population(), population);
    }
}
