//! Tic-tac-toe, Connect Four, Othello and Kalah, with the lines of their suites.

use plyward::games::connect4::{ConnectFour, Threats, ThreatsFirst};
use plyward::games::kalah::{ExtraTurnsFirst, Kalah, Stores};
use plyward::games::othello::{FewestRepliesFirst, Mobility, Othello};
use plyward::games::tictactoe::{CentreFirst, Lines, TicTacToe};
use plyward::{Algorithm, Position, legal_moves};

use super::{Depths, Game};
use crate::engine::Defaults;
use crate::failure::Result;
use crate::orderers::Kind;
use crate::output::move_text;
use crate::suite::{BadLine, Case, Scale, Score, whole_number};

type Read<P> = std::result::Result<Case<P>, BadLine>;

/// Reads a line of the form `POSITION SCORE`, in which the score may be left out.
fn read_scored<P: Position>(
    line: &str,
    commas_in_position: bool,
    read: impl Fn(&str) -> std::result::Result<P, plyward::games::ParseError>,
    scale: impl Fn(&P) -> Scale,
) -> Read<P> {
    let separates =
        |c: char| c.is_whitespace() || matches!(c, ';' | '"') || (c == ',' && !commas_in_position);
    let mut fields = line.split(separates).filter(|field| !field.is_empty());
    let text = fields.next().unwrap_or(line);
    let mut case =
        Case::new(text, read(text).map_err(|error| BadLine::within(line, text, &error))?);
    if let Some(score) = fields.next() {
        case.expected.score =
            Some(Score { number: whole_number(line, score)?, scale: scale(&case.position) });
    }
    match fields.next() {
        Some(extra) => Err(BadLine::at(
            line,
            extra,
            "a line holds a position without spaces, and at most a score",
        )),
        None => Ok(case),
    }
}

fn read_alone<P: Position>(
    text: &str,
    position: std::result::Result<P, plyward::games::ParseError>,
) -> Read<P> {
    Ok(Case::new(text.trim(), position.map_err(|error| BadLine::within(text, text, &error))?))
}

pub struct TicTacToeGame;

impl Game for TicTacToeGame {
    type Position = TicTacToe;
    type Evaluator = Lines;
    type Orderer = CentreFirst;

    const SEARCH: Defaults =
        Defaults::search(Algorithm::Pvs, &[Kind::Table, Kind::Killer, Kind::Game], 1.0);
    const SOLVE: Defaults =
        Defaults::solve(Algorithm::Pvs, &[Kind::Table, Kind::Killer, Kind::Game], 1.0);
    const DEPTHS: Depths = Depths { search: None, compare: None, trace: None, opening: 2 };

    fn start(&self) -> Case<TicTacToe> {
        Case::new(".........", TicTacToe::new())
    }

    fn read(&self, text: &str, from_file: bool) -> Read<TicTacToe> {
        let whole = read_alone(text, text.parse());
        if from_file && whole.is_err() {
            read_scored(text, false, str::parse, |_| Scale::Sign)
        } else {
            whole
        }
    }
}

pub struct ConnectFourGame(ConnectFour);

impl ConnectFourGame {
    pub fn new(size: Option<(u32, u32)>) -> Result<Self> {
        Ok(Self(size.map_or(Ok(ConnectFour::new()), |(width, height)| {
            ConnectFour::with_size(width, height)
        })?))
    }
}

impl Game for ConnectFourGame {
    type Position = ConnectFour;
    type Evaluator = Threats;
    type Orderer = ThreatsFirst;

    const SEARCH: Defaults = Defaults { depth_step: 6, ..Defaults::double_stepping(4.0) };
    /// A table that stays in the processor's cache beats a larger one for all but the longest solves.
    const SOLVE: Defaults = Defaults::solve(Algorithm::Bisection, &[Kind::Game], 4.0);
    const DEPTHS: Depths =
        Depths { search: Some(14), compare: Some(7), trace: Some(2), opening: 6 };

    fn start(&self) -> Case<ConnectFour> {
        Case::new("", self.0)
    }

    fn read(&self, text: &str, from_file: bool) -> Read<ConnectFour> {
        if !from_file {
            return read_alone(text, self.0.after(text));
        }
        let scale = |board: &ConnectFour| Scale::StonesLeft {
            empty: board.width() * board.height() - board.stones(),
        };
        read_scored(text, self.0.width() > 9, |columns| self.0.after(columns), scale)
    }
}

pub struct KalahGame(Kalah);

impl KalahGame {
    pub fn new(pits: Option<u32>, stones: Option<u32>, empty_capture: bool) -> Result<Self> {
        Ok(Self(
            Kalah::with_size(pits.unwrap_or(6), stones.unwrap_or(4))?.empty_capture(empty_capture),
        ))
    }
}

impl Game for KalahGame {
    type Position = Kalah;
    type Evaluator = Stores;
    type Orderer = ExtraTurnsFirst;

    const SEARCH: Defaults = Defaults::double_stepping(16.0);
    const SOLVE: Defaults = Defaults::solve(Algorithm::Mtdf, &[Kind::Table, Kind::Game], 64.0);
    const DEPTHS: Depths =
        Depths { search: Some(14), compare: Some(7), trace: Some(2), opening: 6 };

    fn start(&self) -> Case<Kalah> {
        Case::new("", self.0)
    }

    fn read(&self, text: &str, from_file: bool) -> Read<Kalah> {
        if !from_file {
            return read_alone(text, self.0.after(text));
        }
        read_scored(
            text,
            self.0.pits(plyward::Player::First).len() > 9,
            |pits| self.0.after(pits),
            |_| Scale::Margin,
        )
    }
}

pub struct OthelloGame;

impl Game for OthelloGame {
    type Position = Othello;
    type Evaluator = Mobility;
    type Orderer = FewestRepliesFirst;

    const SEARCH: Defaults = Defaults::double_stepping(16.0);
    const SOLVE: Defaults = Defaults {
        table_from_depth: Some(12),
        ..Defaults::solve(Algorithm::Mtdf, &[Kind::Table, Kind::Game], 64.0)
    };
    const DEPTHS: Depths =
        Depths { search: Some(10), compare: Some(5), trace: Some(2), opening: 12 };

    fn start(&self) -> Case<Othello> {
        Case::new(format!("{0}OX------XO{0} X", "-".repeat(27)), Othello::new())
    }

    /// Reads `SQUARES SIDE; MOVE:MARGIN; …`, where the first move is a best one.
    fn read(&self, line: &str, _: bool) -> Read<Othello> {
        let mut fields = line.split(';');
        let text = fields.next().unwrap_or(line);
        let mut case = read_alone(text, text.parse::<Othello>())?;
        for field in fields.map(str::trim).filter(|field| !field.is_empty()) {
            let (name, margin) = field
                .split_once(':')
                .ok_or_else(|| BadLine::at(line, field, "expected MOVE:MARGIN, such as G8:+18"))?;
            let name = name.trim().to_lowercase();
            let name = if ["pa", "ps", "--"].contains(&name.as_str()) { "pass" } else { &name };
            let mv = legal_moves(&case.position).into_iter().find(|mv| move_text(mv) == name);
            let mv = mv
                .ok_or_else(|| BadLine::at(line, field, format!("{name:?} is not a legal move")))?;
            case.expected.margins.push((mv, whole_number(line, margin.trim())?));
        }
        let expected = &mut case.expected;
        let best = expected.margins.iter().map(|&(_, margin)| margin).max();
        expected.score = best.map(|number| Score { number, scale: Scale::Margin });
        expected.best = expected
            .margins
            .iter()
            .filter(|&&(_, margin)| Some(margin) == best)
            .map(|&(mv, _)| mv)
            .collect();
        Ok(case)
    }
}
