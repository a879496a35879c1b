//! Wraps a set of labels so that no two read alike.

use rustc_hash::FxHashMap;

use crate::report::chart::ink::{Font, Wrapped};

/// Labels that come out the same, as when their middles are cut, are numbered in the order given.
pub(super) fn wrap_apart(texts: &[&str], font: Font, width: f64, most_lines: usize) -> Vec<Wrapped> {
    let mut labels: Vec<Wrapped> = texts.iter().map(|text| font.wrap(text, width, most_lines)).collect();
    let mut alike: FxHashMap<String, Vec<usize>> = FxHashMap::default();
    for (index, label) in labels.iter().enumerate() {
        alike.entry(label.text.clone()).or_default().push(index);
    }
    for indices in alike.values().filter(|indices| indices.len() > 1) {
        for (number, &index) in (1..).zip(indices) {
            labels[index] = font.wrap(&format!("{} ({number})", texts[index]), width, most_lines);
        }
    }
    labels
}

pub(super) fn widest(labels: &[Wrapped]) -> f64 {
    labels.iter().map(|label| label.width).fold(0.0, f64::max)
}

pub(super) fn tallest(labels: &[Wrapped]) -> f64 {
    labels.iter().map(|label| label.height).fold(0.0, f64::max)
}

pub(super) fn any_cut(labels: &[Wrapped]) -> bool {
    labels.iter().any(|label| label.is_cut)
}
