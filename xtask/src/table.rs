//! Markdown tables, which close with the geometric mean and the lowest of each column of ratios.

use std::fmt;

/// A figure is `None` where a peer is absent.
pub enum Cell {
    Text(String),
    /// Shown to three significant digits.
    Number(Option<f64>),
    Ratio(Option<f64>),
}

impl Cell {
    pub fn text(text: impl ToString) -> Self {
        Self::Text(text.to_string())
    }

    /// `numerator / denominator`. For a speed-up, that is their seconds over ours.
    pub fn ratio(numerator: Option<f64>, denominator: Option<f64>) -> Self {
        Self::Ratio(numerator.zip(denominator).map(|(numerator, denominator)| numerator / denominator))
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => formatter.write_str(text),
            Self::Number(Some(number)) => {
                let decimals = (2.0 - number.abs().log10().floor()).clamp(0.0, 6.0) as usize;
                write!(formatter, "{number:.decimals$}")
            }
            Self::Ratio(Some(ratio)) => write!(formatter, "{ratio:.2}×"),
            Self::Number(None) | Self::Ratio(None) => formatter.write_str("absent"),
        }
    }
}

pub struct Table {
    /// A word or two, by which `--rows` selects it.
    pub name: String,
    caption: String,
    columns: Vec<&'static str>,
    rows: Vec<Vec<Cell>>,
}

impl Table {
    pub fn new(name: impl ToString, caption: impl ToString, columns: &[&'static str]) -> Self {
        Self {
            name: name.to_string(),
            caption: caption.to_string(),
            columns: columns.to_vec(),
            rows: Vec::new(),
        }
    }

    /// Adds a row: its label, which fills the first column, and the other cells.
    pub fn add(&mut self, label: &str, cells: impl IntoIterator<Item = Cell>) {
        let row: Vec<Cell> = [Cell::text(label)].into_iter().chain(cells).collect();
        assert_eq!(row.len(), self.columns.len(), "the row {label} does not fill its table");
        self.rows.push(row);
    }

    /// Prints the table, unless `--rows` left it empty.
    pub fn print(&self) {
        if !self.rows.is_empty() {
            println!("{self}");
        }
    }

    /// The figures of a column, if all are ratios.
    fn ratios(&self, column: usize) -> Option<Vec<f64>> {
        self.rows.iter().map(|row| if let Cell::Ratio(ratio) = row[column] { ratio } else { None }).collect()
    }
}

impl fmt::Display for Table {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let strings = |row: &[Cell]| row.iter().map(Cell::to_string).collect::<Vec<_>>();
        let mut lines = vec![self.columns.iter().map(ToString::to_string).collect::<Vec<_>>()];
        lines.extend(self.rows.iter().map(|row| strings(row)));
        let ratios: Vec<_> = (1..self.columns.len()).map(|column| self.ratios(column)).collect();
        let mean = |all: &[f64]| (all.iter().map(|ratio| ratio.ln()).sum::<f64>() / all.len() as f64).exp();
        let least = |all: &[f64]| all.iter().copied().fold(f64::INFINITY, f64::min);
        for (label, summary) in [("geometric mean", mean as fn(&[f64]) -> f64), ("lowest", least)] {
            if self.rows.len() > 1 && ratios.iter().any(Option::is_some) {
                let cell = |all: &Option<Vec<f64>>| all.as_ref().map(|all| Cell::Ratio(Some(summary(all))));
                let cells = ratios.iter().map(|all| cell(all).unwrap_or(Cell::text("")));
                lines.push(strings(&[Cell::text(label)].into_iter().chain(cells).collect::<Vec<_>>()));
            }
        }
        let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0);
        let widths: Vec<usize> = (0..self.columns.len()).map(width).collect();
        lines.insert(1, widths.iter().map(|&width| "-".repeat(width)).collect());

        writeln!(formatter, "### {}\n\n{}\n", self.name, self.caption)?;
        for line in lines {
            line.iter().zip(&widths).try_for_each(|(cell, width)| write!(formatter, "| {cell:width$} "))?;
            writeln!(formatter, "|")?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_complete_columns_of_ratios_get_a_mean() {
        let mut table = Table::new("name", "Caption.", &["row", "time", "full", "partial"]);
        table.add("a", [Cell::Number(Some(0.012345)), Cell::Ratio(Some(2.0)), Cell::Ratio(None)]);
        table
            .add("b", [Cell::Number(Some(432.1)), Cell::ratio(Some(4.0), Some(0.5)), Cell::Ratio(Some(1.0))]);
        let expected = "\
| a              | 0.0123 | 2.00× | absent  |
| b              | 432    | 8.00× | 1.00×   |
| geometric mean |        | 4.00× |         |
| lowest         |        | 2.00× |         |
";
        assert!(table.to_string().ends_with(expected), "{table}");
    }
}
