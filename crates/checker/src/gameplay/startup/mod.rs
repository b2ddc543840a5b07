//! Crawls a program's menus and prompts to find each state in which it requests the first move.

mod board_sizes;
mod coverage;
pub mod crawler;
pub mod literals;
mod menus;
mod option_parser;
mod prompt_detection;
mod prompts;
pub mod results;
pub mod start_state;
