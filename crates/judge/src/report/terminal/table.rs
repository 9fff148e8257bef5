//! A table for a terminal.

use anstyle::Style;
use comfy_table::{CellAlignment, Table, presets};

pub const TITLE: Style = Style::new().bold();
/// Stands around a cell that gets its colour once the table is laid out. Texts have it escaped.
const MARK: char = '\u{200b}';

pub fn styled(style: Style, text: impl std::fmt::Display) -> String {
    format!("{style}{text}{style:#}")
}

/// Each row has the style for its cell in the column `coloured`. The columns after that one hold
/// figures, but for the last. So does any that has only whole numbers.
pub fn table(header: &[&str], coloured: usize, rows: Vec<(Vec<String>, Style)>) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(header);
    let is_count =
        |column: usize| rows.iter().all(|(cells, _)| cells[column].parse::<u64>().is_ok());
    let counts: Vec<_> = (0..header.len()).map(is_count).collect();
    let mut styles = Vec::new();
    for (mut cells, style) in rows {
        cells[coloured] = format!("{MARK}{}{MARK}", cells[coloured]);
        table.add_row(cells);
        styles.push(style);
    }
    for (index, column) in table.column_iter_mut().enumerate() {
        let is_figure = counts[index] || (coloured + 1..header.len() - 1).contains(&index);
        column.set_padding((0, 2));
        column.set_cell_alignment(if is_figure {
            CellAlignment::Right
        } else {
            CellAlignment::Left
        });
    }
    let mut lines = table.lines();
    let mut text = styled(TITLE, lines.next().unwrap_or_default().trim_end()) + "\n";
    for (line, style) in lines.zip(styles) {
        text += &line.trim_end().replacen(MARK, &style.to_string(), 1).replacen(
            MARK,
            &format!("{style:#}"),
            1,
        );
        text.push('\n');
    }
    text
}
