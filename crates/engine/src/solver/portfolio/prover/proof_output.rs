//! Writes each claim using the rule or search that solved it, in the lowest sufficient format
//! version.

use super::{PortfolioProver, SHORT_SLICE};
use crate::game::{Outcome, Position};
use crate::limits::SearchMonitor;
use crate::solver::dfpn::node::{Key, Node};
use crate::solver::dfpn::parallel::ThreadGroup;
use crate::solver::dfpn::pruning::zone::Zone;
use crate::solver::maker_breaker;
use crate::solver::portfolio::query::{Budget, Query};
use crate::solver::proof::certificate::{DefenceStrategy, NoWinCertificate};
use crate::solver::proof::encoding::Encoder;
use crate::solver::proof::error::ProofError;
use crate::solver::proof::writer::Writer;

/// A query and its result.
pub struct Claim {
    pub query: Query,
    pub attacker_wins: bool,
    /// Whether the proof of a win should have a small zone, even at the cost of more steps.
    pub minimizes_zone: bool,
}

/// The relevance zone of a proof's last claim, and the format version that its steps require.
pub struct ProofSummary {
    pub zone: Zone<7>,
    pub version: u8,
}

impl<const C: usize, const L: usize> PortfolioProver<C, L> {
    /// Writes the `header`, if one is given, and then the steps of each claim.
    pub fn write_proof(
        &self,
        header: Option<(&Position, Outcome)>,
        claims: &[Claim],
        memory_bytes: usize,
        monitor: &SearchMonitor,
        mut encoder: Encoder,
    ) -> Result<ProofSummary, ProofError> {
        let mut certificates: Vec<Option<NoWinCertificate>> = Vec::new();
        for claim in claims {
            let key: Key<C> = claim.query.resize();
            let certificate = match certificates.last() {
                _ if claim.attacker_wins => None,
                // On an empty board, a pass turns the second claim into the first.
                Some(first_certificate) if (key.stones[0] | key.stones[1]).is_empty() => {
                    first_certificate.clone()
                }
                _ => self.find_certificate(key, monitor),
            };
            certificates.push(certificate);
        }
        let version = certificates
            .iter()
            .flatten()
            .map(|certificate| certificate.strategy.get_format_version())
            .fold(1, u8::max);
        if let Some((position, outcome)) = header {
            encoder.write_header(position, outcome, version)?;
        }
        let (thread_group, on_progress) = (ThreadGroup::new(monitor, u64::MAX, 1), &mut || ());
        let mut writer =
            Writer::new(self.create_search(&thread_group, 0, on_progress), memory_bytes, encoder);
        let mut zone = Zone::default();
        for (claim, certificate) in claims.iter().zip(certificates) {
            let root = Node::new(&self.geometry, claim.query.resize());
            writer.minimizes_zone = claim.minimizes_zone;
            zone = match certificate {
                None => writer.write_claim(&root, claim.attacker_wins)?,
                Some(certificate) => {
                    let (shared_state, on_progress) = (self.shared.get(), &mut || ());
                    let search = shared_state.map(|shared_state| {
                        maker_breaker::search::Search::new(shared_state, &thread_group, on_progress)
                    });
                    writer.write_certificate(&root, &certificate, search)?
                }
            };
        }
        let zone = Zone { inner: zone.inner.resize(), outer: zone.outer.resize() };
        Ok(ProofSummary { zone, version })
    }

    /// Returns the no-win certificate for `key`, or `None` if the df-pn search proves it.
    fn find_certificate(&self, key: Key<C>, monitor: &SearchMonitor) -> Option<NoWinCertificate> {
        if self.table.get(&key).is_some_and(|cached_entry| !cached_entry.is_open()) {
            return None;
        }
        let unlimited_budget =
            Budget { monitor, node_budget: u64::MAX, thread_count: 1, on_progress: &mut || () };
        self.solve_key(key, unlimited_budget)?;
        let (certificate, node) = (self.certificates.get(&key)?, Node::new(&self.geometry, key));
        // Prefer a pairing or a short df-pn proof to a tiling, because they need only format
        // version 1.
        let pairing = match certificate.strategy {
            DefenceStrategy::Tiling(_) => {
                let mut short_budget = Budget {
                    monitor,
                    node_budget: SHORT_SLICE,
                    thread_count: 1,
                    on_progress: &mut || (),
                };
                let pairing = self.search_pairing(&node, u64::MAX, monitor);
                if pairing.is_none()
                    && self.run_dfpn(&node, SHORT_SLICE, &mut short_budget).is_some()
                {
                    return None;
                }
                pairing
            }
            DefenceStrategy::MakerBreaker if Self::HAS_BREAKER => {
                let pairs = maker_breaker::api::find_pairing(
                    self.get_shared_state(),
                    &node,
                    certificate.block,
                );
                pairs.map(|pairs| NoWinCertificate {
                    block: certificate.block,
                    strategy: DefenceStrategy::Pairing(pairs),
                })
            }
            _ => None,
        };
        Some(pairing.unwrap_or(certificate))
    }
}
