//! Tables for the terminal.

/// Lines of cells in aligned columns, of which the first `texts` are set to the left and the rest to the right.
pub fn aligned(lines: impl IntoIterator<Item = Vec<String>>, texts: usize) -> String {
    let lines = Vec::from_iter(lines);
    let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..lines.first().map_or(0, Vec::len)).map(width).collect();
    let pad = |(column, (cell, &width)): (usize, (&String, &usize))| match column < texts {
        true => format!("{cell:<width$}"),
        false => format!("{cell:>width$}"),
    };
    let join =
        |line: &Vec<String>| line.iter().zip(&widths).enumerate().map(pad).collect::<Vec<_>>().join("  ");
    lines.iter().map(|line| format!("{}\n", join(line).trim_end())).collect()
}

/// The same under headings.
pub fn table(headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>, texts: usize) -> String {
    aligned([headings.iter().map(ToString::to_string).collect()].into_iter().chain(rows), texts)
}
