//! Parsers, solvers and proofs for two knight problems: [`moves`] and [`gather`].
//!
//! ```
//! use knight_core::gather::Board;
//!
//! let board: Board = "3 5\n47.48\n4744.\n7....\n".parse()?;
//! let meeting = board.solve().expect("these knights can meet");
//! assert_eq!(meeting.total, 17);
//!
//! let jumps: usize = board.routes(meeting.square).iter().map(|route| route.len() - 1).sum();
//! assert_eq!(jumps, 17);
//! # Ok::<(), knight_core::ParseError>(())
//! ```
//!
//! Tools that treat all problems alike use [`Problem`]:
//!
//! ```
//! let moves = knight_core::problem("moves").unwrap();
//! assert_eq!(moves.answer(b"a1 h8\n")?, b"To get from a1 to h8 takes 6 knight moves.\n");
//! # Ok::<(), knight_core::Error>(())
//! ```
#![warn(missing_docs)]

mod board;
mod diagram;
mod distance;
pub mod gather;
pub mod moves;
mod problem;
mod scan;

pub use board::{JUMPS, Shape, Square};
pub use diagram::{Diagram, counted};
pub use problem::{Error, InputKind, Options, PROBLEMS, Problem, problem, solve_any};
pub use scan::{Mode, ParseError};
