//! Parses the thread counts, durations and sizes that flags take.

use anyhow::{Context, Result, ensure};
use std::time::Duration;

/// Returns `requested_count`, or else the number of available cores.
pub fn resolve_thread_count(requested_count: Option<u16>) -> usize {
    requested_count
        .map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), usize::from)
}

/// Parses a duration such as `90`, `1.5`, `1,5`, `90s`, `15m`, `2h` or `1h 30m`. The default unit
/// is seconds. Fails outside 0 to 10⁹ seconds.
pub fn parse_duration(text: &str) -> Result<Duration> {
    let text = text.to_lowercase().replace(',', ".");
    let total_seconds = text.trim().parse().ok().or_else(|| parse_duration_with_units(text.trim()));
    let duration = total_seconds
        .filter(|total_seconds| (0.0..=1e9).contains(total_seconds))
        .map(Duration::from_secs_f64);
    duration.context(
        "expected a number of seconds, such as 10 or 0.5, or a time such as 90s, 15m or 2h",
    )
}

fn parse_duration_with_units(mut text: &str) -> Option<f64> {
    let mut total_seconds = None;
    while !text.is_empty() {
        let (number, suffix) = text.split_at(text.find(char::is_alphabetic)?);
        let remaining_text = suffix.trim_start_matches(char::is_alphabetic);
        let unit_seconds = match &suffix[..suffix.len() - remaining_text.len()] {
            "ms" => 0.001,
            "s" | "sec" | "secs" | "second" | "seconds" => 1.0,
            "m" | "min" | "mins" | "minute" | "minutes" => 60.0,
            "h" | "hr" | "hour" | "hours" => 3_600.0,
            "d" | "day" | "days" => 86_400.0,
            _ => return None,
        };
        let number: f64 = number.trim().parse().ok().filter(|number| *number >= 0.0)?;
        *total_seconds.get_or_insert(0.0) += number * unit_seconds;
        text = remaining_text;
    }
    total_seconds
}

/// Parses a size such as `512M`, `4G` or `1.5 GiB` into bytes, which are the default unit. Fails
/// below 16 KiB.
pub fn parse_byte_size(text: &str) -> Result<usize> {
    let text = text.trim().to_ascii_uppercase();
    let text = text.trim_end_matches('B').trim_end_matches('I');
    let (number, unit) =
        text.split_at(text.find(|c: char| c.is_ascii_alphabetic()).unwrap_or(text.len()));
    let scale = ["", "K", "M", "G", "T"]
        .iter()
        .position(|name| *name == unit)
        .map(|power| 1024_f64.powi(power as i32));
    let bytes =
        number.trim().parse().ok().zip(scale).map(|(number, scale): (f64, _)| number * scale);
    let bytes = bytes.context("expected a size, such as 512M or 4G")?;
    ensure!(bytes >= 1024.0 * 16.0, "the minimum size is 16K; give a unit, as in 512M");
    Ok(bytes as usize)
}

#[cfg(test)]
mod tests {
    use super::parse_duration;

    #[test]
    fn parses_durations_with_units() {
        let cases = [
            ("90", 90.0),
            ("1,5", 1.5),
            ("90s", 90.0),
            ("15m", 900.0),
            ("2H", 7200.0),
            ("1h 30 min", 5400.0),
        ];
        for (text, expected) in cases {
            assert_eq!(parse_duration(text).unwrap().as_secs_f64(), expected, "{text}");
        }
        for text in ["", "m", "-1", "1h30", "2h-1m", "3 weeks", "NaN", "inf"] {
            assert!(parse_duration(text).is_err(), "{text}");
        }
    }
}
