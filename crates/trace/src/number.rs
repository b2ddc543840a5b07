//! Formatting and serialization of scores and bounds.

use serde::{Serialize, Serializer};
use std::fmt;

/// The largest denominator of a displayed fraction.
const MAX_DISPLAYED_DENOMINATOR: f64 = 1e5;
/// A number with more decimal places is displayed as a fraction, if it equals one.
const MAX_DECIMAL_PLACES: usize = 8;

/// Returns the numerator and denominator of the first continued-fraction convergent of `value` that
/// is within `tolerance` of it, or `None` if its denominator would exceed `max_denominator`.
pub(crate) fn find_fraction(value: f64, tolerance: f64, max_denominator: f64) -> Option<[f64; 2]> {
    let (mut previous, mut convergent) = ([1.0, 0.0], [value.floor(), 1.0]);
    let mut remainder = value - value.floor();
    while convergent[1] <= max_denominator {
        if (convergent[0] / convergent[1] - value).abs() <= tolerance {
            return Some(convergent);
        }
        let coefficient = remainder.recip().floor();
        remainder = remainder.recip() - coefficient;
        let next = [0, 1].map(|index| coefficient * convergent[index] + previous[index]);
        (previous, convergent) = (convergent, next);
    }
    None
}

/// A score that is formatted as `3`, not `3.0`, and as `10/3`, not `3.3333333333333335`. JSON has
/// no infinity, so infinities are serialized as `"inf"` and `"-inf"`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number(pub f64);

impl Number {
    /// Returns the fraction that the number is displayed as, if its decimal form is too long.
    fn to_fraction(self) -> Option<[f64; 2]> {
        if self.0.fract() == 0.0
            || self.0.to_string().split_once('.')?.1.len() <= MAX_DECIMAL_PLACES
        {
            return None;
        }
        find_fraction(self.0, 0.0, MAX_DISPLAYED_DENOMINATOR)
    }

    /// Formats the number, with a decimal approximation after a fraction, as in `10/3 ≈ 3.333`.
    pub fn format_with_decimal(self) -> String {
        match self.to_fraction() {
            Some(_) => format!("{self} ≈ {:.3}", self.0),
            None => self.to_string(),
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            f64::INFINITY => f.write_str("∞"),
            f64::NEG_INFINITY => f.write_str("-∞"),
            number => match self.to_fraction() {
                Some([numerator, denominator]) => write!(f, "{numerator}/{denominator}"),
                // Adding zero turns −0 into 0.
                None => write!(f, "{}", number + 0.0),
            },
        }
    }
}

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            f64::INFINITY => serializer.serialize_str("inf"),
            f64::NEG_INFINITY => serializer.serialize_str("-inf"),
            integer if integer.fract() == 0.0 => serializer.serialize_i64(integer as i64),
            number => serializer.serialize_f64(number),
        }
    }
}

/// How a returned value relates to the node's minimax value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Bound {
    #[default]
    Exact,
    AtMost,
    AtLeast,
}

impl Bound {
    /// Formats `value` with this bound's sign, as in `≤ 2`.
    pub fn format_value(self, value: f64) -> String {
        let sign = match self {
            Self::Exact => "",
            Self::AtMost => "≤ ",
            Self::AtLeast => "≥ ",
        };
        format!("{sign}{}", Number(value))
    }
}
