//! `plyward solve connect4` against the dedicated solver `connect-four-ai`, without its opening book.

use std::ops::Range;

use plyward::games::connect4::{ConnectFour, Threats};
use plyward::order::from_fn;
use plyward::{Algorithm, Evaluator, Limits, Position, Searcher, Settings};

use crate::command::{plyward, total};
use crate::timing::{Row, medians, seconds};

/// One of Pascal Pons's test sets, and how to generate positions like its own.
struct Set {
    name: &'static str,
    count: usize,
    stones: Range<u64>,
    /// How many plies perfect play lasts.
    plies_left: Range<u64>,
    /// The mean nodes of Pons's own solver.
    pons: Option<f64>,
}

const SETS: [Set; 5] = [
    Set { name: "Test_L3_R1", count: 1000, stones: 29..41, plies_left: 0..14, pons: None },
    Set { name: "Test_L2_R1", count: 1000, stones: 15..29, plies_left: 0..14, pons: None },
    Set { name: "Test_L1_R1", count: 1000, stones: 4..15, plies_left: 0..14, pons: None },
    Set {
        name: "Test_L2_R2",
        count: 1000,
        stones: 15..29,
        plies_left: 14..28,
        pons: Some(39_808.0),
    },
    Set { name: "Test_L1_R2", count: 100, stones: 9..15, plies_left: 14..28, pons: Some(1.10e6) },
];

impl Set {
    /// Lines of `MOVES SCORE`, if the suites are there.
    fn published(&self) -> Option<Vec<String>> {
        let path = std::path::Path::new(&std::env::var_os("PLYWARD_SUITES")?)
            .join("connect4")
            .join(self.name);
        let text = std::fs::read_to_string(&path)
            .unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        Some(text.lines().take(self.count).map(String::from).collect())
    }

    /// A tenth as many: random games in which nobody hands over an immediate win, kept if they last as long as the set's do.
    fn generated(&self) -> Vec<String> {
        let game = |seed: u64| {
            let (mut board, mut columns) = (ConnectFour::new(), String::new());
            for ply in 0..self.stones.start + seed % (self.stones.end - self.stones.start) {
                let mut moves = plyward::MoveList::new();
                Threats::new().relevant_moves(&board, &mut moves);
                let column = moves[plyward::key_of(&(seed, ply)) as usize % moves.len()];
                board.make(&column);
                columns += &column.to_string();
                if board.outcome().is_some()
                    || Threats::new().bounds(&board).upper() == Some(plyward::Value::Win(1))
                {
                    return None;
                }
            }
            Some(columns)
        };
        let (mut candidates, mut lines) = ((0..).filter_map(game), Vec::new());
        let limit = if self.plies_left.end <= 14 { 100_000 } else { 10_000_000 };
        while lines.len() < self.count / 10 {
            let batch: Vec<String> = candidates.by_ref().take(self.count / 10).collect();
            for (columns, result) in
                batch.iter().zip(plyward(&format!("solve connect4 --nodes {limit}"), &batch))
            {
                let (value, empty) = (&result["value"], 42 - columns.len() as u64);
                let plies = value["win"].as_u64().or(value["loss"].as_u64());
                let size = plies.map_or(0, |plies| (empty - plies + 2) as i64 / 2);
                if result["proven"] == true && self.plies_left.contains(&plies.unwrap_or(empty)) {
                    lines.push(format!(
                        "{columns} {}",
                        if value["loss"].is_null() { size } else { -size }
                    ));
                }
            }
        }
        lines.truncate(self.count / 10);
        lines
    }

    /// Its name, its lines, and whether they are the published ones.
    fn load(&self) -> (String, Vec<String>, bool) {
        let first =
            if self.count < 1000 { format!("first {} of ", self.count) } else { String::new() };
        match self.published() {
            Some(lines) => (format!("{first}`{}`", self.name), lines, true),
            None => (
                format!("{} generated like `{}`", self.count / 10, self.name),
                self.generated(),
                false,
            ),
        }
    }
}

/// Like our `seconds`, this leaves out clearing the table.
fn peer_time(solver: &mut connect_four_ai::Solver, lines: &[String]) -> f64 {
    let one = |line: &String| {
        let (columns, score) = line.split_once(' ').expect("a score");
        let position = connect_four_ai::Position::from_moves(columns).expect("a legal game");
        solver.reset();
        let (time, found) = seconds(|| solver.solve(&position));
        assert_eq!(found.to_string(), score, "{columns}");
        time
    };
    lines.iter().map(one).sum()
}

/// Our time if we rank moves by the peer's rule alone: most threats, then most central.
fn time_with_peers_ordering(lines: &[String]) -> f64 {
    let by_threats = from_fn(|board: &ConnectFour, &column: &u8| {
        8 * board.threats_after(column) + 3 - u32::from(column.abs_diff(4))
    });
    let settings = Settings::new().algorithm(Algorithm::Bisection).deepening(false);
    let mut solver = Searcher::new(Threats::new())
        .orderer(by_threats)
        .settings(settings)
        .table(1 << 20)
        .expect("1 MiB")
        .table_grows_to(1 << 30);
    let one = |line: &String| {
        let board = line.split(' ').next().and_then(|columns| columns.parse().ok());
        let mut board = board.map(ConnectFour::for_solving).expect("a legal game");
        solver.clear();
        seconds(|| solver.solve(&mut board, &Limits::new()).expect("a sound game")).0
    };
    lines.iter().map(one).sum()
}

pub fn rows() -> Vec<Row> {
    let mut solver = connect_four_ai::Solver::empty();
    let mut rows = Vec::new();
    for set in SETS {
        let (name, lines, published) = set.load();
        let mut nodes = 0.0;
        let mut ours = || {
            let results = plyward("solve connect4", &lines);
            nodes = total(&results, "nodes") / lines.len() as f64;
            total(&results, "seconds")
        };
        let mut alike = || if set.pons.is_some() { time_with_peers_ordering(&lines) } else { 0.0 };
        let [ours, peer, alike] = medians(
            if set.pons.is_some() { 3 } else { 9 },
            [&mut ours, &mut || peer_time(&mut solver, &lines), &mut alike],
        );
        let figures = format!("{:.1} against {:.1} ms", ours * 1e3, peer * 1e3);
        rows.push(Row::new(
            format!("Solving {name}: our time over `connect-four-ai`"),
            figures,
            ours / peer,
        ));
        if set.pons.is_some() {
            let figures = format!("{:.1} against {:.1} ms", alike * 1e3, peer * 1e3);
            rows.push(Row::new(
                "The same, if we order moves by the peer's rule",
                figures,
                alike / peer,
            ));
        }
        if let Some(pons) = set.pons.filter(|_| published) {
            rows.push(Row::new(
                "The same: our mean nodes over Pons's",
                format!("{nodes:.0} against {pons:.0}"),
                nodes / pons,
            ));
        }
    }
    rows
}
