//! The tunable search parameters. They affect only playing strength, and are tuned by self-play.

/// Declares each parameter with its default value and its tuning step.
macro_rules! declare_parameters {
    ($($(#[$doc:meta])* $name:ident = $value:literal by $step:literal;)*) => {
        /// Scores and logits are in units of 1/200 of a logit, and depths in units of 1/32 of a
        /// ply.
        #[derive(Clone, Copy)]
        pub struct SearchParameters {
            $($(#[$doc])* pub $name: i32,)*
        }

        impl Default for SearchParameters {
            fn default() -> Self {
                Self { $($name: $value,)* }
            }
        }

        #[cfg(feature = "internals")]
        impl SearchParameters {
            /// Returns each parameter's name, value and tuning step.
            pub fn list_tunables(&mut self) -> Vec<(&'static str, &mut i32, i32)> {
                vec![$((stringify!($name), &mut self.$name, $step),)*]
            }
        }
    };
}

declare_parameters! {
    /// Razoring: a node fails low if its evaluation is this far below beta.
    razor_margin = 150 by 60;
    /// The increase of `razor_margin` per squared ply of depth.
    razor_margin_growth = 90 by 40;
    /// Reverse futility pruning: the margin above beta, per ply of depth.
    futility_margin = 80 by 30;
    /// A null move is searched if the evaluation exceeds beta by this margin.
    null_move_margin = 10 by 60;
    /// The depth reduction of a null move, in addition to one fifth of the depth.
    null_move_reduction = 82 by 24;
    /// The depth consumed by a move that makes an open three.
    three_depth_cost = 26 by 8;
    /// The depth consumed by a move that makes a four, including the forced block.
    four_depth_cost = 35 by 10;
    /// The depth consumed by a move that defends against a threat.
    defence_depth_cost = 17 by 8;
    /// The depth below zero to which a threatened node is still expanded.
    threat_extension = 38 by 20;
    /// Internal iterative reduction: the depth subtracted if the table has no move.
    no_table_move_reduction = 14 by 12;
    /// The table move is singular if every other move scores at least this much lower.
    singular_margin = 80 by 30;
    /// The depth extension of a singular move.
    singular_extension = 24 by 14;
    /// The number of moves searched at a quiet node of depth 0.
    min_move_count = 4 by 2;
    /// The increase of the move-count limit per squared ply of depth, in sixteenths of a move.
    move_count_growth = 6 by 4;
    /// A move is pruned if its logit is more than this below the highest logit.
    max_logit_gap = 400 by 120;
    /// The increase of `max_logit_gap` per ply of depth.
    logit_gap_growth = 105 by 40;
    /// The reduction per unit of log2(move index) × log2(depth in plies).
    late_move_reduction_rate = 6 by 2;
    /// The reduction per logit of the gap to the highest logit.
    logit_gap_reduction_rate = 16 by 6;
    /// The amount subtracted from the reduction at a PV node.
    pv_reduction_discount = 12 by 14;
    /// The additional reduction of a move that makes no threat.
    quiet_reduction = 8 by 10;
    /// The additional reduction of a four that makes no other pattern.
    plain_four_reduction = 27 by 16;
    /// The logit bonus of the killer move.
    killer_bonus = 180 by 80;
    /// The logit bonus of the countermove.
    countermove_bonus = 115 by 80;
    /// The logit bonus of a move with the maximum history score.
    history_bonus = 300 by 120;
}
