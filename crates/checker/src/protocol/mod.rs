//! The messages between the checker and an adapter that has loaded a learner's code.
//! `docs/internals/call-protocol.md` is the specification.

mod call;
mod call_tree;
mod description;
mod failure;
mod trace;

pub use call::{Bot, Call, CallError, CallTraceRequest, ReplayBot, Reply};
pub use call_tree::{ALL_FUNCTIONS, CallTree};
pub use description::{Description, Function, Language, Object, Term, Variable};
pub use failure::{Failure, FailureKind};
pub use trace::{Trace, TracedFunction, Visit};
