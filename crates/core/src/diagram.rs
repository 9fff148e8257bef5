//! The reason for an answer, as a board with routes on it.

use std::fmt;

use crate::{Shape, Square};

/// A picture that proves an answer. It prints as plain text; its fields serve other renderers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagram {
    /// One sentence on what the picture shows.
    pub headline: String,
    /// The board's size.
    pub shape: Shape,
    /// A label for each row, from the top.
    pub row_labels: Vec<String>,
    /// A label for each column, from the left.
    pub col_labels: Vec<String>,
    /// What stands on the squares.
    pub pieces: Vec<(Square, char)>,
    /// Where the routes end. Printed in square brackets.
    pub goal: Option<Square>,
    /// The pieces that cannot meet. Printed in angle brackets.
    pub blamed: Vec<Square>,
    /// The routes, each from its piece to the goal.
    pub routes: Vec<Vec<Square>>,
    /// A line for each route or blamed piece.
    pub legend: Vec<String>,
}

impl Diagram {
    /// The board alone, a line for the column labels and one for each row.
    pub fn grid(&self) -> Vec<String> {
        let mut cells = vec!['.'; self.shape.area()];
        for &(square, piece) in &self.pieces {
            cells[self.shape.index(square)] = piece;
        }
        let header: String = self.col_labels.iter().map(|label| format!("{label:>2} ")).collect();
        let mut lines = vec![format!("   {}", header.trim_end())];
        for (row, label) in (0..).zip(&self.row_labels) {
            let mut line = format!("{label:>2} ");
            for square in (0..self.shape.cols()).map(|col| Square::new(row, col)) {
                let piece = cells[self.shape.index(square)];
                line.extend(match square {
                    _ if self.goal == Some(square) => ['[', piece, ']'],
                    _ if self.blamed.contains(&square) => ['<', piece, '>'],
                    _ => [' ', piece, ' '],
                });
            }
            lines.push(line.trim_end().to_owned());
        }
        lines
    }
}

impl fmt::Display for Diagram {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (grid, legend) = (self.grid().join("\n"), self.legend.join("\n"));
        writeln!(f, "{}\n\n{grid}\n\n{legend}", self.headline)
    }
}

/// A count with its noun: "1 jump", "2 jumps".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub(crate) fn arrows(stops: impl IntoIterator<Item = impl ToString>) -> String {
    stops.into_iter().map(|stop| stop.to_string()).collect::<Vec<_>>().join(" -> ")
}
