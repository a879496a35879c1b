//! Finds the labels that hold a rule code, such as `6:5`, which their case does not follow.

use super::column::{CaseColumn, GridParameter, Holds};
use super::remarks::{Remark, Remarks};
use crate::declare::{Declaration, Origin, Setting};
use crate::error::quoted;
use crate::models::rule_codes;
use crate::value::Value;

/// All that sets the parameters of one case.
pub(super) struct CaseRules<'a> {
    pub(super) declaration: &'static Declaration,
    pub(super) grid: &'a [GridParameter],
    pub(super) columns: &'a [CaseColumn<'a>],
    /// By column.
    pub(super) values: &'a [Value],
    /// From `rules`.
    pub(super) settings: &'a [Setting],
}

impl CaseRules<'_> {
    pub(super) fn check_labels(&self, line: usize, remarks: &mut Remarks) {
        // The codes are those of card games.
        if self.declaration.parameter("decks").is_none() {
            return;
        }
        for (index, (column, value)) in self.columns.iter().zip(self.values).enumerate() {
            let (Holds::Label, Value::Text(label)) = (column.holds, value) else { continue };
            let stated = rule_codes::mentioned_in(label, column.name);
            if let Some((setting, value)) = stated.iter().find_map(|own| Some((own, self.value_against(own)?))) {
                let code = quoted(setting.code.as_deref().unwrap_or_default());
                let example = || format!("{code}, but the row has {} = {value}", setting.parameter);
                remarks.add(Remark::UnfollowedCode(index), line, example);
            }
        }
    }

    /// The case's own value, if that is not the one stated.
    fn value_against(&self, stated: &Setting) -> Option<Value> {
        let field = self.declaration.parameter(stated.parameter)?;
        let stated = self.declaration.parameters[field].read(&stated.value, Origin::Typed).ok()?;
        self.value_of(field).filter(|value| *value != stated)
    }

    /// `None` if the grid gives it several values.
    fn value_of(&self, field: usize) -> Option<Value> {
        let parameter = &self.declaration.parameters[field];
        if let Some(column) = self.columns.iter().position(|column| column.field == field) {
            return Some(self.values[column].clone());
        }
        if let Some(in_grid) = self.grid.iter().find(|own| own.field == field) {
            return in_grid.only.clone();
        }
        match self.settings.iter().find(|setting| setting.parameter == parameter.name) {
            Some(setting) => parameter.read(&setting.value, Origin::Typed).ok(),
            None => parameter.default(&|_| false),
        }
    }
}
