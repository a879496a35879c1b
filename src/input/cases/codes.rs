//! What a parameter whose text sets others, as `rules = "6D H17 DAS"` does, says of them.

use crate::declare::{Declaration, Domain, Origin, Parameter, SetOthers, Setting};
use crate::error::Fault;
use crate::value::Value;
use crate::value::spelling::Silence;

#[derive(Clone, Copy)]
pub(crate) struct RuleCodes {
    pub(crate) declaration: &'static Declaration,
    /// The parameter that holds the codes.
    pub(crate) field: usize,
    set_others: SetOthers,
}

/// A [`Setting`] that its parameter has read.
#[derive(Clone)]
pub(crate) struct Coded {
    pub(crate) field: usize,
    pub(crate) value: Value,
    pub(crate) code: Option<String>,
}

impl RuleCodes {
    /// A model has one such parameter at most.
    pub(crate) fn of(declaration: &'static Declaration) -> Option<Self> {
        let mut parameters = declaration.parameters.iter().enumerate();
        parameters.find_map(|(field, own)| Some(Self { declaration, field, set_others: own.sets_others? }))
    }

    pub(crate) fn read(self, codes: &Value) -> Result<Vec<Coded>, Fault> {
        let Value::Text(text) = codes else { return Ok(Vec::new()) };
        let read = |Setting { parameter, value, code }| {
            let field = self.declaration.parameter(parameter).expect("a code sets a parameter of its own model");
            Ok(Coded { field, value: self.declaration.parameters[field].read(&value, Origin::Typed)?, code })
        };
        (self.set_others)(text)?.into_iter().map(read).collect()
    }

    /// Why codes may not leave out this parameter, if they may not.
    pub(crate) fn fault_of_silence(self, parameter: &Parameter) -> Option<Fault> {
        let (Silence::UnclearInCodes(fix) | Silence::Unclear(fix)) = parameter.shorthand.silence else { return None };
        let codes = self.declaration.parameters[self.field].name;
        Some(Fault::new(format!("`{codes}` has no code for `{}`, and nothing else gives it", parameter.name), fix))
    }
}

/// A parameter's value where its rule is not offered, if it is such a rule.
///
/// Beside the flags, those are the parameters for which `no` is the default. So `surrender` is one, but `double_on`
/// is not: an empty cell there means no limit on doubling, if anything.
pub(crate) fn not_offered(parameter: &Parameter) -> Option<Value> {
    let no = parameter.read("no", Origin::Typed).ok()?;
    (matches!(parameter.domain, Domain::Flag) || parameter.default(&|_| false).as_ref() == Some(&no)).then_some(no)
}
