//! The marks in words, and as CSV.

use lifelab_core::check::{Answer, Report};

use crate::{output::table::text_field, remedies::advice};

pub fn answer(answer: &Answer) -> String {
    let help = answer.remedy.map(|remedy| format!("help: {}", advice(remedy)));
    let details: String =
        answer.text.lines().chain(help.as_deref()).map(|line| format!("    {line}\n")).collect();
    format!("{}: {}\n{details}", answer.file, answer.verdict)
}

/// The total, and the limits of the marking.
pub fn closing(Report { answers, blind_spots, has_untried_mistakes, .. }: &Report) -> String {
    let right = answers.iter().filter(|answer| answer.passes).count();
    let mut text =
        if answers.len() > 1 { format!("\nRight: {right} of {}.\n", answers.len()) } else { String::new() };
    if right > 0 && !blind_spots.is_empty() {
        let listed: String = blind_spots.iter().map(|mistake| format!("  {mistake}\n")).collect();
        text += &format!(
            "\nFrom this start, a program would also pass if it\n{listed}`lifelab check --exercises FOLDER` writes starts that expose such mistakes.\n"
        );
    }
    if *has_untried_mistakes && right < answers.len() {
        text += "\nSome mistakes were not tried. To try them all, use a smaller grid or fewer generations, and a rule that\n\
                 only counts neighbours and has no B0.\n";
    }
    text
}

pub fn row(answer: &Answer) -> String {
    let count = answer.wrong_cells.as_ref().map_or_else(String::new, |count| count.0.to_string());
    let place =
        answer.first_wrong.first().map_or(",".to_owned(), |cell| format!("{},{}", cell.row, cell.column));
    let names = answer.mistakes.iter().map(|all| Vec::from_iter(all.iter().map(|mistake| mistake.name())));
    let mistakes: Vec<_> = names.map(|names| names.join(" and ")).collect();
    let [name, mistakes, details] = [&*answer.file, &mistakes.join(" or "), &answer.details].map(text_field);
    format!("{name},{},{count},{place},{mistakes},{details}\n", answer.verdict)
}
