//! Messages that explain why there is no verdict, and which flag would help.

use super::convention::CallingConvention;
use super::probe::ProbeResult;
use crate::oracle::ORACLE;
use crate::protocol::Description;
use noughts_engine::Side;
use noughts_messages::Message;

/// Keeps `problem` and `remedy` separate, because the page has no flags and shows only `problem`.
fn attach_remedy(problem: Message, remedy: Message) -> Message {
    Message::new("unreadable.with-remedy")
        .with_message("problem", problem)
        .with_message("remedy", remedy)
}

pub fn describe_ambiguous_function(
    passing: &CallingConvention,
    failing: &CallingConvention,
) -> Message {
    let problem = Message::new("unreadable.several")
        .with("good", &passing.signature)
        .with("bad", &failing.signature);
    attach_remedy(problem, Message::new("remedy.function"))
}

pub fn describe_one_sided_function(convention: &CallingConvention, side: Side) -> Message {
    let side = side.as_str();
    let problem = Message::new("unreadable.one-side")
        .with("call", &convention.signature)
        .with("side", side.to_ascii_uppercase());
    attach_remedy(problem, Message::new("remedy.side").with("side", side))
}

pub fn describe_unverified_usage(convention: &CallingConvention) -> Message {
    let problem = Message::new("unreadable.part").with("call", &convention.signature);
    attach_remedy(problem, Message::new("remedy.function-only").with("name", &convention.function))
}

pub fn describe_missing_function(description: &Description, key: &str) -> Message {
    let message = match &description.top_level_failure {
        Some(failure) => Message::new("unreadable.interrupted").with("reason", failure),
        None => Message::new(key),
    };
    message.with("found", description.format_signatures())
}

pub fn describe_inconclusive_probe(
    description: &Description,
    probe: Option<&ProbeResult>,
) -> Message {
    let first_fault = probe.and_then(|probe| {
        let (position_index, _) = probe.responses.iter_faults().next()?;
        Some((
            probe,
            probe.replies.iter().find(|(probed_index, _)| *probed_index == position_index)?,
        ))
    });
    let Some((probe, (position_index, reply))) = first_fault else {
        return attach_remedy(
            describe_missing_function(description, "unreadable.shape"),
            Message::new("remedy.signature"),
        );
    };
    let convention = &probe.convention;
    let call = convention
        .format_statements(&convention.build_call(&ORACLE.positions[*position_index]))
        .join("; ");
    let problem = Message::new("unreadable.call")
        .with("call", call)
        .with_message("outcome", convention.describe_outcome(reply));
    let returns_values = probe.has_searched()
        && probe.compute_legal_fraction() < 0.9
        && probe.replies.iter().all(|(_, reply)| reply.value.is_number());
    let remedy_key = match probe.compute_legal_fraction() {
        _ if returns_values => "remedy.values",
        0.9.. => "remedy.overrides",
        _ => "remedy.signature",
    };
    attach_remedy(problem, Message::new(remedy_key).with("name", &convention.function))
}
