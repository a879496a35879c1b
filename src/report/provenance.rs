//! How a table's rows were computed.

/// A table that is made from another has that one's.
#[derive(Clone, Default)]
pub(crate) struct Provenance {
    /// Invalid points that have no row.
    pub(crate) skipped_points: u64,
    /// The first of those, each with its cause.
    pub(crate) skipped: Vec<String>,
    /// Invalid points whose row has no results.
    pub(crate) blank_points: u64,
    /// The sum of the `shoe_chance` of the points of both kinds, if they have one.
    pub(crate) invalid_chance: Option<f64>,
    pub(crate) played: Option<Played>,
    /// Its shoes were dealt at random, and are not all that there are.
    pub(crate) has_sampled_shoes: bool,
}

/// Simulated play that agreed with theory.
#[derive(Clone, Copy)]
pub(crate) struct Played {
    pub(crate) figures: u64,
    pub(crate) trials: u64,
    pub(crate) seed: u64,
}
