//! The text in which a learned evaluator is kept. `docs/reference/files.md` defines each line.

use std::collections::HashSet;
use std::fmt::{self, Display};
use std::str::FromStr;

use super::board::Layout;
use super::digits::{checksum, decode, encode};
use super::learned::{Knowledge, Learned};
use super::model::Body;
use super::sums::LANES;
use super::target::Target;
use super::tuples::{MOST_ENTRIES, Table};
use crate::error::Error;
use crate::order::weights::{check_heading, read_decimal};
use crate::select::{Margin, Margins};

/// Raise this when an older release would misread the text, and keep reading the older forms.
const VERSION: u32 = 1;
const HEADING: &str = "plyward learned";
const LETTERS_IN_A_LINE: usize = 120;
const MOST_UNITS: usize = 256;

fn joined<T: Display>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

/// For each weight of the body, the first that has the same value by symmetry. Only those are kept.
fn representatives(body: &Body, layout: &Layout) -> Vec<u32> {
    let Body::Tuples(tuples) = body else { return (0..body.size(layout) as u32).collect() };
    let of_one_phase = tuples.representatives();
    let of_phase =
        |phase: usize| of_one_phase.iter().map(move |it| it + (phase * tuples.size) as u32);
    (0..layout.phases).flat_map(of_phase).collect()
}

impl Display for Learned {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let known = &*self.knowledge;
        let Knowledge { name, layout, body, head, weights, .. } = known;
        writeln!(f, "{HEADING} {VERSION}")?;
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
        match body {
            Body::Tuples(tuples) => {
                for table in &tuples.tables {
                    writeln!(f, "table {}", joined(table.iter().map(|it| joined(it, ",")), " "))?;
                }
            }
            Body::Network(network) => writeln!(f, "network {}", network.units)?,
            Body::None => return writeln!(f, "end"),
        }
        let places = (0..).zip(representatives(body, layout));
        let kept = places.filter(|(place, first)| place == first).map(|it| weights[it.1 as usize]);
        let text = encode(&kept.collect::<Vec<_>>());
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
        let Layout { cells, kinds, .. } = *self.layout()?;
        let tuple = |text: &&str| text.split(',').map(whole).collect::<Result<Vec<usize>, _>>();
        let table: Table = tuples.iter().map(tuple).collect::<Result<_, _>>()?;
        let is_valid = |tuple: &Vec<usize>| {
            tuple.len() == table[0].len()
                && tuple.len() <= MOST_ENTRIES.ilog(kinds) as usize
                && (0..tuple.len()).all(|at| tuple[at] < cells && !tuple[..at].contains(&tuple[at]))
        };
        if !table.iter().all(is_valid) {
            return Err("a table's tuples must be equally long, short enough, and of different cells of the board".into());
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

        let body = match (self.units, self.tables.len()) {
            (None, 0) => Ok(Body::None),
            (None, _) => Body::tuples(&layout, self.tables),
            (Some(units @ 1..=MOST_UNITS), 0) if units % LANES == 0 => {
                Body::network(&layout, units)
            }
            _ => Err(format!(
                "a network has no tables, and its units are a multiple of {LANES} up to {MOST_UNITS}"
            )),
        }?;
        let places = representatives(&body, &layout);
        let count = (0..).zip(&places).filter(|(place, first)| place == *first).count();
        let is_intact =
            self.checksum.map_or(count == 0, |sum| sum == checksum(self.letters.iter().copied()));
        let kept = decode(&self.letters, count).filter(|_| is_intact);
        let mut kept = kept
            .ok_or("the weights are damaged: they do not match their checksum or their model")?
            .into_iter();
        let mut weights: Vec<i16> = Vec::with_capacity(places.len());
        for first in places {
            weights.push(weights.get(first as usize).copied().or_else(|| kept.next()).unwrap_or(0));
        }
        let knowledge = Knowledge {
            name: self.name,
            signature,
            behaviour: self.behaviour,
            layout,
            target,
            has_dice: self.has_dice,
            games: self.games,
            body,
            head,
            weights,
        };
        let margins = (!self.margins.is_empty()).then(|| Margins::of(self.margins));
        Ok(Learned { margins, ..Learned::new(knowledge) })
    }
}
