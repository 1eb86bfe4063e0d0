//! `--sweep`: the same comparison for each value of one parameter.

use std::str::FromStr;

use crate::cli::args::GameArgs;
use crate::cli::args::numbers::{between, duration, mebibytes, plies, whole};
use crate::cli::erased::variant::GameInfo;
use crate::cli::failure::{Failure, Result, fail, refuse};
use crate::cli::io::results::row::MOST_POINTS;
use crate::{Limits, Options};

/// The settings that all contenders share.
pub const SHARED: [&str; 5] = ["depth", "nodes", "time", "seed", "opening-plies"];

#[derive(Clone)]
pub struct Sweep {
    /// The one contender that the sweep is for.
    pub contender: Option<String>,
    /// A setting, an option of the game, or an orderer.
    pub parameter: String,
    pub values: Vec<f64>,
}

impl FromStr for Sweep {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        const HINT: &str = "expected a setting, an option of the game or an orderer, then = and values, such as depth=2..8 or killer=1,2,4";
        let text = text.replace("..=", "..");
        let (name, list) = text.rsplit_once('=').ok_or(HINT)?;
        let (contender, name) = name
            .rsplit_once(':')
            .map_or((None, name), |(who, name)| (Some(who.trim().into()), name));
        let parameter = name.trim().to_lowercase().replace('_', "-");
        let end = |text: &str| match parameter.as_str() {
            "depth" => plies(text).map(u32::from),
            _ => whole(text).map_err(|_| format!("{text:?} is not a whole number")),
        };
        let single = |text: &str| match parameter.as_str() {
            "depth" => plies(text).map(f64::from),
            "table" => Ok(mebibytes(text)?),
            "time" => Ok(duration(text)?.as_secs_f64()),
            _ => number(text).ok_or(format!("{text:?} is not a number below 2^53")),
        };
        let mut values: Vec<f64> = Vec::new();
        for item in list.split(',') {
            let before = values.len();
            match item.split_once("..") {
                Some((first, last)) => {
                    values.extend((end(first)?..=end(last)?).take(MOST_POINTS + 1).map(f64::from));
                }
                None => values.push(single(item)?),
            }
            if values.len() == before || values.len() > MOST_POINTS {
                return Err(format!(
                    "a sweep takes 1 to {MOST_POINTS} values, and a range runs upwards"
                ));
            }
        }
        match values.iter().enumerate().find(|(place, value)| values[..*place].contains(value)) {
            Some((_, value)) => Err(format!("{value} is listed twice")),
            None => Ok(Self { contender, parameter, values }),
        }
    }
}

/// The unit of a swept parameter's values, if they have one.
pub fn unit(parameter: &str) -> Option<&'static str> {
    match parameter.rsplit(':').next() {
        Some("table") => Some("MiB"),
        Some("time") => Some("s"),
        _ => None,
    }
}

pub fn with_unit(parameter: &str, value: f64) -> String {
    unit(parameter).map_or(value.to_string(), |unit| format!("{value} {unit}"))
}

fn number(text: &str) -> Option<f64> {
    let number = whole::<u64>(text).map(|whole| whole as f64).or(text.trim().parse());
    number.ok().filter(|number| number.abs() < 2f64.powi(53))
}

/// The flags of one comparison: the only one, or that for one value of a sweep.
#[derive(Clone)]
pub struct Point {
    pub value: Option<f64>,
    pub game: GameArgs,
    pub limits: Limits,
    pub opening_plies: Option<u32>,
    /// What the sweep sets in the contenders.
    pub change: Option<Change>,
}

#[derive(Clone)]
pub struct Change {
    /// The one contender that the change is for. Otherwise it is for all that have no value of their own.
    pub contender: Option<String>,
    setting: Swept,
}

#[derive(Clone)]
enum Swept {
    Option { name: String, alone: Box<Options> },
    Parameter { orderer: String, value: f64 },
}

impl Change {
    pub fn sets_every_table(&self) -> bool {
        self.contender.is_none()
            && matches!(&self.setting, Swept::Option { name, .. } if name == "table")
    }

    /// Tells whether the contender of this name takes the value.
    pub fn apply(&self, name: &str, flags: &mut Options) -> bool {
        let is_named = self.contender.as_deref() == Some(name);
        if self.contender.is_some() && !is_named {
            return false;
        }
        match &self.setting {
            Swept::Option { name, alone } => {
                let is_free = is_named || flags.given().all(|given| given != *name);
                if is_free {
                    *flags = alone.over(flags);
                }
                is_free
            }
            Swept::Parameter { orderer, value } => {
                let mut members = flags.order.iter_mut().flat_map(|order| &mut order.0);
                let member = members.find(|member| member.name == *orderer);
                let member = member.filter(|member| is_named || member.parameter.is_none());
                member.map(|member| member.parameter = Some(value.to_string())).is_some()
            }
        }
    }
}

impl Sweep {
    /// The parameter, as results name it.
    pub fn name(&self) -> String {
        let contender =
            self.contender.as_ref().map_or(String::new(), |name| name.to_lowercase() + ":");
        contender + &self.parameter
    }

    /// The flags of `unswept` with the parameter set to each value.
    pub fn points(&self, unswept: &Point, game: &GameInfo) -> Result<Vec<Point>> {
        let is_number = |value| ["N", "MIB", "WIDTH", "WEIGHT"].contains(&value);
        let numbers = Options::FLAGS.iter().filter(|flag| flag.value.is_some_and(is_number));
        let numbers: Vec<String> = numbers.map(|flag| flag.name()).collect();
        let options = game.flags.iter().filter(|arg| arg.get_action().takes_values());
        let options: Vec<&str> = options.filter_map(|arg| arg.get_long()).collect();
        let option = options.iter().find(|name| name.replace('_', "-") == self.parameter);
        let name = self.parameter.as_str();
        let is_shared = SHARED.contains(&name) || option.is_some();
        refuse(
            is_shared && self.contender.is_some(),
            "--sweep",
            format_args!("cannot set {name} for one contender alone"),
        )?;
        // "killers" is what people call the number of them.
        let orderer = [name, name.trim_end_matches('s')]
            .into_iter()
            .find_map(|name| game.orderers.iter().find(|known| known.replace('_', "-") == name));
        let at = |&value: &f64| {
            let mut point = Point { value: Some(value), ..unswept.clone() };
            let setting = match (name, orderer) {
                _ if is_shared => {
                    return point.share(option.map_or(name, |it| it), value).map(|()| point);
                }
                _ if numbers.contains(&self.parameter) => {
                    let mut alone = Box::new(Options::new());
                    let set = alone.set(name, Some(&value.to_string()));
                    set.or_else(|reason| fail(format_args!("--sweep {name}={value}: {reason}")))?;
                    Swept::Option { name: name.into(), alone }
                }
                (_, Some(orderer)) => Swept::Parameter { orderer: orderer.clone(), value },
                _ => {
                    let names =
                        [&SHARED[..], &Vec::from_iter(numbers.iter().map(|it| &**it)), &options]
                            .concat()
                            .join(", ");
                    return fail(format_args!(
                        "--sweep takes one of {names}, or an orderer that has a parameter, and not {name:?}"
                    ));
                }
            };
            point.change = Some(Change { contender: self.contender.clone(), setting });
            Ok(point)
        };
        self.values.iter().map(at).collect()
    }
}

impl Point {
    /// Sets one of [`SHARED`], or an option of the game.
    fn share(&mut self, name: &str, value: f64) -> Result<()> {
        let text = value.to_string();
        let bad = |reason: String| Failure::Message(format!("--sweep {name}={value}: {reason}"));
        let was_given = match name {
            "depth" => self.limits.depth.replace(value as u16).is_some(),
            "nodes" => self.limits.nodes.replace(whole(&text).map_err(bad)?).is_some(),
            "time" => {
                let time = duration(&(text + "s")).map_err(|it| bad(it.into()))?;
                self.limits.time.replace(time).is_some()
            }
            "seed" => self.game.seed.replace(whole(&text).map_err(bad)?).is_some(),
            "opening-plies" => {
                self.opening_plies.replace(between(0, 1000)(&text).map_err(bad)?).is_some()
            }
            option => self.game.options.insert(option.into(), text).is_some(),
        };
        refuse(was_given, "--sweep", "sets a parameter that has a flag of its own too")
    }
}
