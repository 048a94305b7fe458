//! Marking, against students' programs that are written here and share nothing with the marker's.

use lifelab_core::{
    Options,
    analysis::marking::{Exam, Exercise, Mark, Mistake, Task, Verdict},
    format::{self, Document, ReadOptions, Syntax},
    pattern::{Amount, Fill},
    start::{Edges, Overrides},
};

use crate::random_rules::Random;

type Board = Vec<Vec<u8>>;

fn soup(random: &mut Random, width: usize, height: usize) -> Board {
    (0..height).map(|_| (0..width).map(|_| random.chance(38).into()).collect()).collect()
}

fn transposed(board: &Board) -> Board {
    (0..board[0].len()).map(|x| board.iter().map(|row| row[x]).collect()).collect()
}

fn padded(board: &Board, margin: usize) -> Board {
    let blank = vec![vec![0; board[0].len() + 2 * margin]; margin];
    let rows = board.iter().map(|row| [&vec![0; margin][..], row, &vec![0; margin]].concat());
    [blank.clone(), rows.collect(), blank].concat()
}

fn step(board: &Board, mistakes: &[Mistake]) -> Board {
    use Mistake::*;
    let (makes, mut next) = (|mistake| mistakes.contains(&mistake), board.clone());
    let (width, height) = (board[0].len() as i64, board.len() as i64);
    let mut order: Vec<_> = (0..height).flat_map(|y| (0..width).map(move |x| (x, y))).collect();
    if makes(InPlaceByColumns) {
        order.sort();
    }
    for (x, y) in order {
        let seen = if makes(InPlaceByRows) || makes(InPlaceByColumns) { &next } else { board };
        let at = |u: i64, v: i64| {
            let (is_beside, is_above_or_below) = (u < 0 || u >= width, v < 0 || v >= height);
            match () {
                () if (makes(DeadEdges) || makes(EmptySlice)) && (is_beside || is_above_or_below) => 0,
                () if makes(WrapsLeftRightOnly) && is_above_or_below
                    || makes(WrapsTopBottomOnly) && is_beside =>
                {
                    0
                }
                () if makes(WrapsBackwardOnly) && (u == width || v == height) => 0,
                () if makes(RepeatedEdges) => {
                    seen[v.clamp(0, height - 1) as usize][u.clamp(0, width - 1) as usize]
                }
                () if makes(RowsRunOn) => seen.concat().get((v * width + u) as usize).copied().unwrap_or(0),
                () => seen[((v + height) % height) as usize][((u + width) % width) as usize],
            }
        };
        let all: u8 = (0..9).map(|place| at(x + place % 3 - 1, y + place / 3 - 1)).sum();
        let (own, is_border) = (at(x, y), x == 0 || y == 0 || x == width - 1 || y == height - 1);
        let count = if makes(CountsItself) { all } else { all - own };
        next[y as usize][x as usize] = match () {
            () if is_border && makes(FrozenBorder) => own,
            () if is_border && makes(ClearedBorder) || x * y == 0 && makes(EmptySlice) => 0,
            () => (count == 3 || count == 2 && own == 1).into(),
        };
    }
    next
}

/// What a program for a torus saves, if it makes these mistakes.
fn student(start: &Board, generations: usize, mistakes: &[Mistake]) -> Board {
    use Mistake::*;
    let makes = |mistake| mistakes.contains(&mistake);
    let steps = if makes(Unchanged) {
        0
    } else {
        generations + usize::from(makes(OneOver)) - usize::from(makes(OneShort))
    };
    let margin = if makes(NoEdges) { 10 } else { 0 };
    let end = (0..steps).fold(padded(start, margin), |board, _| step(&board, mistakes));
    let end: Board =
        end[margin..][..start.len()].iter().map(|row| row[margin..][..start[0].len()].to_vec()).collect();
    match () {
        () if makes(Transposed) => transposed(&end),
        () if makes(UpsideDown) => end.into_iter().rev().collect(),
        () if makes(Mirrored) => end.into_iter().map(|row| row.into_iter().rev().collect()).collect(),
        () if makes(Inverted) => {
            end.into_iter().map(|row| row.into_iter().map(|cell| 1 - cell).collect()).collect()
        }
        () if makes(KeepsPadding) => padded(&end, 1),
        () => end,
    }
}

fn csv(board: &Board) -> String {
    board.iter().map(|row| row.iter().map(u8::to_string).collect::<Vec<_>>().join(",") + "\n").collect()
}

fn read(text: &str) -> Document {
    format::read(text.as_bytes(), &ReadOptions::default()).unwrap()
}

fn exam(start: &str, edges: Edges, generations: usize) -> Exam {
    let start = Overrides { edges: Some(edges), ..Overrides::default() }.apply(read(start)).unwrap();
    Exam::new(start, generations as u64, Options::default()).unwrap()
}

fn mark(exam: &mut Exam, answer: &str) -> Mark {
    exam.mark(&format::read(answer.as_bytes(), &exam.read_options()).unwrap())
}

#[test]
fn each_mistake_is_named_and_no_other_is() {
    let mut random = Random::new(31);
    let made = |mistake: &Mistake| ![Mistake::WrappedEdges, Mistake::Moved].contains(mistake);
    for (width, height, generations) in [(17, 13, 2), (16, 16, 3), (70, 9, 2)] {
        let start = soup(&mut random, width, height);
        let mut exam = exam(&csv(&start), Edges::Wrap, generations);
        assert_eq!(mark(&mut exam, &csv(&student(&start, generations, &[]))).verdict, Verdict::Right);
        for mistake in Mistake::all().filter(made) {
            let mark = mark(&mut exam, &csv(&student(&start, generations, &[mistake])));
            assert_eq!((mark.verdict.passes(), mark.explanations), (false, vec![vec![mistake]]));
        }
        assert!(exam.blind_spots().is_empty() && !exam.has_untried_mistakes());
    }
}

#[test]
fn two_mistakes_are_named_together() {
    use Mistake::*;
    let start = soup(&mut Random::new(32), 14, 11);
    let mut exam = exam(&csv(&start), Edges::Wrap, 2);
    for pair in [
        [DeadEdges, InPlaceByRows],
        [FrozenBorder, CountsItself],
        [DeadEdges, OneOver],
        [CountsItself, Transposed],
        [DeadEdges, KeepsPadding],
    ] {
        assert_eq!(mark(&mut exam, &csv(&student(&start, 2, &pair))).explanations, [pair]);
    }
}

#[test]
fn every_single_wrong_cell_fails_and_is_found() {
    let start = soup(&mut Random::new(33), 9, 7);
    let (mut exam, right) = (exam(&csv(&start), Edges::Dead, 1), student(&start, 1, &[Mistake::DeadEdges]));
    assert_eq!(mark(&mut exam, &csv(&student(&start, 1, &[]))).explanations, [[Mistake::WrappedEdges]]);
    for (x, y) in (0..63).map(|index| (index % 9, index / 9)) {
        let mut answer = right.clone();
        answer[y][x] ^= 1;
        let Mark { verdict, differences, explanations, .. } = mark(&mut exam, &csv(&answer));
        let differences = differences.unwrap();
        assert_eq!((verdict, differences.count), (Verdict::Wrong, 1u8.into()));
        let cell = &differences.first[0];
        assert_eq!((&cell.row, &cell.column, cell.expected), (&(y + 1).into(), &(x + 1).into(), right[y][x]));
        assert!(explanations.is_empty() || x % 8 == 0 || y % 6 == 0, "{explanations:?}");
    }
}

#[test]
fn a_matrix_of_another_size_never_passes_and_an_empty_one_gets_no_diagnosis() {
    let start = padded(&vec![vec![1; 3]], 3);
    let (mut exam, right) = (exam(&csv(&start), Edges::Wrap, 1), student(&start, 1, &[]));
    assert_eq!(mark(&mut exam, &csv(&right[..6].to_vec())).verdict, Verdict::WrongSize(9, 6));
    assert_eq!(mark(&mut exam, &csv(&padded(&right, 2))).verdict, Verdict::WrongSize(13, 11));
    assert_eq!(
        mark(&mut exam, "x = 1, y = 3, rule = B3/S23:T20,20\no$o$o!").verdict,
        Verdict::WrongSize(20, 20)
    );
    let empty = mark(&mut exam, &csv(&vec![vec![0; 9]; 7]));
    assert!(empty.verdict == Verdict::Wrong && empty.is_empty && empty.explanations.is_empty());
    // A blinker cannot tell a step too few from one too many, nor one kind of edge from another.
    let unchanged = mark(&mut exam, &csv(&start)).explanations;
    assert_eq!(unchanged, [[Mistake::OneShort], [Mistake::OneOver]]);
    assert!(exam.blind_spots().contains(&Mistake::DeadEdges));
}

#[test]
fn answers_come_in_any_format() {
    let start = "0000000\n0001000\n0000100\n0011100\n0000000\n0000000";
    let mut exam = exam(start, Edges::Wrap, 1);
    for (answer, verdict) in [
        (".......\n.......\n..O.O..\n...OO..\n...O...\n.......", Verdict::Right),
        (".\n.\n..O.O\n...OO\n...O", Verdict::Right),
        ("!Name: mine\n\n\n..O.O\n...OO\n...O", Verdict::Right),
        ("x = 7, y = 6\n2$2bobo$3b2o$3bo!", Verdict::Right),
        ("x = 7, y = 6\n$2bobo$3b2o$3bo!", Verdict::Wrong),
        ("#CXRLE Pos=-1,-1\nx = 3, y = 3, rule = B3/S23:T7,6\nobo$b2o$bo!", Verdict::Right),
        ("#CXRLE Pos=0,-1\nx = 3, y = 3, rule = B3/S23:T7,6\nobo$b2o$bo!", Verdict::Wrong),
        ("x = 3, y = 3\nobo$b2o$bo!", Verdict::RightShape),
        ("x = 3, y = 3\nobo$b2o$2bo!", Verdict::Wrong),
        ("row,col\n3,3\n3,5\n4,4\n4,5\n5,4", Verdict::Right),
        ("x,y\n2,2\n4,2\n3,3\n4,3\n3,4", Verdict::Right),
        ("x,y\n-1,-1\n1,-1\n0,0\n1,0\n0,1", Verdict::Right),
        ("x,y\n2,1\n4,1\n3,2\n4,2\n3,3", Verdict::Wrong),
    ] {
        assert_eq!(mark(&mut exam, answer).verdict, verdict, "{answer}");
    }
    assert_eq!(mark(&mut exam, "x = 7, y = 6\n$2bobo$3b2o$3bo!").explanations, [[Mistake::Moved]]);
}

#[test]
fn a_file_that_does_not_place_its_cells_passes_only_if_no_mistake_could_have_made_it() {
    let glider = "x = 3, y = 3\nbo$2bo$3o!";
    let mut on_the_plane = exam(glider, Edges::Infinite, 4);
    let unmoved = mark(&mut on_the_plane, glider);
    assert_eq!((unmoved.verdict, unmoved.explanations), (Verdict::Unclear, vec![vec![Mistake::Unchanged]]));
    assert_eq!(mark(&mut on_the_plane, &format!("#CXRLE Pos=1,1\n{glider}")).verdict, Verdict::Right);
    assert_eq!(
        mark(&mut on_the_plane, &format!("#CXRLE Pos=0,0\n{glider}")).explanations,
        [[Mistake::Unchanged]]
    );
    // The start counted from 1 is the answer counted from 0.
    let mut on_a_torus = exam("0100000\n0010000\n1110000\n0000000\n0000000\n0000000", Edges::Wrap, 4);
    assert_eq!(mark(&mut on_a_torus, "x,y\n2,1\n3,2\n1,3\n2,3\n3,3").verdict, Verdict::Unclear);
}

#[test]
fn on_the_plane_cells_that_leave_the_frame_are_missed() {
    let start = soup(&mut Random::new(34), 24, 20);
    let mut exam = exam(&csv(&start), Edges::Infinite, 2);
    for (made, named) in [
        (Mistake::DeadEdges, Mistake::DeadEdges),
        (Mistake::NoEdges, Mistake::NoEdges),
        (Mistake::Moved, Mistake::WrappedEdges),
    ] {
        assert_eq!(mark(&mut exam, &csv(&student(&start, 2, &[made]))).explanations, [[named]]);
    }
    assert_eq!(mark(&mut exam, &csv(&student(&padded(&start, 5), 2, &[]))).verdict, Verdict::RightShape);
    let in_place = student(&padded(&start, 12), 2, &[Mistake::InPlaceByRows]);
    assert_eq!(mark(&mut exam, &csv(&in_place)).explanations, [[Mistake::InPlaceByRows]]);
}

#[test]
fn exercises_under_any_rule_are_marked_as_they_say() {
    for (rule, edges, generations, least) in [
        ("B3/S23", Edges::Wrap, 1, 17),
        ("B3/S23", Edges::Dead, 4, 19),
        ("B2/S34H", Edges::Klein, 1, 15),
        ("B4/S345L", Edges::Wrap, 2, 15),
        ("345/2/4", Edges::Wrap, 2, 15),
        ("B026/S1", Edges::Wrap, 3, 6),
        ("B3/S2-i34q", Edges::Dead, 1, 6),
    ] {
        let spec = lifelab_core::rule::RuleSpec::parse(rule, &Default::default()).unwrap();
        let overrides = Overrides { rule: Some(spec), size: None, edges: Some(edges) };
        let fill = Fill { amount: Amount::Count(50), seed: 1 };
        let exercise = Exercise::find(&overrides, fill, Task::cells(generations), Options::default(), &())
            .unwrap()
            .unwrap();
        assert!(exercise.wrong_answers.len() >= least, "{rule}: {}", exercise.wrong_answers.len());
        let mut exam = Exam::new(exercise.start, generations, Options::default()).unwrap();
        for syntax in [Syntax::Matrix, Syntax::Rle] {
            let mut saved = |answer: &Document| {
                let mut text = Vec::new();
                format::write(answer, syntax.into(), &mut text).unwrap();
                mark(&mut exam, str::from_utf8(&text).unwrap())
            };
            assert_eq!(saved(&exercise.answer).verdict, Verdict::Right, "{rule}, {syntax}");
            for (mistake, answer) in &exercise.wrong_answers {
                assert_eq!(saved(answer).explanations, [[*mistake]], "{rule}, {syntax}");
            }
        }
    }
}
