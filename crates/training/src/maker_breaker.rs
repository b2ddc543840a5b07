//! Trains the Maker–Breaker search's cost network from random weights.
//!
//! Each round samples pairs of sibling kernels, and labels each by a short search with the current
//! network: the evaluations performed plus the estimated remaining cost. The labels of hard kernels
//! are thus bootstrapped from the estimates for easier ones.

use anyhow::{Result, ensure};
use fastrand::Rng;
use noughts_engine::Limits;
use noughts_engine::internals::BitSet;
use noughts_engine::internals::SearchMonitor;
use noughts_engine::internals::dfpn::geometry::Geometry;
use noughts_engine::internals::dfpn::node::{Key, Node, UNLIMITED};
use noughts_engine::internals::dfpn::parallel::ThreadGroup;
use noughts_engine::internals::maker_breaker::blocks::{self, DefenderNode};
use noughts_engine::internals::maker_breaker::dfpn;
use noughts_engine::internals::maker_breaker::features;
use noughts_engine::internals::maker_breaker::game::Game;
use noughts_engine::internals::maker_breaker::network::{
    FEATURE_COUNT, Features, HIDDEN_UNIT_COUNT, Network,
};
use noughts_engine::internals::maker_breaker::potentials::CellPotentials;
use noughts_engine::internals::maker_breaker::regrouping;
use noughts_engine::internals::maker_breaker::search::{CanonicalKernel, Search, SharedState};
use noughts_engine::internals::maker_breaker::table_entry::{KernelTable, MAKER_WIN};

/// The training games, none of which is a long benchmark. The small ones fit one word of cells.
const SMALL_GAMES: [&str; 4] = ["8,7,5", "9,6,5", "10,5,5", "7,4,4"];
const LARGE_GAMES: [&str; 4] = ["10,7,5", "14,5,5", "11,10,6", "11,6,5"];
/// A kernel with a lower estimate is searched to completion, or for twice this many evaluations.
const MAX_EASY_COST: f32 = 256.0;
/// The label of a Maker win is its estimate plus `LOSS_PENALTY`. Labels are capped at
/// `MAX_LABEL`.
const LOSS_PENALTY: f32 = 3.0;
const MAX_LABEL: f32 = 36.0;
const EPOCH_COUNT: usize = 30;
const BATCH_SIZE: usize = 16;
const LEARNING_RATE: f32 = 0.004;
/// The search compares siblings, so the error in their difference has a higher weight.
const PAIRWISE_LOSS_WEIGHT: f32 = 2.0;

/// Two sibling kernels, each with the base-2 logarithm of its cost.
type Example = [(Features, f32); 2];

/// The network's parameters as rows: input weights, biases, and output weights.
type WeightRows<T> = [[T; HIDDEN_UNIT_COUNT]; FEATURE_COUNT + 2];

struct ExampleGenerator<const C: usize, const L: usize> {
    shared: SharedState<C, L>,
    root: CanonicalKernel<C, L>,
    monitor: SearchMonitor,
}

impl<const C: usize, const L: usize> ExampleGenerator<C, L> {
    fn new(game: &str, network: &Network) -> Self {
        let geometry = Geometry::new(game.parse().unwrap());
        let shared = SharedState { network: network.clone(), ..SharedState::new(&geometry, 0) };
        let key = Key { stones: [BitSet::EMPTY; 2], mover: 0, horizon: UNLIMITED };
        let game = Game::from_node(&shared.hypergraph, &Node::new(&geometry, key));
        let root = CanonicalKernel {
            game,
            group_starts: BitSet::EMPTY,
            symmetry: 0,
            cells: game.cells,
            cost: MAKER_WIN,
        };
        Self { shared, root, monitor: SearchMonitor::start(&Limits::none()) }
    }

    fn collect_examples(
        mut self,
        evaluation_budget: u64,
        examples: &mut Vec<Example>,
        rng: &mut Rng,
    ) {
        let mut kernel = self.root;
        while self.monitor.get_node_count() < evaluation_budget {
            let siblings = self.sample_siblings(&kernel, rng);
            // The minimum of several samples is biased towards the blocks that the search would
            // choose.
            let mut sample_index = |sample_count: usize| {
                (0..sample_count).map(|_| rng.usize(..siblings.len())).min().unwrap()
            };
            if siblings.len() >= 2 {
                let first_index = sample_index(3);
                let second_index =
                    (first_index + 1 + sample_index(2) % (siblings.len() - 1)) % siblings.len();
                examples.push([
                    self.compute_label(&siblings[first_index]),
                    self.compute_label(&siblings[second_index]),
                ]);
            }
            kernel = if siblings.is_empty() { self.root } else { siblings[sample_index(6)] };
        }
    }

    /// Returns the kernels after one random attack, biased towards high potential, and up to six
    /// blocks, by ascending cost.
    fn sample_siblings(
        &mut self,
        kernel: &CanonicalKernel<C, L>,
        rng: &mut Rng,
    ) -> Vec<CanonicalKernel<C, L>> {
        self.shared.table = KernelTable::new(0);
        let (thread_group, on_progress) =
            (ThreadGroup::new(&self.monitor, u64::MAX, 1), &mut || ());
        let (hypergraph, mut search) =
            (&self.shared.hypergraph, Search::new(&self.shared, &thread_group, on_progress));
        let attacker_node = dfpn::prepare_attacker_node(&mut search, kernel, 60);
        let attacks: Vec<usize> =
            kernel.game.find_undominated_attacks(hypergraph).into_iter().collect();
        let samples = (0..rng.usize(1..5)).filter_map(|_| rng.choice(&attacks).copied());
        let Some(attack) =
            CellPotentials::from_game(hypergraph, &kernel.game).find_max_cell(samples.collect())
        else {
            return Vec::new();
        };
        let mut defender_node =
            DefenderNode::new(hypergraph, kernel.game.after_attack(hypergraph, attack));
        // Resetting the threshold evaluates more blocks than the search would.
        for _ in 0..2 {
            defender_node.widening_threshold = 0.0;
            if blocks::widen_blocks(&mut search, &attacker_node, &mut defender_node).is_some()
                && rng.bool()
            {
                return Vec::new();
            }
        }
        let mut siblings: Vec<_> =
            defender_node.blocks.iter().take(6).map(|block| block.kernel).collect();
        siblings.retain(|kernel| kernel.cost.log2() < MAX_LABEL);
        siblings.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        siblings
    }

    fn compute_label(&mut self, kernel: &CanonicalKernel<C, L>) -> (Features, f32) {
        self.shared.table = KernelTable::new(1 << 20);
        let evaluation_count =
            if kernel.cost < MAX_EASY_COST { 2 * MAX_EASY_COST as u64 } else { u64::MAX };
        let (thread_group, on_progress) =
            (ThreadGroup::new(&self.monitor, evaluation_count, 1), &mut || ());
        let mut search = Search::new(&self.shared, &thread_group, on_progress);
        search.reducer.compute_matching(&self.shared.hypergraph, &kernel.game, kernel.group_starts);
        regrouping::run_hill_climbing(&mut search.reducer.matching);
        let features = features::extract_features(
            &self.shared.hypergraph,
            &kernel.game,
            &search.reducer.matching,
        );
        let remaining_cost = if kernel.cost < MAX_EASY_COST {
            dfpn::search_node(&mut search, kernel, MAKER_WIN).cost
        } else {
            dfpn::estimate_cost(&mut search, kernel)
        };
        let label = if remaining_cost == MAKER_WIN {
            kernel.cost.log2() + LOSS_PENALTY
        } else {
            (search.evaluation_count as f32 + remaining_cost).max(2.0).log2()
        };
        (features, label.min(MAX_LABEL))
    }
}

/// Returns a random network, except for one unit that increases with deficiency and potential.
fn create_initial_network(rng: &mut Rng) -> Network {
    let mut sample_noise = |size: f32| [(); HIDDEN_UNIT_COUNT].map(|()| (rng.f32() - 0.5) * size);
    let inputs = [(); FEATURE_COUNT].map(|()| sample_noise(0.6));
    let mut network =
        Network { inputs, biases: [0.0; HIDDEN_UNIT_COUNT], outputs: sample_noise(0.06) };
    for weights in &mut network.inputs {
        weights[0] = 0.0;
    }
    (network.inputs[0][0], network.inputs[11][0], network.outputs[0]) = (3.0, 1.0, 1.0);
    network
}

/// Returns the gradients of a clipped squared error, with the features centred on `feature_means`.
fn compute_gradients(
    network: &Network,
    batch: &[Example],
    feature_means: &Features,
) -> WeightRows<f32> {
    let mut gradients = [[0.0; HIDDEN_UNIT_COUNT]; FEATURE_COUNT + 2];
    for example in batch {
        let errors = example.map(|(features, label)| network.predict_log_cost(&features) - label);
        for (side, (features, _)) in example.iter().enumerate() {
            let difference = errors[side] - errors[1 - side];
            let error =
                errors[side].clamp(-2.0, 2.0) + PAIRWISE_LOSS_WEIGHT * difference.clamp(-1.0, 1.0);
            for (unit, activation) in network.compute_activations(features).into_iter().enumerate()
            {
                let hidden_gradient =
                    if activation > 0.0 { error * network.outputs[unit] } else { 0.0 };
                for feature in 0..FEATURE_COUNT {
                    gradients[feature][unit] +=
                        hidden_gradient * (features[feature] - feature_means[feature]);
                }
                gradients[FEATURE_COUNT][unit] += hidden_gradient;
                gradients[FEATURE_COUNT + 1][unit] += error * activation;
            }
        }
    }
    gradients
}

/// Trains `network` by Adam, with a learning rate that decays linearly to zero.
fn train_network(network: &mut Network, examples: &mut [Example], rng: &mut Rng) {
    let compute_mean = |feature: usize| {
        examples.iter().map(|pair| pair[0].0[feature]).sum::<f32>() / examples.len() as f32
    };
    let feature_means: Features = std::array::from_fn(compute_mean);
    let mut moments: WeightRows<(f32, f32)> = [[(0.0, 0.0); HIDDEN_UNIT_COUNT]; FEATURE_COUNT + 2];
    for epoch in 0..EPOCH_COUNT {
        rng.shuffle(examples);
        let rate = LEARNING_RATE * (1.0 - epoch as f32 / EPOCH_COUNT as f32);
        for batch in examples.chunks(BATCH_SIZE) {
            for (row, gradients) in
                compute_gradients(network, batch, &feature_means).into_iter().enumerate()
            {
                for (unit, gradient) in gradients.into_iter().enumerate() {
                    let (first_moment, second_moment) = &mut moments[row][unit];
                    *first_moment = *first_moment * 0.9 + gradient * 0.1;
                    *second_moment = *second_moment * 0.99 + gradient * gradient * 0.01;
                    let step = rate * *first_moment / (second_moment.sqrt() + 1e-6);
                    if row < FEATURE_COUNT {
                        network.inputs[row][unit] -= step;
                        network.biases[unit] += step * feature_means[row];
                    } else if row == FEATURE_COUNT {
                        network.biases[unit] -= step;
                    } else {
                        network.outputs[unit] -= step;
                    }
                }
            }
        }
    }
}

fn compute_mean_error(network: &Network, examples: &[Example]) -> f32 {
    let errors = examples
        .as_flattened()
        .iter()
        .map(|(features, label)| (network.predict_log_cost(features) - label).abs());
    errors.sum::<f32>() / (2 * examples.len()) as f32
}

/// Trains for `round_count` rounds, each of which spends about `evaluation_budget` evaluations on
/// every game's examples, and prints the network.
///
/// # Errors
///
/// If the mean error of the last round is not below that of the first.
pub fn train_cost_network(round_count: u32, evaluation_budget: u64) -> Result<()> {
    let mut rng = Rng::with_seed(1);
    let (mut network, mut previous_examples) = (create_initial_network(&mut rng), Vec::new());
    let mut errors = Vec::new();
    for _ in 0..round_count {
        let mut new_examples = Vec::new();
        for game in SMALL_GAMES {
            ExampleGenerator::<1, 2>::new(game, &network).collect_examples(
                evaluation_budget,
                &mut new_examples,
                &mut rng,
            );
        }
        for game in LARGE_GAMES {
            ExampleGenerator::<2, 6>::new(game, &network).collect_examples(
                evaluation_budget,
                &mut new_examples,
                &mut rng,
            );
        }
        errors.push(compute_mean_error(&network, &new_examples));
        let mut examples = [previous_examples, new_examples.clone()].concat();
        train_network(&mut network, &mut examples, &mut rng);
        previous_examples = new_examples;
    }
    println!("The mean error on each round's new labels, in bits: {errors:.2?}\n{network:.3?}");
    ensure!(errors.last() < errors.first(), "mean error did not decrease: {errors:?}");
    Ok(())
}
