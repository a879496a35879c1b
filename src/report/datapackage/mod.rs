//! The report as a Data Package, which passes the standard's profiles 1.0 and 2.0.

mod descriptor;
mod identity;
mod key;

pub(super) use descriptor::describe;
pub(super) use key::KeyCheck;
