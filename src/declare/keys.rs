//! A row's cells as Rust types, and a model's row keys as a struct of them.

use super::domain::{Domain, Numbers};
use super::parameter::Parameter;
use super::words::Words;
use crate::chunk::Cell;

/// The type of a field in [`keys!`] or [`results!`](super::results!). A key's cells must rise in the order of the rows.
pub(crate) trait CellValue: Copy {
    const DOMAIN: Domain;

    fn to_cell(self) -> Cell;

    fn from_cell(cell: Cell) -> Self;
}

impl<T: Words> CellValue for T {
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

macro_rules! number_cells {
    ($($type:ty: $numbers:ident),+) => {$(
        impl CellValue for $type {
            const DOMAIN: Domain = Domain::unbounded(Numbers::$numbers);

            #[inline]
            fn to_cell(self) -> Cell {
                // Adding zero turns −0 into 0, so that one key has one cell.
                Cell::real(self as f64 + 0.0)
            }

            #[inline]
            fn from_cell(cell: Cell) -> Self {
                cell.get().expect("a valid point's rows have their keys") as Self
            }
        }
    )+};
}
number_cells!(i64: Whole, u64: Whole, usize: Whole, f64: Any);

/// A result that may leave its cell empty.
impl<T: CellValue> CellValue for Option<T> {
    const DOMAIN: Domain = T::DOMAIN;

    #[inline]
    fn to_cell(self) -> Cell {
        self.map_or(Cell::EMPTY, T::to_cell)
    }

    fn from_cell(cell: Cell) -> Self {
        cell.get().map(|_| T::from_cell(cell))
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
                let key = $crate::declare::Parameter::new("", "", "", <$type as $crate::declare::CellValue>::DOMAIN);
                key.named(stringify!($field), $title, concat!($($about),+)) $(.$method($($argument),*))*.checked()
            }),+];

            #[inline]
            fn with_cells(self, take: &mut dyn FnMut(&[$crate::chunk::Cell])) {
                take(&[$($crate::declare::CellValue::to_cell(self.$field)),+]);
            }

            #[inline]
            fn from_cells(cells: &[$crate::chunk::Cell]) -> Self {
                let &[$($field,)+ ..] = cells else { unreachable!("a row starts with its keys") };
                Self { $($field: $crate::declare::CellValue::from_cell($field)),+ }
            }
        }
    };
}
pub(crate) use keys;
