//! The models: each one's declaration, and its calls into `games` and `play`.
//!
//! A model declares its parameters, row keys and results with the macros of [`declare`], implements
//! [`TypedModel`], and is named in its family's `MODELS`.

mod any;
mod cache;
mod declare;
mod job;
mod list;
pub(crate) mod released;
mod request;
mod shoe_list;
mod typed;

mod blackjack;
pub(crate) mod card_file;
pub mod coin;
mod dealer;
mod dice;
pub(crate) mod rule_codes;
pub mod shoe;
mod shorthand;

pub use any::Model;
pub use cache::Cache;
pub use list::{MODELS, find};
pub use request::{Cost, Progress, Request, Trials, WorkDone};
pub(crate) use shoe_list::{ShoeFields, ShoeList};

use crate::play::Estimate;
use crate::table::RowMut;

/// Records an estimate where each play gave a share between 0 and 1.
fn set_share(row: &mut RowMut, output: usize, estimate: Estimate) {
    row.set_played(output, estimate.mean, estimate.stderr, None);
}

/// Records an estimate where plays lie within `span` of each other.
fn set_mean(row: &mut RowMut, output: usize, estimate: Estimate, span: f64) {
    row.set_played(output, estimate.mean, estimate.stderr, Some(span));
}

/// One list of declarations after another.
const fn joined<T: Copy, const A: usize, const B: usize, const BOTH: usize>(
    first: [T; A],
    second: [T; B],
) -> [T; BOTH] {
    assert!(A + B == BOTH);
    let mut both = [first[0]; BOTH];
    let (front, back) = both.split_at_mut(A);
    front.copy_from_slice(&first);
    back.copy_from_slice(&second);
    both
}
