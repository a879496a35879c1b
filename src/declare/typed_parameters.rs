//! A model's parameters as a struct. A field's type decides which kind of text is accepted for it.

use std::sync::Arc;

use super::domain::{Domain, Numbers};
use super::parameter::{Parameter, Preset};
use super::words::Words;
use crate::chunk::{FileContents, Point};
use crate::value::{Number, Value, Weights};

/// What a point's values are read into: a struct of [`parameters!`], or one of its fields.
pub(crate) trait Parameters {
    /// One for each of the point's values that it takes. That of a single field has no name yet.
    const DECLARED: &'static [Parameter];

    /// Reads the values from the point's field `next` on, and moves past them.
    fn read(point: Point, next: &mut usize) -> Self;
}

impl<T: ParameterValue> Parameters for T {
    const DECLARED: &'static [Parameter] = &[Parameter::new("", "", "", T::DOMAIN).preset(T::PRESET)];

    #[inline(always)]
    fn read(point: Point, next: &mut usize) -> Self {
        *next += 1;
        <T as ParameterValue>::read(point.value(*next - 1), point.files())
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
    (@title group) => { "" };
    (@title $title:literal) => { $title };
    ($(#[$meta:meta])* $vis:vis struct $name:ident {$(
        $(#[doc = $about:literal])*
        $field:ident: $type:ty = $title:tt $(.$method:ident($($argument:expr),* $(,)?))*
    ),+ $(,)?}) => {
        $(#[$meta])*
        $vis struct $name {
            $($(#[doc = $about])* $vis $field: $type),+
        }

        impl $crate::declare::Parameters for $name {
            const DECLARED: &'static [$crate::declare::Parameter] = &{
                let (mut all, mut next) = ([bool::DECLARED[0]; 0 $(+ <$type>::DECLARED.len())+], 0);
                $(
                    let (title, mut of_field) = ($crate::declare::parameters!(@title $title), <$type>::DECLARED);
                    while let [parameter, later @ ..] = of_field {
                        let parameter = parameter.named(stringify!($field), title, concat!($($about),*));
                        all[next] = parameter $(.$method($($argument),*))*.checked();
                        (of_field, next) = (later, next + 1);
                    }
                )+
                all
            };

            #[inline(always)]
            fn read(point: $crate::chunk::Point, next: &mut usize) -> Self {
                Self { $($field: $crate::declare::Parameters::read(point, next)),+ }
            }
        }
    };
}
pub(crate) use parameters;

/// The type of a field in [`parameters!`].
pub(crate) trait ParameterValue {
    const DOMAIN: Domain;
    const PRESET: Preset = Preset::Required;

    /// Converts a value that the domain has accepted.
    fn read(value: &Value, files: &FileContents) -> Self;
}

/// Implements [`ParameterValue`] for some types, by a domain and a conversion that cannot fail for the domain's values.
macro_rules! parameter_value {
    ($($type:ty),+: $domain:expr, |$value:pat_param, $files:pat_param| $read:expr) => {$(
        impl $crate::declare::ParameterValue for $type {
            const DOMAIN: $crate::declare::Domain = $domain;

            #[inline]
            fn read($value: &$crate::value::Value, $files: &$crate::chunk::FileContents) -> Self {
                $read
            }
        }
    )+};
}
pub(crate) use parameter_value;

/// Why a conversion cannot fail.
pub(crate) const IN_DOMAIN: &str = "the domain has accepted the value";

/// A whole number, or `None` for the word that its [`Numbers`] have beside them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct WholeOrWord(pub(crate) Option<u16>);

parameter_value!(bool: Domain::Flag, |value, _| matches!(value, Value::Flag(true)));
parameter_value!(Number: Domain::unbounded(Numbers::Any), |value, _| value.as_number().expect(IN_DOMAIN).clone());
parameter_value!(i64: Domain::unbounded(Numbers::Whole), |value, _| value.as_whole().expect(IN_DOMAIN));
parameter_value!(u32, u64, usize: Domain::unbounded(Numbers::Whole), |value, _| {
    value.as_whole().and_then(|whole| Self::try_from(whole).ok()).expect(IN_DOMAIN)
});
parameter_value!(WholeOrWord: Domain::unbounded(Numbers::WholeOrNone), |value, _| {
    Self(value.as_whole().map(|whole| whole.try_into().expect(IN_DOMAIN)))
});
parameter_value!(Arc<Weights>: Domain::Weights, |value, _| {
    if let Value::Weights(weights) = value { Self::clone(weights) } else { unreachable!("{IN_DOMAIN}") }
});

impl<T: Words> ParameterValue for T {
    const DOMAIN: Domain = Domain::Words(T::WORDS);

    #[inline]
    fn read(value: &Value, _: &FileContents) -> Self {
        T::from_value(value).expect(IN_DOMAIN)
    }
}

impl<T: ParameterValue> ParameterValue for Option<T> {
    const DOMAIN: Domain = T::DOMAIN;
    const PRESET: Preset = Preset::Unset;

    #[inline]
    fn read(value: &Value, files: &FileContents) -> Self {
        (!matches!(value, Value::Empty)).then(|| T::read(value, files))
    }
}
