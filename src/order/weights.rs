//! Named weights, and the text that they are kept in.

use std::fmt;
use std::str::FromStr;

use super::MoveOrderer;
use crate::error::Error;
use crate::game::Position;

/// Raise this when an older release would misread the text, and keep reading the older forms.
const VERSION: u32 = 1;
const HEADING: &str = "plyward weights";
/// Beside a larger weight, the others would be lost in rounding.
const LARGEST: f32 = 1e6;

type Visit<'a> = &'a mut dyn FnMut(&str, &mut f32);

/// An orderer's weights by name, as a [`Tuner`](crate::lab::Tuner) finds them.
///
/// `Display` writes them as text, and `parse` reads that back, from a file or from `include_str!`:
///
/// ```
/// use plyward::games::kalah::Kalah;
/// use plyward::order::{Auto, Weights};
///
/// let weights: Weights = "plyward weights 1\nextra-turn 4.5  # A comment.".parse()?;
/// let orderer = weights.apply(Auto::<Kalah>::indexed())?;
/// assert_eq!(weights.to_string(), "plyward weights 1\nextra-turn 4.5\n");
/// # Ok::<(), plyward::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Weights(pub(crate) Vec<(String, f32)>);

impl Weights {
    /// The weight with this name.
    pub fn get(&self, name: &str) -> Option<f32> {
        self.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, weight)| weight)
    }

    /// Every name with its weight.
    pub fn iter(&self) -> impl Iterator<Item = (&str, f32)> {
        self.0.iter().map(|(name, weight)| (name.as_str(), *weight))
    }

    /// Gives `orderer` these weights. Any other weights that the orderer has stay as they are.
    ///
    /// # Errors
    /// If `orderer` has no weight with one of these names, which means that the weights are for another orderer.
    pub fn apply<P: Position, O: MoveOrderer<P>>(&self, mut orderer: O) -> Result<O, Error> {
        self.give(&mut |visit| orderer.for_each_weight(visit)).map(|()| orderer)
    }

    fn give(&self, for_each_weight: &mut dyn FnMut(Visit<'_>)) -> Result<(), Error> {
        let mut known = Self::default();
        for_each_weight(&mut |name, weight| {
            *weight = self.get(name).unwrap_or(*weight);
            known.0.push((name.into(), *weight));
        });
        let Some((name, _)) = self.iter().find(|(name, _)| known.get(name).is_none()) else {
            return Ok(());
        };
        let names: Vec<&str> = known.iter().map(|(name, _)| name).collect();
        let has = if names.is_empty() { "none".into() } else { names.join(", ") };
        Err(Error::setting(format!("the orderer has no weight named {name:?}; it has {has}")))
    }

    /// Adds a weight, or says why it could not be written and read back.
    pub(crate) fn add(&mut self, name: &str, weight: f32) -> Result<(), String> {
        if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c)) {
            Err(format!("{name:?} cannot name a weight: use letters, digits, '-', '_' and '.'"))
        } else if self.get(name).is_some() {
            Err(format!("the weight {name} is given twice"))
        } else if weight.abs() <= LARGEST {
            self.0.push((name.into(), weight));
            Ok(())
        } else {
            Err(format!("the weight {name} must lie within ±{LARGEST}, unlike {weight}"))
        }
    }

    fn read_weight(&mut self, line: &str) -> Result<(), String> {
        let expected =
            || format!("expected a name and a number, such as `killer 0.5`, not {line:?}");
        let (name, number) = line.split_once(is_separator).ok_or_else(expected)?;
        let number = read_decimal(number.trim_start_matches(is_separator));
        self.add(name, number.ok_or_else(expected)?)
    }
}

/// Reads a weight. A decimal comma cannot be anything else here, as weights have no thousands.
pub(crate) fn read_decimal(word: &str) -> Option<f32> {
    word.replace(',', ".").replace(['−', '–'], "-").parse().ok()
}

/// Checks that the `words` of a first line are `heading` and a format up to `version`. The phrases begin the errors.
pub(crate) fn check_heading(
    words: &[&str],
    heading: &str,
    version: u32,
    [text_starts, text_is]: [&str; 2],
) -> Result<(), String> {
    match words.split_last().filter(|(_, title)| title.join(" ").eq_ignore_ascii_case(heading)) {
        Some((found, _)) if found.parse().is_ok_and(|it| (1..=version).contains(&it)) => Ok(()),
        Some((found, _)) => {
            let earlier = if version > 1 { " and earlier ones" } else { "" };
            Err(format!(
                "{text_is} in format {found}, and this release reads format {version}{earlier}"
            ))
        }
        None => Err(format!("{text_starts} with the line `{heading} {version}`")),
    }
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, '=' | ':' | ';' | ',' | '"')
}

impl FromStr for Weights {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.replace("\r\n", "\n").replace(['\u{FEFF}', '\u{200B}', '\u{1A}', '\0'], "");
        let content = |line: &'_ str| {
            line.split('#').next().unwrap_or("").trim_matches(is_separator).to_string()
        };
        let lines = (1..).zip(text.split(['\n', '\r']).map(content));
        let mut lines = lines.filter(|(_, line)| !line.is_empty());
        let at = |number: u32, reason: String| Error::setting(format!("line {number}: {reason}"));

        let (number, heading) = lines.next().unwrap_or((1, String::new()));
        let words: Vec<&str> =
            heading.split(is_separator).filter(|word| !word.is_empty()).collect();
        check_heading(&words, HEADING, VERSION, ["weights start", "these weights are"])
            .map_err(|reason| at(number, reason))?;
        let mut weights = Self::default();
        lines.try_for_each(|(number, line)| {
            weights.read_weight(&line).map_err(|why| at(number, why))
        })?;
        Ok(weights)
    }
}

impl fmt::Display for Weights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{HEADING} {VERSION}")?;
        self.iter().try_for_each(|(name, weight)| writeln!(f, "{name} {weight}"))
    }
}
