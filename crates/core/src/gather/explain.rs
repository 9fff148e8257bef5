//! Proofs of an answer: the routes to the meeting square, or knights that cannot meet.

use std::cmp::Reverse;

use super::{Board, Knight};
use crate::diagram::{arrows, counted};
use crate::{Diagram, Shape, Square};

impl Knight {
    /// The jumps that take this knight to `square`, if its level allows them.
    #[inline]
    pub fn jumps_to(self, square: Square, shape: Shape) -> Option<u8> {
        shape.distance(self.square, square).filter(|&jumps| jumps <= self.level)
    }
}

impl Board {
    /// A shortest route to `square` for each knight that has one, in reading order.
    pub fn routes(&self, square: Square) -> Vec<Vec<Square>> {
        self.knights().filter_map(|knight| self.shape.route(knight.square, square)).collect()
    }

    /// Knights that cannot meet, though they could without any one of them. Empty if all can meet.
    pub fn conflict(&self) -> Vec<Knight> {
        if self.solve().is_some() {
            return Vec::new();
        }
        // Low levels reach few squares, so a group of them is the easiest to check by eye.
        let mut knights: Vec<Knight> = self.knights().collect();
        knights.sort_by_key(|knight| Reverse(knight.level));
        let mut group = self.clone();
        for knight in knights {
            group.set(knight.square, 0);
            if group.solve().is_some() {
                group.set(knight.square, knight.level);
            }
        }
        group.knights().collect()
    }

    /// The board with the proof of its answer drawn on it.
    pub fn diagram(&self) -> Diagram {
        let labels = |count: u8| (0..count).map(|label| label.to_string()).collect();
        let meeting = self.solve();
        let routes = meeting.map_or(Vec::new(), |meeting| self.routes(meeting.square));
        let conflict = self.conflict();
        let (headline, legend) = match meeting {
            Some(meeting) => {
                let jumps = counted(meeting.total as usize, "jump");
                let legend = routes.iter().map(|route| self.describe_route(route)).collect();
                (format!("The knights meet at (row,column) {} in {jumps}.", meeting.square), legend)
            }
            None => (
                format!("No square is in reach of these {} knights together.", conflict.len()),
                conflict.iter().map(|&knight| self.describe_reach(knight)).collect(),
            ),
        };
        Diagram {
            headline,
            shape: self.shape,
            row_labels: labels(self.shape.rows()),
            col_labels: labels(self.shape.cols()),
            pieces: self.knights().map(|k| (k.square, char::from(b'0' + k.level))).collect(),
            goal: meeting.map(|meeting| meeting.square),
            blamed: conflict.iter().map(|knight| knight.square).collect(),
            routes,
            legend,
        }
    }

    fn describe_route(&self, route: &[Square]) -> String {
        let level = self.level(route[0]);
        match route.len() - 1 {
            0 => format!("level {level}, stays at {}", route[0]),
            jumps => format!("level {level}, {}: {}", counted(jumps, "jump"), arrows(route)),
        }
    }

    fn describe_reach(&self, knight: Knight) -> String {
        let reach: Vec<String> = (self.shape.squares())
            .filter(|&to| knight.jumps_to(to, self.shape).is_some_and(|jumps| jumps > 0))
            .map(|square| square.to_string())
            .collect();
        let reach = match reach.len() {
            0 => "cannot move".to_owned(),
            1..=8 => format!("reaches {}", reach.join(" ")),
            count => format!("reaches {count} other squares"),
        };
        format!("level {} at {} {reach}", knight.level, knight.square)
    }
}
