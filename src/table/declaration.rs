//! What a model says of itself, once. Validation, help, headers, labels and schemas all read it.

mod hooks;
mod key;
mod model;
mod output;
mod parameter;
mod reading;
mod wording;

pub use hooks::{FileContents, SetOthers, Setting};
pub use model::Declaration;
pub use output::{Output, Unit};
pub use parameter::{FixedValues, Parameter, Preset};
pub use wording::Word;
