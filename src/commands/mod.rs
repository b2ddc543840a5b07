//! The command line, with one module for each command.

mod analyse;
mod book;
mod check;
mod play;
mod search;
mod serve;
mod solve;
mod trace;
mod verify;

use crate::exit::Status;
use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use std::ffi::OsString;
use std::io::{self, Write};

const EXAMPLES: &str = "\
Examples:
  noughts                          play in the browser
  noughts play --level medium      play in the terminal
  noughts analyse x../.o./...      what every move is worth
  noughts solve --game 7,7,5       who wins five in a row on 7×7
  noughts check tictactoe.py       test your own bot on every position

Exit status: 0 done; 1 the bot is flawed or the proof invalid; 2 bad input; 3 a limit or an
interruption came first.";

/// Perfect play for tic-tac-toe and every m,n,k game. With no command, opens the game in a browser.
#[derive(Parser)]
#[command(name = "noughts", version, after_help = EXAMPLES, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Serve(serve::Serve),
    Play(play::Play),
    #[command(visible_alias = "analyze")]
    Analyse(analyse::Analyse),
    Solve(solve::Solve),
    Verify(verify::Verify),
    Book(book::Book),
    Trace(trace::Trace),
    Check(Box<check::Check>),
    /// Play gomoku by the Gomocup protocol, on stdin and stdout
    #[command(after_help = "Example:\n  printf 'START 15\\nBEGIN\\n' | noughts gomocup")]
    Gomocup,
    /// Print completions for a shell
    #[command(
        after_help = "Example:\n  noughts completions bash > ~/.local/share/bash-completion/completions/noughts"
    )]
    Completions {
        shell: clap_complete::Shell,
    },
    /// Print the manual page
    #[command(after_help = "Example:\n  noughts man | man -l -")]
    Man,
}

impl Cli {
    pub fn run(self) -> Result<Status> {
        match self.command.unwrap_or(Command::Serve(serve::Serve::default())) {
            Command::Serve(command) => return command.run(),
            Command::Play(command) => return command.run(),
            Command::Analyse(command) => return command.run(),
            Command::Solve(command) => return command.run(),
            Command::Verify(command) => return command.run(),
            Command::Book(command) => return command.run(),
            Command::Trace(command) => return command.run(),
            Command::Check(command) => return command.run(),
            Command::Gomocup => crate::gomocup::serve(io::stdin(), io::stdout())?,
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "noughts", &mut script);
                io::stdout().write_all(&script)?;
            }
            Command::Man => write_man_page(&mut io::stdout())?,
        }
        Ok(Status::Done)
    }
}

/// Writes one roff page, with a section for each command.
fn write_man_page(output: &mut dyn Write) -> io::Result<()> {
    let mut cli_command = Cli::command().disable_help_subcommand(true);
    cli_command.build();
    let page = clap_mangen::Man::new(cli_command.clone());
    page.render_title(output)?;
    page.render_name_section(output)?;
    page.render_synopsis_section(output)?;
    let mut write_section = |title: String, text: &str| {
        let lines: Vec<String> = text
            .lines()
            .map(|line| format!("\\&{}", line.replace('\\', "\\e").replace('-', "\\-")))
            .collect();
        writeln!(output, ".SH \"{title}\"\n.nf\n{}\n.fi", lines.join("\n"))
    };
    write_section(
        "DESCRIPTION".into(),
        &cli_command.clone().term_width(72).render_help().to_string(),
    )?;
    for command in cli_command.get_subcommands() {
        write_section(
            format!("NOUGHTS {}", command.get_name().to_uppercase()),
            &command.clone().term_width(72).render_long_help().to_string(),
        )?;
    }
    Ok(())
}

/// Moves a position that starts with `-` behind a `--`, so that clap does not parse it as a flag.
pub fn escape_position_argument(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let takes_position = arguments.get(1).is_some_and(|name| {
        ["play", "analyse", "analyze", "solve", "trace"].iter().any(|command| name == command)
    });
    if !takes_position || arguments.iter().any(|argument| argument == "--") {
        return arguments;
    }
    let is_position = |index: &usize| {
        let (text, previous_argument) =
            (arguments[*index].to_string_lossy(), &arguments[*index - 1]);
        let name = text.trim_start_matches('-');
        let is_flag_name = name.starts_with(char::is_alphabetic)
            && name
                .chars()
                .take(2)
                .any(|character| character.is_ascii_lowercase() && !"xob".contains(character));
        text.len() > 2
            && text.starts_with('-')
            && !is_flag_name
            && previous_argument != "--marks"
            && previous_argument != "--tree"
    };
    if let Some(index) = (2..arguments.len()).find(is_position) {
        let position = arguments.remove(index);
        arguments.extend(["--".into(), position]);
    }
    arguments
}
