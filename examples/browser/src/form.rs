//! Reads the fields of a form, and says which one is at fault.

use std::fmt::Display;
use std::ops::RangeInclusive;

/// Fields by name, each with the text that was typed.
pub struct Form(pub serde_json::Value);

/// What is wrong, and the field beside which to say so.
pub struct Fault {
    pub field: &'static str,
    pub message: String,
}

impl Fault {
    pub fn new(field: &'static str, message: impl Display) -> Self {
        Self { field, message: message.to_string() }
    }
}

/// For `map_err`: puts an error of the library down to a field.
pub fn blame<E: Display>(field: &'static str) -> impl Fn(E) -> Fault {
    move |error| Fault::new(field, error)
}

impl Form {
    pub fn text(&self, field: &str) -> &str {
        self.0[field].as_str().unwrap_or_default()
    }

    pub fn is_given(&self, field: &str) -> bool {
        !self.text(field).trim().is_empty()
    }

    pub fn is_on(&self, field: &str) -> bool {
        self.text(field) == "1"
    }

    pub fn whole(&self, field: &'static str, range: RangeInclusive<u64>) -> Result<u64, Fault> {
        let number = self.text(field).trim().parse().ok().filter(|number| range.contains(number));
        let (least, most) = range.into_inner();
        number.ok_or_else(|| {
            Fault::new(field, format!("expected a whole number from {least} to {most}"))
        })
    }

    /// `None` if the field is empty.
    pub fn score(&self, field: &'static str) -> Result<Option<f64>, Fault> {
        let fault = || Fault::new(field, "expected a number, inf or -inf");
        self.is_given(field).then(|| score(self.text(field)).ok_or_else(fault)).transpose()
    }

    /// Two finite scores, as in `0..10`. `None` if the field is empty.
    pub fn range(&self, field: &'static str) -> Result<Option<[f64; 2]>, Fault> {
        let ends = self.text(field).split_once("..").filter(|(_, high)| !high.starts_with('.'));
        match ends.and_then(|(low, high)| score(low).zip(score(high))) {
            _ if !self.is_given(field) => Ok(None),
            Some((low, high)) if low <= high && (high - low).is_finite() => Ok(Some([low, high])),
            _ => Err(Fault::new(field, "expected two numbers, the lower first, as in 0..10")),
        }
    }

    /// Fails if any of these fields is given.
    pub fn refuse(&self, fields: &[&'static str], because: &str) -> Result<(), Fault> {
        let given = fields.iter().find(|field| self.is_given(field));
        given.map_or(Ok(()), |field| Err(Fault::new(field, because)))
    }

    /// The choice that the field names.
    pub fn choice<T: Copy>(&self, field: &'static str, choices: &[(&str, T)]) -> Result<T, Fault> {
        let found = choices.iter().find(|(name, _)| *name == self.text(field));
        found
            .map(|&(_, choice)| choice)
            .ok_or_else(|| Fault::new(field, "choose one from the list"))
    }
}

fn score(text: &str) -> Option<f64> {
    let number = text.trim().replace('−', "-").replace('∞', "inf").parse().ok();
    number.filter(|number: &f64| !number.is_nan())
}
