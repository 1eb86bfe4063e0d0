//! Clocks and scores in flags, as people type them.

use std::time::Duration;

use crate::GameClock;
pub use crate::setup::numbers::{between, duration, mebibytes, plies, positive, whole};

/// A time on a clock. As match runners write it, a number alone is seconds, and `1:30` has minutes.
fn clock_time(text: &str) -> Option<Duration> {
    let seconds = |text: &str| duration(&format!("{text}s")).ok();
    if let Some((minutes, rest)) = text.split_once(':') {
        let minutes = Duration::from_secs(60).checked_mul(whole(minutes).ok()?)?;
        return minutes.checked_add(seconds(rest)?);
    }
    if text.trim_end().ends_with(char::is_alphabetic) { duration(text).ok() } else { seconds(text) }
}

/// A clock such as `5m`, `10+0.1`, or `40/90m+30s` for 90 minutes to every 40 moves.
pub fn game_clock(text: &str) -> Result<GameClock, &'static str> {
    const HINT: &str =
        "expected [MOVES/]TIME[+INCREMENT], such as 10+0.1 in seconds, 5m+2s or 40/90m";
    let (moves, times) = match text.split_once('/') {
        Some((moves, times)) => (whole(moves).ok().filter(|&moves| moves > 0).ok_or(HINT)?, times),
        None => (0, text),
    };
    let (time, increment) = times.split_once('+').unwrap_or((times, "0"));
    let (time, increment) = clock_time(time).zip(clock_time(increment)).ok_or(HINT)?;
    if time.is_zero() {
        return Err("a clock must start with some time on it");
    }
    Ok(GameClock::new(time).increment(increment).moves_to_go(moves))
}

/// A score, as tree text writes one.
pub fn score(text: &str) -> Result<f64, String> {
    let number = text.trim().replace(['−', '–'], "-").replace('∞', "inf").parse().ok();
    number
        .filter(|number: &f64| !number.is_nan())
        .ok_or_else(|| "expected a number, inf or -inf".into())
}

/// A finite range of scores, such as `0..10` or `-1..=1`.
pub fn score_range(text: &str) -> Result<[f64; 2], &'static str> {
    let end = |text: &str| score(text.trim_start_matches('=')).ok();
    // In `0...5` nobody can tell which point is a decimal one.
    let ends = text.split_once("..").filter(|(_, high)| !high.starts_with('.'));
    match ends.and_then(|(low, high)| end(low).zip(end(high))) {
        None => Err("expected LOW..HIGH, such as 0..10 or -1..1"),
        Some((low, high)) if low.is_infinite() || high.is_infinite() => Err(
            "Star1 and Star2 need both ends finite: for unbounded leaves, use --algorithm expectimax",
        ),
        Some((low, high)) if low > high => Err("LOW must not be above HIGH"),
        Some(range) => Ok(range.into()),
    }
}
