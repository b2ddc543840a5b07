//! Assesses the played games by the criteria for partial credit.

use super::playthrough::find_position;
use super::results::{ExplorationResults, Fault};
use crate::criteria::Criteria;

pub fn assess_games(results: &ExplorationResults) -> Criteria {
    let mut criteria = Criteria::default();
    for position in results.positions.iter().filter_map(find_position) {
        let faults = results.faults.iter().filter(|fault| fault.grid == position.grid);
        let has_error = faults.clone().any(|fault| !fault.is_mistake());
        criteria.add_position(position, faults.clone().any(Fault::is_mistake), has_error);
    }
    let can_lose = results.faults.iter().any(|fault| fault.is_losing() || !fault.is_mistake());
    let is_complete = !results.is_partial && !results.is_stopped;
    Criteria { never_loses: (can_lose || is_complete).then_some(!can_lose), ..criteria }
}
