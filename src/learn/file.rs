//! The text in which a learned evaluator is kept. `docs/reference/files.md` defines each line.

use std::collections::HashSet;
use std::fmt::{self, Display};
use std::str::FromStr;
use std::sync::Arc;

use super::board::Layout;
use super::digits::{checksum, decode, encode};
use super::learned::{Knowledge, Learned};
use super::model::{Body, Weights};
use super::network::LANES;
use super::patterns::Table;
use super::shapes::single_cells;
use super::target::Target;
use crate::error::Error;
use crate::order::weights::{check_heading, read_decimal};
use crate::select::{Margin, Margins};

/// Raise this when an older release would misread the text, and keep reading the older forms.
const VERSION: u32 = 2;
const HEADING: &str = "plyward learned";
const LETTERS_IN_A_LINE: usize = 120;
const MOST_UNITS: usize = 256;

fn joined<T: Display>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

impl Display for Learned {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let known = &*self.knowledge;
        let Knowledge { name, layout, body, head, weights, .. } = known;
        // A text that format 1 can hold stays as it was, since result files know it by its hash.
        let has_tuples = matches!(&**body, Body::Network(it) if it.tables != single_cells(layout));
        writeln!(f, "{HEADING} {}", if has_tuples || self.policy.is_some() { VERSION } else { 1 })?;
        if !name.is_empty() {
            writeln!(f, "game {name}")?;
        }
        writeln!(f, "signature {:016x}", known.signature)?;
        if let Some(behaviour) = known.behaviour {
            writeln!(f, "behaviour {behaviour:016x}")?;
        }
        writeln!(f, "games {}", known.games)?;
        match layout.width {
            Some(width) => writeln!(f, "grid {width} {} {}", layout.cells / width, layout.kinds)?,
            None => writeln!(f, "cells {} {}", layout.cells, layout.kinds)?,
        }
        writeln!(f, "phases {}", layout.phases)?;
        for symmetry in &layout.symmetries[1..] {
            writeln!(f, "symmetry {}", joined(symmetry, " "))?;
        }
        match known.target {
            Target::Result => writeln!(f, "target result")?,
            Target::ResultForPoints => writeln!(f, "target result-for-points")?,
            Target::Margin { unit, largest } => writeln!(f, "target margin {unit} {largest}")?,
        }
        if known.has_dice {
            writeln!(f, "dice")?;
        }
        let by_phase =
            |place: usize| joined(head.iter().skip(place).step_by(1 + layout.features.len()), " ");
        writeln!(
            f,
            "# The score for having the move, and for each unit of a feature, by phase. You may edit these."
        )?;
        writeln!(f, "tempo {}", by_phase(0))?;
        for (place, name) in layout.features.iter().enumerate() {
            writeln!(f, "feature {name} {}", by_phase(1 + place))?;
        }
        for margin in self.margins.iter().flat_map(Margins::iter) {
            let Margin { phase, depth, shallow, slope, offset, deviation } = margin;
            writeln!(f, "margin {phase} {depth} {shallow} {slope} {offset} {deviation}")?;
        }
        if let Some(policy) = &self.policy {
            writeln!(f, "policy {policy}")?;
        }
        let (tables, text) = match &**body {
            Body::Tuples(tuples) => {
                let places = (0..).zip(tuples.representatives());
                let kept = Vec::from_iter(places.filter(|(place, first)| place == first));
                let of_phase = |weights: &'_ [i16]| {
                    Vec::from_iter(kept.iter().map(|it| weights[it.1 as usize]))
                };
                (
                    &tuples.tables[..],
                    encode(&Vec::from_iter(weights.chunks(tuples.size).flat_map(of_phase))),
                )
            }
            Body::Network(network) => {
                writeln!(f, "network {}", network.units)?;
                (if has_tuples { &network.tables[..] } else { &[] }, encode(weights))
            }
            Body::None => return writeln!(f, "end"),
        };
        for table in tables {
            writeln!(f, "table {}", joined(table.iter().map(|it| joined(it, ",")), " "))?;
        }
        writeln!(f, "weights {:016x}", checksum(text.bytes()))?;
        for first in (0..text.len()).step_by(LETTERS_IN_A_LINE) {
            writeln!(f, "+{}", &text[first..text.len().min(first + LETTERS_IN_A_LINE)])?;
        }
        writeln!(f, "end")
    }
}

impl FromStr for Learned {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n");
        let content = |line: &'_ str| -> usize { line.find('#').unwrap_or(line.len()) };
        let lines = (1..).zip(text.split(['\n', '\r']).map(|line| line[..content(line)].trim()));
        let mut lines = lines.filter(|(_, line)| !line.is_empty());
        let at = |number: usize, reason: String| Error::Setting(format!("line {number}: {reason}"));

        let (number, heading) = lines.next().unwrap_or((1, ""));
        let heading = heading.to_lowercase();
        let words: Vec<&str> = heading.split_whitespace().collect();
        let phrases = ["a learned evaluator starts", "this evaluator is"];
        check_heading(&words, HEADING, VERSION, phrases).map_err(|reason| at(number, reason))?;
        let Some(last) = lines.clone().position(|(_, line)| line.eq_ignore_ascii_case("end"))
        else {
            return Err(Error::setting("the text is cut short: its last line, `end`, is missing"));
        };
        if let Some((number, _)) =
            lines.clone().nth(last + 1).filter(|it| !it.1.starts_with(['\0', '\u{1A}']))
        {
            return Err(at(number, "nothing may follow the line `end`".into()));
        }
        let mut draft = Draft::default();
        for (number, line) in lines.take(last) {
            draft.read(line).map_err(|reason| at(number, reason))?;
        }
        draft.finish().map_err(Error::Setting)
    }
}

/// What has been read so far.
#[derive(Default)]
struct Draft {
    /// The first words of the lines that may come only once.
    seen: HashSet<String>,
    name: String,
    signature: Option<u64>,
    behaviour: Option<u64>,
    games: u64,
    layout: Option<Layout>,
    target: Option<Target>,
    has_dice: bool,
    tempo: Vec<f32>,
    features: Vec<Vec<f32>>,
    margins: Vec<Margin>,
    policy: Option<String>,
    tables: Vec<Table>,
    units: Option<usize>,
    checksum: Option<u64>,
    letters: Vec<u8>,
}

fn whole<T: FromStr>(word: &str) -> Result<T, String> {
    word.parse().map_err(|_| format!("expected a whole number, not {word:?}"))
}

fn hexadecimal(word: &str) -> Result<u64, String> {
    u64::from_str_radix(word, 16)
        .map_err(|_| format!("expected a hexadecimal number, not {word:?}"))
}

fn fraction(word: &str) -> Result<f32, String> {
    let number = read_decimal(word);
    number.filter(|it| it.abs() < 1e20).ok_or_else(|| format!("expected a number, not {word:?}"))
}

fn positive(word: &str) -> Result<f32, String> {
    Some(fraction(word)?).filter(|&it| it > 0.0).ok_or_else(|| format!("{word} must be above 0"))
}

impl Draft {
    fn read(&mut self, line: &str) -> Result<(), String> {
        if let Some(letters) = line.strip_prefix('+') {
            self.letters.extend(letters.bytes());
            return Ok(());
        }
        let words: Vec<&str> = line.split_whitespace().collect();
        let key = words[0].to_lowercase();
        let may_repeat = ["symmetry", "feature", "margin", "table"].contains(&&*key);
        let kind = if key == "grid" { "cells" } else { &key };
        if !may_repeat && !self.seen.insert(kind.into()) {
            return Err(format!("`{key}` is given twice"));
        }
        match (&*key, &words[1..]) {
            ("game", name) => self.name = name.join(" "),
            ("signature", [number]) => self.signature = Some(hexadecimal(number)?),
            ("behaviour", [number]) => self.behaviour = Some(hexadecimal(number)?),
            ("games", [count]) => self.games = whole::<u64>(count)?.min(u64::MAX / 2),
            ("grid", [width, height, kinds]) => {
                self.layout = Some(Layout::grid(whole(width)?, whole(height)?, whole(kinds)?));
            }
            ("cells", [count, kinds]) => {
                self.layout = Some(Layout::cells(whole(count)?, whole(kinds)?))
            }
            ("phases", [count]) if self.tempo.is_empty() && self.features.is_empty() => {
                self.layout = Some(self.layout()?.clone().phases(whole(count)?));
            }
            ("symmetry", cells) => {
                let images: Vec<usize> =
                    cells.iter().map(|it| whole(it)).collect::<Result<_, _>>()?;
                let image = |cell: usize| images.get(cell).copied().unwrap_or(usize::MAX);
                self.layout = Some(self.layout()?.clone().symmetry(image));
            }
            ("target", ["result"]) => self.target = Some(Target::Result),
            ("target", ["result-for-points"]) => self.target = Some(Target::ResultForPoints),
            ("target", ["margin", unit, largest]) => {
                self.target =
                    Some(Target::Margin { unit: positive(unit)?, largest: positive(largest)? });
            }
            ("dice", []) => self.has_dice = true,
            ("tempo", scores) => self.tempo = self.by_phase(scores)?,
            ("feature", [name, scores @ ..]) => {
                self.features.push(self.by_phase(scores)?);
                self.layout = Some(self.layout()?.clone().features([*name]));
            }
            ("margin", [phase, depth, shallow, slope, offset, deviation]) => {
                let margin = Margin {
                    phase: whole(phase)?,
                    depth: whole(depth)?,
                    shallow: whole(shallow)?,
                    slope: positive(slope)?,
                    offset: fraction(offset)?,
                    deviation: fraction(deviation)?.abs(),
                };
                margin.validate()?;
                self.margins.push(margin);
            }
            ("policy", names @ [_, ..]) => self.policy = Some(names.concat()),
            ("table", tuples @ [_, ..]) => self.tables.push(self.table(tuples)?),
            ("network", [units]) => self.units = Some(whole(units)?),
            ("weights", [sum]) => self.checksum = Some(hexadecimal(sum)?),
            _ => {
                let start: String = line.chars().take(40).collect();
                return Err(format!(
                    "{start:?} is no line of a learned evaluator, or is out of place"
                ));
            }
        }
        self.layout.as_ref().and_then(|it| it.fault.clone()).map_or(Ok(()), Err)
    }

    fn layout(&self) -> Result<&Layout, String> {
        self.layout
            .as_ref()
            .ok_or_else(|| "the line `grid` or `cells` must come before this".into())
    }

    fn by_phase(&self, scores: &[&str]) -> Result<Vec<f32>, String> {
        let phases = self.layout()?.phases;
        if scores.len() != phases {
            return Err(format!(
                "expected one number for each phase, so {phases} and not {}",
                scores.len()
            ));
        }
        scores.iter().map(|score| fraction(score)).collect()
    }

    fn table(&self, tuples: &[&str]) -> Result<Table, String> {
        let layout = self.layout()?;
        let tuple = |text: &&str| text.split(',').map(whole).collect::<Result<Vec<usize>, _>>();
        let table: Table = tuples.iter().map(tuple).collect::<Result<_, _>>()?;
        if let Some(fault) = table.iter().find_map(|tuple| layout.fault_of_tuple(tuple)) {
            return Err(format!("the table {fault}"));
        } else if table.iter().any(|tuple| tuple.len() != table[0].len()) {
            return Err("a table's tuples must be equally long".into());
        }
        Ok(table)
    }

    fn finish(self) -> Result<Learned, String> {
        let missing = |key: &str| format!("the line `{key}` is missing");
        let layout = self.layout.ok_or_else(|| missing("cells"))?;
        let signature = self.signature.ok_or_else(|| missing("signature"))?;
        let target = self.target.ok_or_else(|| missing("target"))?;
        if self.tempo.is_empty() {
            return Err(missing("tempo"));
        }
        let columns = [vec![self.tempo], self.features].concat();
        let head =
            (0..layout.phases).flat_map(|phase| columns.iter().map(move |it| it[phase])).collect();

        let body = match self.units {
            None if self.tables.is_empty() => Ok(Body::None),
            None => Body::tuples(&layout, self.tables),
            Some(units @ 1..=MOST_UNITS) if units % LANES == 0 && layout.cells > 0 => {
                let tables =
                    if self.tables.is_empty() { single_cells(&layout) } else { self.tables };
                Body::network(&layout, tables, units)
            }
            Some(_) => Err(format!(
                "a network needs cells, and a multiple of {LANES} units up to {MOST_UNITS}"
            )),
        }?;
        let weights = read_weights(&body, &layout, &self.letters, self.checksum)
            .ok_or("the weights are damaged: they do not match their checksum or their model")?;
        let knowledge = Knowledge {
            name: self.name,
            signature,
            behaviour: self.behaviour,
            layout,
            target,
            has_dice: self.has_dice,
            games: self.games,
            body: Arc::new(body),
            head,
            weights,
        };
        let margins = (!self.margins.is_empty()).then(|| Margins::of(self.margins));
        Ok(Learned { margins, policy: self.policy, ..Learned::new(knowledge) })
    }
}

/// The weights of `body`, if the `letters` hold those and match their checksum. Of the tuples' weights that are equal
/// by symmetry, they hold only the first.
fn read_weights(
    body: &Body,
    layout: &Layout,
    letters: &[u8],
    sum: Option<u64>,
) -> Option<Weights<i16>> {
    let mut weights = Weights::zeros(body.size(layout));
    if sum.map_or(!weights.is_empty(), |sum| sum != checksum(letters.iter().copied())) {
        return None;
    }
    let Body::Tuples(tuples) = body else {
        let all = decode(letters, weights.len())?;
        weights.copy_from_slice(&all);
        return Some(weights);
    };
    let representatives = tuples.representatives();
    let count = (0..).zip(&representatives).filter(|(place, first)| place == *first).count();
    let mut kept = decode(letters, count * layout.phases)?.into_iter();
    for weights in weights.chunks_mut(tuples.size) {
        for (place, &first) in representatives.iter().enumerate() {
            weights[place] =
                if place == first as usize { kept.next()? } else { weights[first as usize] };
        }
    }
    Some(weights)
}
