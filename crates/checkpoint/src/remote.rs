//! Serializes jobs and reports for remote workers, and validates the reports that they return.

use anyhow::{Context, Result, ensure};
use noughts_engine::job_level::{Job, Report};
use noughts_verify::ProofFragment;

/// Serializes `job` with postcard.
pub fn encode_job(job: &Job) -> Result<Vec<u8>> {
    Ok(postcard::to_vec(job)?)
}

/// Deserializes the output of [`encode_job`].
pub fn decode_job(bytes: &[u8]) -> Result<Job> {
    postcard::from_bytes(bytes).context("the job cannot be decoded")
}

/// Serializes `report` with postcard, followed by its proof steps.
pub fn encode_report(report: &Report) -> Result<Vec<u8>> {
    let mut bytes = postcard::to_vec(report)?;
    bytes.extend(&report.steps);
    Ok(bytes)
}

/// Deserializes the output of [`encode_report`]. The report is untrusted until it passes
/// [`validate_report`].
pub fn decode_report(bytes: &[u8]) -> Result<Report> {
    let (mut report, steps): (Report, _) =
        postcard::take_from_bytes(bytes).context("the report cannot be decoded")?;
    report.steps = steps.to_vec();
    Ok(report)
}

/// Verifies each claim of `report` with the proof verifier. The verifier recurses deeply, so call
/// this with a stack of 16 MiB.
///
/// # Errors
/// Fails if `report` does not match `job`, or one of its proofs is invalid.
pub fn validate_report(job: &Job, report: &Report) -> Result<()> {
    let claims = report.extract_claims(job).context("the report does not match its job")?;
    let rules = job.position.rules();
    for claim in claims {
        let part = ProofFragment {
            size: [rules.cols(), rules.rows(), rules.k()],
            stones: claim.stones,
            attacker_moves: claim.is_attacker_to_move,
            attacker_wins: claim.fact.attacker_wins,
            version: claim.fact.version,
        };
        let relevance_zone =
            part.verify(claim.steps).context("a proof in the report is invalid")?;
        ensure!(
            relevance_zone == claim.fact.zone,
            "a proof in the report differs from its claimed relevance zone"
        );
    }
    Ok(())
}
