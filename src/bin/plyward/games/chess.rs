//! Chess, with FEN and EPD lines.

use plyward::Algorithm;
use plyward::games::chess::{CapturesFirst, Chess, Material, Move};

use super::{Depths, Game};
use crate::engine::{Defaults, Engine};
use crate::orderers::Kind;
use crate::suite::{BadLine, Case, Scale, Score, offset_in, whole_number};

const ORDER: &[Kind] = &[Kind::Table, Kind::Game, Kind::Killer, Kind::History];

pub struct ChessGame;

impl Game for ChessGame {
    type Position = Chess;
    type Evaluator = Material;
    type Orderer = CapturesFirst;

    const SEARCH: Defaults = Defaults::search(Algorithm::Pvs, ORDER, 16.0);
    /// Chess is solved only where a mate is near, and deepening finds that.
    const SOLVE: Defaults =
        Defaults { deepening: true, ..Defaults::solve(Algorithm::Pvs, ORDER, 64.0) };
    const DEPTHS: Depths = Depths { search: Some(6), compare: Some(3), trace: Some(1), opening: 8 };
    const HAS_NULL_MOVE: bool = true;

    fn start(&self) -> Case<Chess> {
        Case::new(Chess::new().fen(), Chess::new())
    }

    /// Reads four fields of FEN, up to two counters, and then operations that end in semicolons.
    fn read(&self, line: &str, _: bool) -> Result<Case<Chess>, BadLine> {
        if line.trim().eq_ignore_ascii_case("startpos") {
            return Ok(self.start());
        }
        let head = line.split(';').next().unwrap_or(line);
        let fields = head.split_whitespace().take(6).enumerate();
        let last = fields
            .take_while(|(place, field)| *place < 4 || !field.starts_with(char::is_alphabetic))
            .last();
        let (fen, operations) =
            line.split_at(last.map_or(0, |(_, field)| offset_in(line, field) + field.len()));
        let game: Chess = fen.parse().map_err(|error| BadLine::within(line, fen, &error))?;
        let mut case = Case::new(fen.split_whitespace().collect::<Vec<_>>().join(" "), game);
        let mut quoted = false;
        let ends_operation = |c: char| {
            quoted ^= c == '"';
            c == ';' && !quoted
        };
        let first =
            operations.split(';').next().and_then(|operation| operation.split_whitespace().next());
        if let Some(word) = first.filter(|word| {
            word.eq_ignore_ascii_case("moves") || case.position.parse_move(word).is_some()
        }) {
            return Err(BadLine::at(
                line,
                word,
                "moves after a FEN are not played: give the FEN of the position itself, or write bm before a best move",
            ));
        }
        for operation in operations.split(ends_operation) {
            read_operation(&mut case, line, operation)?;
        }
        Ok(case)
    }

    fn read_move(game: &Chess, text: &str) -> Option<Move> {
        game.parse_move(text)
    }

    fn for_perft(game: Chess) -> Chess {
        game.without_draw_rules()
    }

    fn with_null_move(engine: Engine<Self>) -> Engine<Self> {
        engine.null_move()
    }
}

/// Takes in `bm`, `am`, `dm`, `id` and perft counts. EPD lets a reader pass over all others.
fn read_operation(case: &mut Case<Chess>, line: &str, operation: &str) -> Result<(), BadLine> {
    let mut words =
        operation.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty());
    let Some(word) = words.next() else { return Ok(()) };
    let code = word.to_lowercase();
    let perft_depth = code.strip_prefix('d').and_then(|depth| depth.parse::<u16>().ok());
    let after_quotes = operation
        .rsplit_once('"')
        .filter(|(before, _)| before.contains('"'))
        .map(|(_, after)| after.trim());
    if let Some(rest) = after_quotes.filter(|rest| !rest.is_empty()) {
        return Err(BadLine::at(line, rest, "a semicolon is missing before this"));
    }
    if code == "id" {
        case.id = Some(
            operation[offset_in(operation, word) + word.len()..].trim().trim_matches('"').into(),
        );
    }
    if !["bm", "am", "dm"].contains(&code.as_str()) && perft_depth.is_none() {
        return Ok(());
    }
    let operands: Vec<&str> = words.collect();
    if operands.is_empty() || (perft_depth.is_some() && operands.len() > 1) {
        return Err(BadLine::at(
            line,
            word,
            format!("{word} must be followed by its result, and then a semicolon"),
        ));
    }
    for operand in operands {
        if let Some(depth) = perft_depth {
            let count = operand.parse().ok().filter(|_| depth <= plyward::MAX_PLY);
            let count = count.ok_or_else(|| {
                BadLine::at(line, word, "expected a depth and a count, such as D3 8902")
            })?;
            case.expected.perft.push((depth, count));
        } else if let Some(moves) = operand.strip_prefix('#').or((code == "dm").then_some(operand))
        {
            case.expected.score =
                Some(Score { number: whole_number(line, moves)?, scale: Scale::MovesToMate });
        } else {
            let mv = case.position.parse_move(operand);
            let mv = mv.ok_or_else(|| {
                BadLine::at(line, operand, format!("{operand:?} is not a legal move"))
            })?;
            if code == "bm" { &mut case.expected.best } else { &mut case.expected.avoid }.push(mv);
        }
    }
    Ok(())
}
