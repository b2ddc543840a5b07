//! Parses integers in the formats that programs print: `1`, `-1.0` or `1.000e+00`.

/// Returns the value of `text` if it is an integer at `f32` precision. `str::parse::<f32>` is
/// avoided because its lookup tables add 13 KB to the WebAssembly module.
pub(super) fn parse_integer(text: &str) -> Option<i32> {
    let (decimal, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let unsigned = decimal.strip_prefix(['+', '-']).unwrap_or(decimal);
    let (integer_part, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    if integer_part.is_empty() && fraction.is_empty() {
        return None;
    }
    let parse_digit = |c: char| c.to_digit(10).map(f64::from);
    let integer_part =
        integer_part.chars().try_fold(0.0, |sum, c| Some(sum * 10.0 + parse_digit(c)?))?;
    let fraction =
        fraction.chars().try_rfold(0.0, |sum, c| Some((sum + parse_digit(c)?) / 10.0))?;
    let scale = 10f64.powi(exponent.parse().ok()?).min(f64::MAX);
    let magnitude = ((integer_part + fraction) * scale) as f32;
    let number = if decimal.starts_with('-') { -magnitude } else { magnitude };
    (number.fract() == 0.0).then_some(number as i32)
}

#[cfg(test)]
mod tests {
    #[test]
    fn matches_standard_library_parser() {
        let fragments = ["0", "1", "2", "10", "0000000", "9999999", ".", "-", "+", "e", "inf", " "];
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..100_000 {
            let text: String =
                (0..rng.usize(..7)).map(|_| fragments[rng.usize(..fragments.len())]).collect();
            // `parse_integer` rejects exponents that overflow `i32`, which no program prints.
            if text.split_once('e').is_some_and(|(_, exponent)| exponent.len() > 9) {
                continue;
            }
            let number = text.parse::<f32>().ok().filter(|number| number.fract() == 0.0);
            assert_eq!(super::parse_integer(&text), number.map(|number| number as i32), "{text}");
        }
    }
}
