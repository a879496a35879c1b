//! Counts plays by their outcome.

/// For each of the outcomes `0..outcomes`, how many plays gave a lower one, and last how many gave any.
pub fn counts_below(outcomes: usize, plays: impl Iterator<Item = usize>) -> Vec<u64> {
    let mut below = vec![0; outcomes + 1];
    for outcome in plays {
        below[outcome + 1] += 1;
    }
    for outcome in 1..=outcomes {
        below[outcome] += below[outcome - 1];
    }
    below
}
