//! All that the trials of one command share.

use super::crew::Crew;
use super::validators::Validators;
use crate::build::Workshop;
use crate::problem::Problem;

pub struct Court<'a> {
    pub workshop: &'a Workshop,
    pub problem: &'a Problem,
    pub validators: Validators<'a>,
    pub crew: Crew,
    /// Compare bytes, whatever the problem says.
    pub exact: bool,
    pub shrinks: bool,
}
