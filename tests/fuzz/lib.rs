//! What each fuzz target does. The command has no library, so its modules are compiled in here.

#![allow(dead_code)]

#[path = "../../src/bin/plyward/args.rs"]
mod args;
#[path = "../../src/bin/plyward/commands/mod.rs"]
mod commands;
#[path = "../../src/bin/plyward/engine.rs"]
mod engine;
#[path = "../../src/bin/plyward/failure.rs"]
mod failure;
#[path = "../../src/bin/plyward/files.rs"]
mod files;
#[path = "../../src/bin/plyward/games/mod.rs"]
mod games;
#[path = "../../src/bin/plyward/input.rs"]
mod input;
#[path = "../../src/bin/plyward/interrupt.rs"]
mod interrupt;
#[path = "../../src/bin/plyward/orderers.rs"]
mod orderers;
#[path = "../../src/bin/plyward/output.rs"]
mod output;
#[path = "../../src/bin/plyward/rows/mod.rs"]
mod rows;
#[path = "../../src/bin/plyward/suite/mod.rs"]
mod suite;

use clap::Parser;
use plyward::games::tree::{Scores, TextFormat, Tree};
use plyward::lab::Chart;
use plyward::{Limits, Position, Searcher};

use games::{Game, Task};

fn file(bytes: &[u8]) -> input::Input {
    input::Input::new("fuzz".into(), None, Box::new(std::io::Cursor::new(bytes.to_vec()))).unwrap()
}

/// Whatever is read must be written, and then read back the same.
pub fn tree_text(bytes: &[u8]) {
    let text = file(bytes).read_all().unwrap();
    for format in [TextFormat::new(), TextFormat::new().scores(Scores::Mover).width(2)] {
        if let Ok(tree) = format.read::<f64>(&text) {
            assert_eq!(tree.to_string().parse::<Tree<f64>>().unwrap().to_string(), tree.to_string());
        }
        if let Ok(tree) = format.read::<i16>(&text) {
            assert_eq!(tree.to_string().parse::<Tree<i16>>().unwrap().to_string(), tree.to_string());
        }
    }
}

struct Read<'a> {
    bytes: &'a [u8],
    as_file: bool,
}

/// Whatever is read must be drawn and searched.
impl Task for Read<'_> {
    type Output = ();

    fn run<G: Game>(self, game: &G) -> failure::Result<()> {
        let search = |mut case: suite::Case<G::Position>| {
            let report = Searcher::new(G::Evaluator::default()).search(&mut case.position, &Limits::new().nodes(60));
            let met = case.expected.met_by(&report.unwrap(), false);
            std::hint::black_box((case.position.to_string(), case.expected.text(), met));
        };
        if self.as_file {
            let mut suite = suite::Suite::of_file(game, file(self.bytes));
            while let Some(case) = suite.next_case()? {
                search(case);
            }
        } else if let Ok(case) = game.read(&String::from_utf8_lossy(self.bytes), false) {
            search(case);
        }
        Ok(())
    }
}

/// The first byte chooses the game.
fn read(bytes: &[u8], as_file: bool) {
    #[derive(Parser)]
    struct Flags {
        #[command(flatten)]
        game: games::GameArgs,
    }
    const GAMES: [&str; 8] =
        ["chess", "tictactoe", "connect4", "connect4 --size 12x4", "othello", "kalah", "kalah --pits 12", "chess"];
    static FLAGS: std::sync::LazyLock<[Flags; 8]> =
        std::sync::LazyLock::new(|| GAMES.map(|game| Flags::parse_from(["fuzz"].into_iter().chain(game.split(' ')))));
    if let [choice, bytes @ ..] = bytes {
        let _ = FLAGS[usize::from(*choice) % GAMES.len()].game.run(None, Read { bytes, as_file });
    }
}

pub fn positions(bytes: &[u8]) {
    read(bytes, false);
}

pub fn suite_lines(bytes: &[u8]) {
    read(bytes, true);
}

pub fn uci(bytes: &[u8]) {
    use commands::uci_commands::{Command, parse};
    match parse(&String::from_utf8_lossy(bytes)) {
        Ok(Command::Go(go)) => drop(go.limits(plyward::Player::First)),
        Ok(Command::Position(game)) => drop((game.outcome(), game.fen())),
        _ => {}
    }
}

pub fn result_files(bytes: &[u8]) {
    let mut merger = commands::merge::Merger::default();
    let Ok((results, _)) = merger.read(file(bytes)).and_then(|()| merger.finish()) else { return };
    for summary in results.summaries.iter().take(2) {
        let charts = [Chart::depth, Chart::ratios, Chart::cutoffs].map(|chart| chart(summary).svg());
        std::hint::black_box((summary.to_string(), charts));
    }
}
