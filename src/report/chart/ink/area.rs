/// Pixels from the left of the picture, and from its top.
pub(crate) type Spot = (f64, f64);

/// A rectangle of the picture, in pixels.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Area {
    pub(crate) left: f64,
    pub(crate) top: f64,
    pub(crate) right: f64,
    pub(crate) bottom: f64,
}

impl Area {
    pub(crate) fn new((left, top): Spot, width: f64, height: f64) -> Self {
        Self { left, top, right: left + width, bottom: top + height }
    }

    /// From any two opposite corners.
    pub(crate) fn between(one: Spot, other: Spot) -> Self {
        Self {
            left: one.0.min(other.0),
            top: one.1.min(other.1),
            right: one.0.max(other.0),
            bottom: one.1.max(other.1),
        }
    }

    pub(crate) fn around((x, y): Spot, width: f64, height: f64) -> Self {
        Self::new((x - width / 2.0, y - height / 2.0), width, height)
    }

    pub(crate) fn width(self) -> f64 {
        self.right - self.left
    }

    pub(crate) fn height(self) -> f64 {
        self.bottom - self.top
    }

    pub(crate) fn centre(self) -> Spot {
        (self.left.midpoint(self.right), self.top.midpoint(self.bottom))
    }

    /// Smaller by `margin` on every side, or larger if that is negative.
    pub(crate) fn inset(self, margin: f64) -> Self {
        Self::around(self.centre(), self.width() - 2.0 * margin, self.height() - 2.0 * margin)
    }

    pub(crate) fn contains(self, other: Self) -> bool {
        self.left <= other.left && other.right <= self.right && self.top <= other.top && other.bottom <= self.bottom
    }
}
