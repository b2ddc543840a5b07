//! With the `serde` feature, each type is serialized as a string and validated when deserialized.

use crate::game::{Cell, Outcome, Position, Rules, Side};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

macro_rules! impl_string_serde {
    ($type:ty, $write:expr, $read:expr) => {
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(&$write(self))
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $read(&String::deserialize(deserializer)?).map_err(D::Error::custom)
            }
        }
    };
}

impl_string_serde!(Cell, Cell::to_string, str::parse::<Cell>);
impl_string_serde!(Rules, Rules::to_string, Rules::read);
impl_string_serde!(Side, |side: &Side| side.as_str(), Side::read);
impl_string_serde!(Position, Position::complete_text, str::parse::<Position>);
impl_string_serde!(
    Outcome,
    |outcome: &Outcome| outcome.winner().map_or("draw", Side::as_str),
    parse_outcome
);

fn parse_outcome(text: &str) -> Result<Outcome, crate::game::Error> {
    if text == "draw" { Ok(Outcome::Draw) } else { Side::read(text).map(Outcome::Win) }
}
