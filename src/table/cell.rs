use crate::value::Value;

/// A row key or a result: a number, a word's place in its list, or nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell(u64);

impl Cell {
    /// A NaN that no arithmetic yields, so that a computed NaN is still caught as a fault.
    pub const EMPTY: Self = Self(0x7ff4_0000_656d_7074);

    #[inline]
    pub fn real(real: f64) -> Self {
        Self(real.to_bits())
    }

    #[inline]
    pub fn whole(whole: usize) -> Self {
        Self::real(whole as f64)
    }

    #[inline]
    pub fn get(self) -> Option<f64> {
        (self != Self::EMPTY).then(|| f64::from_bits(self.0))
    }

    /// The whole number or the place of a word.
    #[inline]
    pub fn index(self) -> usize {
        f64::from_bits(self.0) as usize
    }

    /// A row key's value as its cell.
    pub fn of_key(value: &Value) -> Self {
        match value {
            Value::Word(place, _) => Self::whole(usize::from(*place)),
            other => other.as_whole().map_or(Self::EMPTY, |whole| Self::real(whole as f64)),
        }
    }

    pub fn to_bytes(self) -> [u8; 8] {
        self.0.to_le_bytes()
    }

    pub fn from_bytes(bytes: [u8; 8]) -> Self {
        Self(u64::from_le_bytes(bytes))
    }
}

impl From<Option<f64>> for Cell {
    fn from(real: Option<f64>) -> Self {
        real.map_or(Self::EMPTY, Self::real)
    }
}
