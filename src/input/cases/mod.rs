//! Listed points, inline or in a sheet.

/// What an empty cell under a parameter means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Empty {
    Default,
    Above,
    No,
}

/// What to do with a workbook's hidden rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Hidden {
    Use,
    Skip,
}
