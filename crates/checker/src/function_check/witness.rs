//! Reproduces a fault as the first call of a new process. Only a reproduced fault counts.

use crate::inference::{Answer, CallingConvention, ResponseTable};
use crate::oracle::ORACLE;
use crate::protocol::{Bot, Call, CallError, Language};
use crate::report::Witness;
use noughts_engine::sorting::sort_by_key;
use noughts_messages::Message;

/// The approximate number of faults to retry if the simplest one does not reproduce.
const MAX_RETRY_COUNT: usize = 60;

pub enum Confirmation {
    Reproduced(Witness),
    /// The fault depends on earlier calls, or on randomness that cannot be seeded.
    NotReproduced,
    /// The check was interrupted before the reply.
    Interrupted,
}

/// Tries to reproduce one of the faults in `responses`, which must contain at least one.
pub fn reproduce_fault(
    bot: &mut dyn Bot,
    convention: &CallingConvention,
    responses: &ResponseTable,
) -> Result<Confirmation, CallError> {
    let mut faults: Vec<(usize, usize)> = responses.iter_faults().collect();
    // A suboptimal move is the clearest evidence, so mistakes sort before errors.
    sort_by_key(&mut faults, |&(position_index, _)| {
        responses.get_answers(position_index).iter().any(Answer::is_error)
    });
    let first_attempt = reproduce_in_isolation(bot, convention, faults[0])?;
    if !matches!(first_attempt, Confirmation::NotReproduced) {
        return Ok(first_attempt);
    }
    let retried_faults: Vec<(usize, usize)> =
        faults.iter().copied().step_by(faults.len() / MAX_RETRY_COUNT + 1).collect();
    let replies = bot.collect_replies(
        &retried_faults
            .iter()
            .map(|&fault| build_uncached_call(convention, fault))
            .collect::<Vec<_>>(),
    )?;
    let recurring_faults =
        retried_faults.iter().zip(replies).filter(|((position_index, _), reply)| {
            let position = &ORACLE.positions[*position_index];
            reply
                .as_ref()
                .is_some_and(|reply| Answer::parse(reply, position, convention).is_fault(position))
        });
    for (&fault, _) in recurring_faults.take(8) {
        if let Confirmation::Reproduced(witness) = reproduce_in_isolation(bot, convention, fault)? {
            return Ok(Confirmation::Reproduced(witness));
        }
    }
    Ok(Confirmation::NotReproduced)
}

fn build_uncached_call(
    convention: &CallingConvention,
    (position_index, seed): (usize, usize),
) -> Call {
    Call { seed, cache_id: None, ..convention.build_call(&ORACLE.positions[position_index]) }
}

fn reproduce_in_isolation(
    bot: &mut dyn Bot,
    convention: &CallingConvention,
    fault: (usize, usize),
) -> Result<Confirmation, CallError> {
    let position = &ORACLE.positions[fault.0];
    let call = Call { is_isolated: true, ..build_uncached_call(convention, fault) };
    let Some(reply) = bot.collect_replies(std::slice::from_ref(&call))?.pop().flatten() else {
        return Ok(Confirmation::Interrupted);
    };
    let answer = Answer::parse(&reply, position, convention);
    if !answer.is_fault(position) {
        return Ok(Confirmation::NotReproduced);
    }
    let statements = convention.format_statements(&call);
    let key = match answer {
        Answer::Move(_) => "call-witness.mistake",
        Answer::Occupied(_) => "call-witness.taken",
        _ => "call-witness.failure",
    };
    let call_key = if convention.language == Language::Command {
        "call-witness.line"
    } else {
        "call-witness.call"
    };
    let call_message = Message::new(call_key)
        .with("call", statements.join("; "))
        .with_message("outcome", convention.describe_outcome(&reply));
    let text = Message::new(key).with_message("start", call_message);
    let text = if reply.used_randomness {
        Message::new("call-witness.by-chance").with_message("text", text)
    } else {
        text
    };
    let inputs = statements
        .iter()
        .map(|statement| Message::new("call-witness.statement").with("code", statement));
    Ok(Confirmation::Reproduced(Witness { inputs: inputs.collect(), text }))
}
