//! The `noughts` command line: its commands, the terminal interface, Gomocup and the server.
//!
//! It is a library only so that both executables and the Python package can share it. Build on
//! `noughts-engine` instead.

#![doc(hidden)]

mod assets;
mod commands;
mod exit;
mod gomocup;
mod junit;
mod server;
mod signals;
mod terminal;

pub use assets::BOOK;

use clap::Parser;
use std::ffi::OsString;
use std::process::ExitCode;

/// Runs the command that the program's arguments name.
pub fn main() -> ExitCode {
    run_command_line(std::env::args_os().collect()).into()
}

/// Runs `noughts gomocup`, and ignores the program's arguments.
pub fn run_pbrain() -> ExitCode {
    run_command_line(vec!["noughts".into(), "gomocup".into()]).into()
}

/// Runs the command line in `arguments`, whose first item is the program's name. Returns the exit
/// code.
pub fn run_command_line(arguments: Vec<OsString>) -> u8 {
    signals::catch_file_size_signal().ok();
    let cli = commands::Cli::parse_from(commands::escape_position_argument(arguments));
    exit::to_exit_code(cli.run())
}
