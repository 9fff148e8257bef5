//! Takes problems from the Competitive Companion browser extension, and makes folders of them.

mod problem;
mod request;
mod server;

pub use problem::{Placed, Problem};
pub use server::Server;
