use super::table::View;
use crate::digest::Digest;

/// All that a report says, apart from its rows.
pub(crate) struct Outline {
    /// The scenario file's name, less `.toml`.
    pub(crate) name: String,
    /// The scenario as it was written.
    pub(crate) text: String,
    pub(crate) title: String,
    pub(crate) description: Option<String>,
    pub(crate) sheet_rows: u64,
    /// In written order, published or not.
    pub(crate) views: Vec<View>,
    /// Each other file that the scenario reads, by its path as typed.
    pub(crate) inputs: Vec<(String, Digest)>,
    /// What reading the scenario and those files gave cause to say.
    pub(crate) warnings: Vec<String>,
}
