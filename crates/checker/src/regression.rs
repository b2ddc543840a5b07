//! What a check keeps about a flawed program, in order to test candidate fixes.

pub use crate::gameplay::regression::{GameTests, PatchedGame, Score, TurnTest, encode_patch};

use crate::inference::CallingConvention;

#[derive(Clone, Debug, Default)]
pub enum RegressionTests {
    #[default]
    None,
    Function(Box<FunctionTests>),
    Game(GameTests),
}

/// The indices are into `Oracle::positions`, in ascending order.
#[derive(Clone, Debug)]
pub struct FunctionTests {
    pub(crate) convention: CallingConvention,
    pub(crate) position_indices: Vec<usize>,
    pub(crate) failing_indices: Vec<usize>,
}

impl RegressionTests {
    /// The name of the function that the check called, without its object or module.
    pub(crate) fn get_function_name(&self) -> Option<String> {
        let Self::Function(tests) = self else { return None };
        tests.convention.function.rsplit('.').next().map(String::from)
    }
}
