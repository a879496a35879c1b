//! The shade of each cell in a pivot's grid.

/// The style sheet has this many shades of each colour.
const SHADES: f64 = 9.0;

/// The range of a table's values. All its parts share it, so that their shades compare.
#[derive(Clone, Copy, Default)]
pub(super) struct Shading(Option<(f64, f64)>);

impl Shading {
    pub(super) fn cover(&mut self, value: f64) {
        let (least, most) = self.0.unwrap_or((value, value));
        self.0 = Some((least.min(value), most.max(value)));
    }

    /// The style's class for a value. Each sign has its colour, which deepens away from zero.
    pub(super) fn class(self, value: f64) -> Option<String> {
        let (least, most) = self.0.filter(|(least, most)| least < most)?;
        let furthest = least.abs().max(most.abs());
        let nearest = if least < 0.0 && most > 0.0 { 0.0 } else { least.abs().min(most.abs()) };
        let shade = ((value.abs() - nearest) / (furthest - nearest) * (SHADES - 1.0)).round();
        Some(format!("{} s{shade}", if value < 0.0 { "minus" } else { "plus" }))
    }

    /// How to read the shades.
    pub(super) fn key(self) -> Option<&'static str> {
        let (least, _) = self.0.filter(|(least, most)| least < most)?;
        Some(if least < 0.0 {
            "Orange is below zero and blue above it; a stronger shade is further from zero."
        } else {
            "A stronger shade is a greater value."
        })
    }
}
