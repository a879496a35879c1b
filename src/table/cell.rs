use std::cmp::Ordering;

/// A row key or a result: a number, a word's index in its list, or nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cell(u64);

impl Cell {
    /// A NaN that no arithmetic yields, so that a computed NaN is still caught as a fault.
    pub(crate) const EMPTY: Self = Self(0x7ff4_0000_656d_7074);

    #[inline]
    pub(crate) fn real(real: f64) -> Self {
        Self(real.to_bits())
    }

    #[inline]
    pub(crate) fn whole(whole: usize) -> Self {
        Self::real(whole as f64)
    }

    #[inline]
    pub(crate) fn get(self) -> Option<f64> {
        (self != Self::EMPTY).then(|| f64::from_bits(self.0))
    }

    /// The whole number or the index of a word.
    #[inline]
    pub(crate) fn index(self) -> usize {
        f64::from_bits(self.0) as usize
    }

    pub(crate) fn to_bytes(self) -> [u8; 8] {
        self.0.to_le_bytes()
    }

    pub(crate) fn from_bytes(bytes: [u8; 8]) -> Self {
        Self(u64::from_le_bytes(bytes))
    }
}

/// The order of the numbers, which for row keys is that of the rows.
impl Ord for Cell {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        f64::from_bits(self.0).total_cmp(&f64::from_bits(other.0))
    }
}

impl PartialOrd for Cell {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl From<Option<f64>> for Cell {
    fn from(real: Option<f64>) -> Self {
        real.map_or(Self::EMPTY, Self::real)
    }
}
