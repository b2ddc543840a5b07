use super::search::SearchArgs;
use crate::exit::{self, Status};
use crate::terminal::progress::ProgressDisplay;
use crate::terminal::{Palette, format};
use anyhow::Result;
use noughts_api::analysis;
use noughts_engine::{Analysis, Estimate};
use noughts_output::{AnalysisResult, Search, SearchResult, format_analysis};
use std::io;
use std::time::Duration;

const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(10);
const EXAMPLES: &str = "\
Examples:
  noughts analyse x../.o./...
  noughts analyse \"[['X','O',None],[None,'X',None],[None,None,'O']]\"
  noughts analyse --game 6,5,4 --moves c3 --time 2
  noughts analyse --input game.psq";

/// Show what every move is worth
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Analyse {
    #[command(flatten)]
    search: SearchArgs,
}

impl Analyse {
    pub fn run(self) -> Result<Status> {
        let search = self.search;
        let (time_limit, stop) =
            (search.time.unwrap_or(DEFAULT_TIME_LIMIT), exit::create_interrupt_token());
        if let Some(path) = &search.input {
            return search.run_batch(path, Search::Analyse { time_limit, stop });
        }
        let position = search.position_args.parse_position()?;
        let (mut live, live_palette) =
            (ProgressDisplay::new(), Palette::from_stream(&io::stderr()));
        let mut show_progress = |analysis: &Analysis, estimate: Option<&Estimate>| {
            let footer =
                format!("Analysing: {}", format::format_search_statistics(&analysis.solution));
            live.show(|| {
                [format_analysis(&position, analysis, estimate, live_palette), vec![footer]]
                    .concat()
            });
        };
        let solver = search.create_solver(search.memory);
        let (analysis, estimate) =
            analysis::analyse_position(solver, &position, time_limit, &stop, &mut show_progress);
        live.clear();
        let result = SearchResult::Analysis(AnalysisResult { analysis, estimate });
        search.print_result(
            &mut io::stdout(),
            Palette::from_stream(&io::stdout()),
            &position,
            &result,
        )
    }
}
