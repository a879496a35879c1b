//! Reads the sheets that users keep: lists of cases, and strategy cards.
