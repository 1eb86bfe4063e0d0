//! The rows of a match file: one for each game.

use std::time::Duration;

use super::fields::{Fields, Parsed, time, whole};
use super::row::{Design, Entry, GameRow, Identity, Kind, MOST_CONTENDERS, MOST_GAMES};
use crate::cli::io::cells::decimal;
use crate::game::Outcome;
use crate::lab::json::{Json, json};
use crate::lab::matches::scoreboard::round_robin;
use crate::lab::matches::{Effort, Ending, GameRecord, Sprt};

/// Raise this when a change would make an older release misread the rows, and keep reading the old
/// ones. A new column needs no new format.
const FORMAT: u64 = 1;

/// The fields of each contender's work.
const EFFORT: [[&str; 4]; 2] = [
    ["first_searches", "first_depths", "first_nodes", "first_seconds"],
    ["second_searches", "second_depths", "second_nodes", "second_seconds"],
];

/// New fields go at the end, where CSV readers do not mind them.
pub fn record(design: &Design, row: &GameRow, describes: bool) -> Json {
    let GameRow { names, game, behaviour } = row;
    let [first, second] = game.effort;
    let test = design.kind.sprt();
    // Each scale has its own columns, so that a release which knows only one misreads nothing.
    let logistic = test.filter(|test| !test.is_normalized);
    let normalized = test.filter(|test| test.is_normalized);
    json!({
        "pairing": game.pairing,
        "game": game.number,
        "first": names[0],
        "second": names[1],
        "side": game.side().index() + 1,
        "points": game.half_points() as f64 / 2.0,
        "ending": game.ending.to_string(),
        "plies": game.moves.len(),
        "rolls": game.rolls,
        "position": game.position,
        "moves": game.moves.join(" "),
        "first_searches": first.searches,
        "first_depths": first.depths,
        "first_nodes": first.nodes,
        "first_seconds": first.time.as_secs_f64(),
        "second_searches": second.searches,
        "second_depths": second.depths,
        "second_nodes": second.nodes,
        "second_seconds": second.time.as_secs_f64(),
        "sprt_elo0": logistic.map(|it| it.elo0),
        "sprt_elo1": logistic.map(|it| it.elo1),
        "sprt_alpha": test.map(|it| it.alpha),
        "sprt_beta": test.map(|it| it.beta),
        "games": design.trials,
        "contenders": design.contenders,
        "command": describes.then_some(&design.command),
        "match": design.identity.to_string(),
        "format": FORMAT,
        "sprt_nelo0": normalized.map(|it| it.elo0),
        "sprt_nelo1": normalized.map(|it| it.elo1),
        "behaviour": Vec::from_iter(behaviour.iter().map(Identity::to_string)),
        "fault": game.fault,
    })
}

/// Whether these are the fields of a game, and not those of a comparison's run.
pub fn is_game(fields: &Fields) -> bool {
    fields.has("pairing") && !fields.has("trial")
}

pub fn read(fields: &Fields) -> Parsed<(Design, Entry)> {
    let design = design(fields)?;
    let (pairing, number) = (fields.required("pairing", whole)?, fields.required("game", whole)?);
    let places = round_robin(design.contenders).nth(pairing).filter(|_| number < design.trials);
    let places = places.ok_or_else(|| {
        let Design { trials, points, .. } = design;
        format!("there is no game {number} of {trials} in pairing {pairing} of {points}")
    })?;
    let names = [fields.name("first", places[0]), fields.name("second", places[1])];
    let game = GameRecord {
        pairing,
        number,
        moves: moves(fields)?,
        rolls: fields.or_default("rolls", whole)?,
        outcome: fields.required("points", outcome)?,
        ending: fields.required("ending", ending)?,
        fault: fields.added("fault").unwrap_or_default(),
        effort: [effort(fields, EFFORT[0])?, effort(fields, EFFORT[1])?],
        position: play(fields, "position")?.into(),
    };
    Ok((design, Entry::Game(Box::new(GameRow { names, game, behaviour: fields.behaviour()? }))))
}

fn design(fields: &Fields) -> Parsed<Design> {
    let format: u64 = fields.required("format", whole)?;
    if format != FORMAT {
        return Err(format!(
            "it is a match in format {format}, and this release reads format {FORMAT}"
        ));
    }
    let contenders = fields.required("contenders", |text| {
        whole(text).filter(|it| (2..=MOST_CONTENDERS).contains(it))
    })?;
    Ok(Design {
        kind: Kind::Match(sprt(fields)?),
        identity: fields.required("match", Identity::read)?,
        command: fields.text("command").into(),
        setup: Vec::new(),
        parameter: None,
        values: Vec::new(),
        points: contenders * (contenders - 1) / 2,
        trials: fields
            .required("games", |text| whole(text).filter(|&games| games <= MOST_GAMES))?,
        contenders,
    })
}

fn sprt(fields: &Fields) -> Parsed<Option<Sprt>> {
    let is_normalized = fields.added("sprt_nelo0").is_some();
    let [low, high] =
        if is_normalized { ["sprt_nelo0", "sprt_nelo1"] } else { ["sprt_elo0", "sprt_elo1"] };
    let names = [low, high, "sprt_alpha", "sprt_beta"];
    if names.iter().all(|name| fields.added(name).is_none()) {
        return Ok(None);
    }
    let [elo0, elo1, alpha, beta] = names.map(|name| fields.required(name, decimal));
    let test = Sprt { elo0: elo0?, elo1: elo1?, alpha: alpha?, beta: beta?, is_normalized };
    test.validate().map(|()| Some(test)).map_err(|error| error.to_string())
}

/// A field that may be empty, but without which all games would look like repetitions.
fn play<'a>(fields: &'a Fields, name: &'static str) -> Parsed<&'a str> {
    fields.has(name).then(|| fields.text(name)).ok_or(format!("the field {name} is missing"))
}

/// A move's name may hold spaces. The words beyond one for each ply then stay with the last move.
fn moves(fields: &Fields) -> Parsed<Vec<String>> {
    let (text, plies) = (play(fields, "moves")?, fields.required("plies", whole)?);
    let moves: Vec<String> = text.splitn(plies, ' ').map(String::from).collect();
    match moves.len() == plies {
        true => Ok(moves),
        false => Err(format!("the field moves holds fewer than its {plies} plies")),
    }
}

fn outcome(text: &str) -> Option<Outcome> {
    match decimal(text)? {
        0.0 => Some(Outcome::Loss),
        0.5 => Some(Outcome::Draw),
        1.0 => Some(Outcome::Win),
        _ => None,
    }
}

fn ending(text: &str) -> Option<Ending> {
    let mut endings = [Ending::Rules, Ending::Time, Ending::MaxPlies, Ending::Forfeit].into_iter();
    endings.find(|ending| ending.to_string().eq_ignore_ascii_case(text))
}

fn effort(fields: &Fields, names: [&'static str; 4]) -> Parsed<Effort> {
    let [searches, depths, nodes, seconds] = names;
    Ok(Effort {
        searches: fields.or_default(searches, whole)?,
        depths: fields.or_default(depths, whole)?,
        nodes: fields.or_default(nodes, whole)?,
        time: fields.or_default(seconds, |text| Duration::try_from_secs_f64(time(text)?).ok())?,
    })
}
