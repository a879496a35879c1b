//! A model's parameters as a struct.

use super::values::ParameterValue;
use crate::table::{Domain, FileContents, Parameter, Point, Preset};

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
/// methods apply to each. Seeds depend on the order of the released parameters, so that must stay.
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

        impl $crate::models::declare::Parameters for $name {
            const COUNT: usize = 0 $(+ <$type as $crate::models::declare::Parameters>::COUNT)+;

            #[inline(always)]
            fn read(point: $crate::table::Point, first: usize, files: &$crate::table::FileContents) -> Self {
                use $crate::models::declare::Parameters;
                let mut next = first;
                let mut take = |count: usize| {
                    next += count;
                    next - count
                };
                Self { $($field: Parameters::read(point, take(<$type as Parameters>::COUNT), files)),+ }
            }
        }

        impl $crate::models::declare::ParameterList for $name {
            const DECLARED: &'static [$crate::table::Parameter] = &$crate::models::declare::joined::<
                _,
                { <$name as $crate::models::declare::Parameters>::COUNT },
            >(&[$(
                &$crate::models::declare::declaration_of_field!(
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
        const DECLARED: &[$crate::table::Parameter] = <$type as $crate::models::declare::ParameterList>::DECLARED;
        let (mut group, mut index) = ([DECLARED[0]; DECLARED.len()], 0);
        while index < group.len() {
            group[index] = DECLARED[index] $($methods)*;
            index += 1;
        }
        group
    }};
    ($field:ident, $type:ty, $title:literal, $about:expr, $($methods:tt)*) => {{
        use $crate::models::declare::{ParameterValue, checked};
        use $crate::table::{Parameter, Preset};
        let preset = if <$type>::IS_OPTIONAL { Preset::Unset } else { Preset::Required };
        let parameter = Parameter::new(stringify!($field), $title, $about.trim_ascii(), <$type as ParameterValue>::DOMAIN)
            .with_words(<$type as ParameterValue>::WORDS)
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
    assert!(
        !(parameter.is_added && matches!(parameter.preset, Preset::Required)),
        "an added parameter needs a default"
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
