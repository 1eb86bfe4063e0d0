//! Writes to the other program, from any thread.

use std::fmt::{Debug, Display};
use std::io::{self, Write};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::host::About;
use crate::number::Number;
use crate::ugi::word;
use crate::{Bound, Line, Score, Value};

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

    /// Sends an `info` for each of the best lines. `nodes` are those of all iterations so far.
    pub fn send_lines(
        &self,
        about: &About,
        lines: &[Line<impl Debug, impl Score>],
        (depth, deepest): (u16, u16),
        nodes: u64,
        elapsed: Duration,
    ) -> io::Result<()> {
        let speed = (nodes as f64 / elapsed.as_secs_f64().max(1e-6)) as u64;
        let effort = format!("nodes {nodes} nps {speed} time {}", elapsed.as_millis());
        (1..).zip(lines).try_for_each(|(rank, line)| {
            let score = score(about, line.value);
            let bound = if line.bound == Bound::Lower { " lowerbound" } else { "" };
            let pv = line.pv.iter().map(word).collect::<Vec<_>>().join(" ");
            self.send(format_args!(
                "info depth {depth} seldepth {deepest} multipv {rank} {score}{bound} {effort} pv {pv}"
            ))
        })
    }
}

pub(super) fn complaint(reason: impl Display) -> String {
    format!("info string error: {reason}").replace('\n', " ")
}

pub(super) fn score(about: &About, value: Value<impl Score>) -> String {
    let scale = if about.has_fractions { 100.0 } else { 1.0 };
    match value {
        Value::Score(score) => {
            format!("score cp {}", (Number::of(score).float() * scale).round() as i32)
        }
        Value::Win(plies) => format!("score mate {}", plies.div_ceil(2)),
        Value::Loss(plies) => format!("score mate {}", -i32::from(plies.div_ceil(2))),
    }
}
