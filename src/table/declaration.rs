//! What a model says of itself, once. Validation, help, headers, labels and schemas all read it.

mod hooks;
mod key;
mod model;
mod output;
mod parameter;
mod reading;
mod wording;

pub(crate) use hooks::{FileContents, SetOthers, Setting};
pub(crate) use model::Declaration;
pub(crate) use output::{Output, Unit};
pub(crate) use parameter::{FixedValues, Parameter, Preset};
pub(crate) use wording::Word;
