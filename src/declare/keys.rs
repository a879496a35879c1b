//! A model's row keys as a struct.

use super::domain::Domain;
use super::parameter::Parameter;
use super::words::Words;
use crate::chunk::Cell;

/// The type of a field in [`keys!`]. Its cells must rise in the order of the rows.
pub(crate) trait KeyValue: Copy {
    /// Bounds are left empty here, so that every declaration has to set them with `within`.
    const DOMAIN: Domain;

    fn to_cell(self) -> Cell;

    fn from_cell(cell: Cell) -> Self;
}

impl<T: Words> KeyValue for T {
    const DOMAIN: Domain = Domain::Words(T::WORDS);

    #[inline]
    fn to_cell(self) -> Cell {
        Cell::whole(self.index())
    }

    #[inline]
    fn from_cell(cell: Cell) -> Self {
        T::from_index(cell.index())
    }
}

macro_rules! whole_keys {
    ($($whole:ty),+) => {$(
        impl KeyValue for $whole {
            const DOMAIN: Domain = Domain::Whole { least: 1, most: 0 };

            #[inline]
            fn to_cell(self) -> Cell {
                Cell::real(self as f64)
            }

            #[inline]
            fn from_cell(cell: Cell) -> Self {
                f64::from_cell(cell) as Self
            }
        }
    )+};
}
whole_keys!(i64, u64, usize);

impl KeyValue for f64 {
    const DOMAIN: Domain = Domain::Number { least: 1, most: 0 };

    #[inline]
    fn to_cell(self) -> Cell {
        // Adding zero turns −0 into 0, so that one key has one cell.
        Cell::real(self + 0.0)
    }

    #[inline]
    fn from_cell(cell: Cell) -> Self {
        cell.get().expect("a valid point's rows have their keys")
    }
}

/// What tells the rows of one point apart: a struct of [`keys!`], or `()` where a point has one row.
pub(crate) trait Keys: Copy {
    const DECLARED: &'static [Parameter];

    /// Hands over its cells, in declared order.
    fn with_cells(self, take: &mut dyn FnMut(&[Cell]));

    fn from_cells(cells: &[Cell]) -> Self;
}

impl Keys for () {
    const DECLARED: &'static [Parameter] = &[];

    #[inline]
    fn with_cells(self, take: &mut dyn FnMut(&[Cell])) {
        take(&[]);
    }

    #[inline]
    fn from_cells(_: &[Cell]) {}
}

/// Defines a struct of row keys, slowest first. Its fields are written as in
/// [`parameters!`](super::parameters!).
macro_rules! keys {
    ($(#[$meta:meta])* $vis:vis struct $name:ident {$(
        $(#[doc = $about:literal])+
        $field:ident: $type:ty = $title:literal $(.$method:ident($($argument:expr),* $(,)?))*
    ),+ $(,)?}) => {
        $(#[$meta])*
        #[derive(Clone, Copy)]
        $vis struct $name {
            $($(#[doc = $about])+ $vis $field: $type),+
        }

        impl $crate::declare::Keys for $name {
            const DECLARED: &'static [$crate::declare::Parameter] = &[$({
                use $crate::declare::{KeyValue, checked};
                let (about, domain) = (concat!($($about),+).trim_ascii(), <$type as KeyValue>::DOMAIN);
                let key = $crate::declare::Parameter::new(stringify!($field), $title, about, domain);
                checked(key $(.$method($($argument),*))*, false)
            }),+];

            #[inline]
            fn with_cells(self, take: &mut dyn FnMut(&[$crate::chunk::Cell])) {
                take(&[$($crate::declare::KeyValue::to_cell(self.$field)),+]);
            }

            #[inline]
            fn from_cells(cells: &[$crate::chunk::Cell]) -> Self {
                let &[$($field,)+ ..] = cells else { unreachable!("a row starts with its keys") };
                Self { $($field: $crate::declare::KeyValue::from_cell($field)),+ }
            }
        }
    };
}
pub(crate) use keys;
