//! What a check found out about the location of a bug.

use crate::diagnosis::cause::FaultyCall;
use crate::protocol::Failure;
use crate::report::Report;

#[derive(Clone, Debug, Default)]
pub struct Evidence {
    /// The function that the check called.
    pub(super) entry_function: Option<String>,
    /// A helper function that failed a unit test.
    pub(super) failed_helper: Option<String>,
    pub(super) faulty_call: Option<FaultyCall>,
    pub(super) crash: Option<Failure>,
}

impl Evidence {
    pub fn from_report(report: &Report) -> Self {
        Self {
            entry_function: report.tests.get_function_name(),
            // The first is the closest to the cause, since the others call it.
            failed_helper: report.helpers.first().map(|helper| helper.function.clone()),
            faulty_call: report.fault.as_ref().map(|fault| fault.faulty_call),
            crash: report.simplest_error.as_ref().and_then(|example| example.failure.clone()),
        }
    }

    pub fn from_crash(crash: Option<Failure>) -> Self {
        Self { crash, ..Self::default() }
    }
}
