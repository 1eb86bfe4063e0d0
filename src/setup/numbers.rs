//! Numbers in flags, as people type them.

use std::time::Duration;

use crate::MAX_PLY;

/// The digits of a number whose thousands are marked.
pub fn ungrouped(text: &str) -> Option<String> {
    let mark = text.chars().find(|&c| c.is_whitespace() || ".,'’_".contains(c))?;
    let (first, rest) = text.split_once(mark)?;
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let fits = (1..=3).contains(&first.len())
        && is_digits(first)
        && !first.starts_with('0')
        && rest.split(mark).all(|group| group.len() == 3 && is_digits(group));
    fits.then(|| text.replace(mark, ""))
}

/// A number, and its unit in lower case.
fn with_unit(text: &str) -> Option<(f64, String)> {
    let (number, unit) =
        text.trim().split_at(text.trim().trim_end_matches(char::is_alphabetic).len());
    let number: f64 = number.trim().replace('_', "").parse().ok()?;
    (number.is_finite() && number >= 0.0).then(|| (number, unit.to_lowercase()))
}

/// A whole number, such as `1000000`, `1,000,000`, `1_000_000`, `1e6`, `1000k` or `1M`.
pub fn whole<T: TryFrom<u64>>(text: &str) -> Result<T, String> {
    let number = whole_u64(text)?;
    number.try_into().map_err(|_| format!("{number} is too large"))
}

fn whole_u64(text: &str) -> Result<u64, String> {
    let digits = ungrouped(text);
    if digits.is_some() && text.matches('.').count() == 1 {
        return Err("that point may mark thousands or decimals: leave it out".into());
    }
    let exact = digits.unwrap_or(text.replace('_', "")).trim().parse::<u64>().ok();
    let scaled = || {
        let (number, unit) = with_unit(text)?;
        let power = match unit.as_str() {
            "" => 0,
            "k" => 3,
            "m" => 6,
            "g" | "b" => 9,
            "t" => 12,
            _ => return None,
        };
        // Moving the point in the text keeps 1.1k exact, where multiplying would not.
        let number: f64 = format!("{number}e{power}").parse().ok()?;
        (number.fract() == 0.0 && number < u64::MAX as f64).then_some(number as u64)
    };
    exact.or_else(scaled).ok_or("expected a whole number, such as 20, 10k or 1e6".into())
}

pub fn positive(text: &str) -> Result<u64, String> {
    whole(text)
        .ok()
        .filter(|&number| number > 0)
        .ok_or("expected a whole number, at least 1".into())
}

/// A parser of whole numbers from `least` to `most`.
pub fn between(least: u32, most: u32) -> impl Fn(&str) -> Result<u32, String> + Clone {
    move |text| {
        let number = whole(text).ok().filter(|number| (least..=most).contains(number));
        number.ok_or(format!("expected a whole number from {least} to {most}"))
    }
}

pub fn plies(text: &str) -> Result<u16, String> {
    let plies = whole(text).ok().filter(|plies| (1..=MAX_PLY).contains(plies));
    plies.ok_or(format!("a depth is a whole number from 1 to {MAX_PLY}"))
}

/// A size in MiB. As in chess engines, a megabyte is 2^20 bytes however it is spelt.
pub fn mebibytes(text: &str) -> Result<f64, &'static str> {
    const HINT: &str = "expected a number of MiB, 0 or more, or a size such as 512KB, 64MB or 2GB";
    let (number, unit) = with_unit(text).ok_or(HINT)?;
    let power = match unit.as_str() {
        "b" => -2,
        "k" | "kb" | "kib" => -1,
        "" | "m" | "mb" | "mib" => 0,
        "g" | "gb" | "gib" => 1,
        "t" | "tb" | "tib" => 2,
        _ => return Err(HINT),
    };
    Some(number * 1024f64.powi(power)).filter(|size| size.is_finite()).ok_or(HINT)
}

pub fn duration(text: &str) -> Result<Duration, &'static str> {
    const HINT: &str = "expected a number with a unit, such as 500ms, 2s or 1.5m";
    let (number, unit) = with_unit(text).ok_or(HINT)?;
    let seconds = match unit.as_str() {
        "us" | "µs" => 1e-6,
        "ms" | "msec" => 1e-3,
        "s" | "sec" | "secs" | "second" | "seconds" => 1.0,
        "m" | "min" | "mins" | "minute" | "minutes" => 60.0,
        "h" | "hour" | "hours" => 3600.0,
        "" if number == 0.0 => 0.0,
        _ => return Err(HINT),
    };
    Duration::try_from_secs_f64(number * seconds).map_err(|_| HINT)
}

pub fn number(text: &str) -> Result<f64, String> {
    text.trim().parse().map_err(|_| "expected a number".into())
}
