//! Writes to the chess program, from any thread.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use crate::games::chess::Move;
use crate::{Bound, IterationReport, Line, Report, Value};

pub(super) struct Output<'a>(Mutex<&'a mut (dyn Write + Send)>);

impl<'a> Output<'a> {
    pub fn new(writer: &'a mut (dyn Write + Send)) -> Self {
        Self(Mutex::new(writer))
    }

    /// Writes whole lines, so that two threads' never mix.
    pub fn send(&self, text: impl Display) -> io::Result<()> {
        let text = format!("{text}\n");
        let mut writer = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        writer.write_all(text.as_bytes())?;
        writer.flush()
    }

    /// `nodes` are those of all iterations so far.
    pub fn send_iteration(
        &self,
        iteration: &IterationReport<Move, i32>,
        nodes: u64,
    ) -> io::Result<()> {
        let depths = (iteration.depth, iteration.stats.deepest_ply);
        self.send_lines(&iteration.lines, depths, &effort(nodes, iteration.elapsed))
    }

    /// Tells what a search came to, with all its nodes. `unsearched` is the value if it found none.
    pub fn send_result(
        &self,
        report: &Report<Move, i32>,
        unsearched: Value<i32>,
    ) -> io::Result<()> {
        let effort = effort(report.stats.nodes, report.elapsed);
        let guess = [Line { value: unsearched, bound: Bound::Exact, pv: report.pv.clone() }];
        let lines = if report.lines.is_empty() { &guess[..] } else { &report.lines };
        self.send_lines(lines, (report.depth, report.stats.deepest_ply), &effort)
    }

    fn send_lines(
        &self,
        lines: &[Line<Move, i32>],
        (depth, deepest): (u16, u16),
        effort: &str,
    ) -> io::Result<()> {
        (1..).zip(lines).try_for_each(|(rank, line)| {
            let (score, pv) = (score(line.value), moves(&line.pv));
            let bound = if line.bound == Bound::Lower { " lowerbound" } else { "" };
            self.send(format_args!(
                "info depth {depth} seldepth {deepest} multipv {rank} {score}{bound} {effort} pv {pv}"
            ))
        })
    }
}

fn moves(line: &[Move]) -> String {
    line.iter().map(Move::to_string).collect::<Vec<_>>().join(" ")
}

pub(super) fn complaint(reason: impl Display) -> String {
    format!("info string error: {reason}")
}

pub(super) fn score(value: Value<i32>) -> String {
    match value {
        Value::Score(score) => format!("score cp {score}"),
        Value::Win(plies) => format!("score mate {}", plies.div_ceil(2)),
        Value::Loss(plies) => format!("score mate {}", -i32::from(plies / 2)),
    }
}

fn effort(nodes: u64, elapsed: Duration) -> String {
    let speed = (nodes as f64 / elapsed.as_secs_f64().max(1e-6)) as u64;
    format!("nodes {nodes} nps {speed} time {}", elapsed.as_millis())
}
