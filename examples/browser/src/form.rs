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
        let text = self.text(field).trim().replace('−', "-").replace('∞', "inf");
        match text.parse::<f64>() {
            _ if text.is_empty() => Ok(None),
            Ok(score) if !score.is_nan() => Ok(Some(score)),
            _ => Err(Fault::new(field, "expected a number, inf or -inf")),
        }
    }

    /// The choice that the field names.
    pub fn choice<T: Copy>(&self, field: &'static str, choices: &[(&str, T)]) -> Result<T, Fault> {
        let found = choices.iter().find(|(name, _)| *name == self.text(field));
        found
            .map(|&(_, choice)| choice)
            .ok_or_else(|| Fault::new(field, "choose one from the list"))
    }
}
