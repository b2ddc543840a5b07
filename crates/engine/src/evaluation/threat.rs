/// The strongest threat that a stone on a cell would create, in ascending order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Threat {
    #[default]
    None,
    Three,
    TwoThrees,
    Four,
    /// A four, plus at least an open two in another direction.
    FourAndMore,
    FourAndThree,
    /// An open four, or two fours.
    Unstoppable,
    Win,
}

pub const THREAT_COUNT: usize = Threat::Win as usize + 1;
