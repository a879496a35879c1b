//! A model's parameters as a struct. A field's type decides which kind of text is accepted for it.

use std::sync::Arc;

use super::domain::Domain;
use super::parameter::{Parameter, Preset};
use super::words::Words;
use crate::chunk::{FileContents, Point};
use crate::value::{Number, Value, Weights};

/// What a point's values are read into: a struct of [`parameters!`], or one of its fields.
pub(crate) trait Parameters {
    /// How many of the point's values it takes.
    const COUNT: usize;

    /// Reads the values from the point's field `first` on.
    fn read(point: Point, first: usize, files: &FileContents) -> Self;
}

impl<T: ParameterValue> Parameters for T {
    const COUNT: usize = 1;

    #[inline(always)]
    fn read(point: Point, first: usize, files: &FileContents) -> Self {
        <T as ParameterValue>::read(point.value(first), files)
    }
}

/// Defines a struct of parameters, and `DECLARED`, its list of [`Parameter`]s.
///
/// A field has its help text, its name, its type, its title, and then any of [`Parameter`]'s
/// builder methods. A field `= group` takes in all the parameters of another such struct, and its
/// methods apply to each.
///
/// ```text
/// parameters! {
///     struct Length {
///         coin: CoinParameters = group,
///         /// The longest game that has a row.
///         up_to: u64 = "Most flips".within(1, 1_000_000).or("100").setting_size(),
///     }
/// }
/// ```
macro_rules! parameters {
    ($(#[$meta:meta])* $vis:vis struct $name:ident {$(
        $(#[doc = $about:literal])*
        $field:ident: $type:ty = $title:tt $(.$method:ident($($argument:expr),* $(,)?))*
    ),+ $(,)?}) => {
        $(#[$meta])*
        $vis struct $name {
            $($(#[doc = $about])* $vis $field: $type),+
        }

        impl $crate::declare::Parameters for $name {
            const COUNT: usize = 0 $(+ <$type as $crate::declare::Parameters>::COUNT)+;

            #[inline(always)]
            fn read(point: $crate::chunk::Point, first: usize, files: &$crate::chunk::FileContents) -> Self {
                use $crate::declare::Parameters;
                let mut next = first;
                let mut take = |count: usize| {
                    next += count;
                    next - count
                };
                Self { $($field: Parameters::read(point, take(<$type as Parameters>::COUNT), files)),+ }
            }
        }

        impl $crate::declare::ParameterList for $name {
            const DECLARED: &'static [$crate::declare::Parameter] = &$crate::declare::joined::<
                _,
                { <$name as $crate::declare::Parameters>::COUNT },
            >(&[$(
                &$crate::declare::declaration_of_field!(
                    $field, $type, $title, concat!($($about),*), $(.$method($($argument),*))*
                )
            ),+]);
        }
    };
}
pub(crate) use parameters;

/// A struct of [`parameters!`].
pub(crate) trait ParameterList: Parameters {
    const DECLARED: &'static [Parameter];
}

/// The array of parameters that one field of [`parameters!`] stands for.
macro_rules! declaration_of_field {
    ($field:ident, $type:ty, group, $about:expr, $($methods:tt)*) => {{
        const DECLARED: &[$crate::declare::Parameter] = <$type as $crate::declare::ParameterList>::DECLARED;
        let (mut group, mut index) = ([DECLARED[0]; DECLARED.len()], 0);
        while index < group.len() {
            group[index] = DECLARED[index] $($methods)*;
            index += 1;
        }
        group
    }};
    ($field:ident, $type:ty, $title:literal, $about:expr, $($methods:tt)*) => {{
        use $crate::declare::{ParameterValue, checked};
        use $crate::declare::{Parameter, Preset};
        let preset = if <$type>::IS_OPTIONAL { Preset::Unset } else { Preset::Required };
        let parameter = Parameter::new(stringify!($field), $title, $about.trim_ascii(), <$type as ParameterValue>::DOMAIN)
            .preset(preset) $($methods)*;
        [checked(parameter, <$type>::IS_OPTIONAL)]
    }};
}
pub(crate) use declaration_of_field;

/// Stops the compiler at a declaration that is not whole, or that does not fit its field's type.
pub(crate) const fn checked(parameter: Parameter, is_optional: bool) -> Parameter {
    assert!(!parameter.about.is_empty(), "a parameter needs a doc comment, which is its help text");
    assert!(
        matches!(parameter.preset, Preset::Unset) == is_optional,
        "an `Option` is unset by default, and no other is"
    );
    if let Domain::Whole { least, most }
    | Domain::WholeOrInfinite { least, most }
    | Domain::WholeOrNone { least, most }
    | Domain::Number { least, most }
    | Domain::Payout { least, most } = parameter.domain
    {
        assert!(least <= most, "a number needs its bounds: add `.within(least, most)`");
    }
    parameter
}

/// The type of a field in [`parameters!`](super::parameters!).
pub(crate) trait ParameterValue {
    /// Bounds are left empty here, so that every declaration has to set them with `within`.
    const DOMAIN: Domain;
    /// Whether the parameter may be left without a value.
    const IS_OPTIONAL: bool = false;

    /// Converts a value that the domain has accepted.
    fn read(value: &Value, files: &FileContents) -> Self;
}

const IN_DOMAIN: &str = "the domain has accepted the value";

impl ParameterValue for bool {
    const DOMAIN: Domain = Domain::Flag;

    #[inline]
    fn read(value: &Value, _: &FileContents) -> Self {
        matches!(value, Value::Flag(true))
    }
}

macro_rules! whole_parameters {
    ($($whole:ty),+) => {$(
        impl ParameterValue for $whole {
            const DOMAIN: Domain = Domain::Whole { least: 1, most: 0 };

            #[inline]
            fn read(value: &Value, _: &FileContents) -> Self {
                value.as_whole().and_then(|whole| Self::try_from(whole).ok()).expect(IN_DOMAIN)
            }
        }
    )+};
}
whole_parameters!(i64, u32, u64, usize);

impl<T: Words> ParameterValue for T {
    const DOMAIN: Domain = Domain::Words(T::WORDS);

    #[inline]
    fn read(value: &Value, _: &FileContents) -> Self {
        T::from_value(value).expect(IN_DOMAIN)
    }
}

impl<T: ParameterValue> ParameterValue for Option<T> {
    const DOMAIN: Domain = T::DOMAIN;
    const IS_OPTIONAL: bool = true;

    #[inline]
    fn read(value: &Value, files: &FileContents) -> Self {
        (!matches!(value, Value::Empty)).then(|| T::read(value, files))
    }
}

/// A whole number, or `None` for `infinite`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct WholeOrInfinite(pub(crate) Option<u32>);

impl ParameterValue for WholeOrInfinite {
    const DOMAIN: Domain = Domain::WholeOrInfinite { least: 1, most: 0 };

    #[inline]
    fn read(value: &Value, files: &FileContents) -> Self {
        Self(value.as_number().map(|_| <u32 as ParameterValue>::read(value, files)))
    }
}

/// A whole number, or `None` for the word `none`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct WholeOrNone(pub(crate) Option<u32>);

impl ParameterValue for WholeOrNone {
    const DOMAIN: Domain = Domain::WholeOrNone { least: 1, most: 0 };

    #[inline]
    fn read(value: &Value, files: &FileContents) -> Self {
        Self(value.as_number().map(|_| <u32 as ParameterValue>::read(value, files)))
    }
}

/// An exact number from 0 to 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Probability(pub(crate) Number);

impl ParameterValue for Probability {
    const DOMAIN: Domain = Domain::Chance;

    #[inline]
    fn read(value: &Value, _: &FileContents) -> Self {
        Self(value.as_number().expect(IN_DOMAIN).clone())
    }
}

/// What a win pays for each unit bet. It may be typed as odds, and readers see it so.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Payout(pub(crate) Number);

impl ParameterValue for Payout {
    const DOMAIN: Domain = Domain::Payout { least: 1, most: 0 };

    #[inline]
    fn read(value: &Value, _: &FileContents) -> Self {
        Self(value.as_number().expect(IN_DOMAIN).clone())
    }
}

impl ParameterValue for Arc<Weights> {
    const DOMAIN: Domain = Domain::Weights;

    fn read(value: &Value, _: &FileContents) -> Self {
        let Value::Weights(weights) = value else { unreachable!("{IN_DOMAIN}") };
        Self::clone(weights)
    }
}

pub(crate) const fn total_len<T>(lists: &[&[T]]) -> usize {
    match lists {
        [] => 0,
        [first, rest @ ..] => first.len() + total_len(rest),
    }
}

/// One list after another, where `LEN` is their [`total_len`] and the first is not empty.
pub(crate) const fn joined<T: Copy, const LEN: usize>(mut lists: &[&[T]]) -> [T; LEN] {
    assert!(total_len(lists) == LEN);
    let mut all = [lists[0][0]; LEN];
    let mut unfilled = all.as_mut_slice();
    while let [list, rest @ ..] = lists {
        let (front, back) = unfilled.split_at_mut(list.len());
        front.copy_from_slice(list);
        (unfilled, lists) = (back, rest);
    }
    all
}
