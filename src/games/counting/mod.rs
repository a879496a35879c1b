//! Card counting, summed over every shoe with no sampling.
//!
//! A round may as well be dealt before the cards that were seen. So, for a fixed strategy, the round is summed once,
//! from the full shoe, into *bins* `k` that say how many cards of each tag it took. With `B[k]` for the payoff times the
//! chance of the rounds in a bin, and `P_k(m, r)` for the chance that `m` cards from the rest have the tag sum `r`:
//!
//! ```text
//! mean payoff after m cards of tag sum r  =  Σ_k B[k] · P_k(m, r) / P_0(m, r)
//! ```
//!
//! Take one deck under Hi-Lo, and a payoff of 1 if the next card is an ace. There is one bin, "one high card", with
//! `B = 4/52`. A first card with the tag +1 has the chance 20/52, or 20/51 once a high card is kept back. So after it
//! the mean payoff is (4/52) · (20/51) / (20/52) = 4/51, as it should be.
//!
//! | file | gives |
//! |---|---|
//! | `shoe`, `plays` | the count, and the plays that depend on it |
//! | `terms`, `bins` | `B`: the player's cards as a polynomial, and then its product with the dealer's |
//! | `states` | `P_k`, for many bins at once |
//! | `tables`, `indices` | the sums: by the count as a round starts, and by the count at a decision |
//! | `chain` | how often a round starts in each state, under a cut card |
//! | `sim` | estimates, by dealing real shoes |

mod bins;
mod chain;
mod indices;
mod plays;
mod shoe;
pub mod sim;
mod states;
mod tables;
mod terms;

pub use indices::{Index, KeptBins, Side, best_plays, indices};
pub use plays::{Counter, IndexPlay, IndexPlays, Play};
pub use shoe::{CountBy, CountedShoe, Depths, System};
pub use tables::{AtCount, CountTables, Payoffs};

/// Is told each further share of some work that is finished.
pub type Report<'a> = &'a (dyn Fn(f64) + Sync);

/// The cards that the player sees before the first move: two, and the upcard.
const CARDS_SHOWN: usize = 3;
