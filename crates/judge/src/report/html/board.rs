//! A board with its routes, as SVG.

use askama::Template;
use knight_core::{Diagram, Square};

/// More routes than this would hide the board.
pub const DRAWN_ROUTES: usize = 12;
/// The side of a square, in SVG units.
const CELL: usize = 32;

/// The middle of a row or column. The first place is left for the labels.
fn middle(index: impl Into<usize>) -> usize {
    (index.into() + 1) * CELL + CELL / 2
}

#[derive(Template)]
#[template(path = "board.html")]
pub struct BoardPicture<'a> {
    diagram: &'a Diagram,
}

impl BoardPicture<'_> {
    pub fn new(diagram: &Diagram) -> BoardPicture<'_> {
        BoardPicture { diagram }
    }

    fn size(&self) -> (usize, usize) {
        (
            middle(self.diagram.shape.cols()) - CELL / 2 + 2,
            middle(self.diagram.shape.rows()) - CELL / 2 + 2,
        )
    }

    fn dark_squares(&self) -> String {
        let dark = self.diagram.shape.squares().filter(|square| (square.row + square.col) % 2 == 1);
        dark.map(|s| {
            format!(
                "M{} {}h{CELL}v{CELL}h-{CELL}z",
                middle(s.col) - CELL / 2,
                middle(s.row) - CELL / 2
            )
        })
        .collect()
    }

    fn routes(&self) -> Vec<String> {
        let points = |route: &Vec<Square>| {
            route.iter().map(|s| format!("{},{} ", middle(s.col), middle(s.row))).collect()
        };
        self.diagram
            .routes
            .iter()
            .filter(|route| route.len() > 1)
            .take(DRAWN_ROUTES)
            .map(points)
            .collect()
    }
}
