use super::verify::run_with_large_stack;
use crate::exit::Status;
use crate::terminal::format::format_with_separators;
use anyhow::{Context, Result, ensure};
use noughts_engine::Rules;
use noughts_engine::book::BookBuilder;
use noughts_io::console::print_to_stderr;
use noughts_io::output::{Format, OutputFile, has_prefix, is_same_file};
use noughts_io::{text::open_bytes, units};
use noughts_verify::{Error, Event, Proved};
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};

const BOOK_FORMAT: Format =
    Format { name: "a book", matches: |file| has_prefix(file, b"noughts-book ") };

/// Make the computer's opening book from a proof that the first player wins
#[derive(clap::Args)]
#[command(after_help = "Example:\n  noughts book gomoku.proof web/gomoku.book")]
pub struct Book {
    /// The proof, from the empty board; `-` is stdin. It is checked as it is read
    proof: PathBuf,

    /// The output path of the book
    file: PathBuf,

    /// The most that the book may take
    #[arg(long, value_name = "SIZE", default_value = "900K", value_parser = units::parse_byte_size)]
    size: usize,

    /// Replace FILE even if it is neither empty nor a book
    #[arg(long)]
    force: bool,
}

impl Book {
    pub fn run(self) -> Result<Status> {
        let name = self.proof.display();
        let output = self.validate_output()?;
        let (verification, builder) = run_with_large_stack(|| self.read_proof())?;
        if let Err(Error::Invalid(reason)) = verification {
            print_to_stderr(format_args!("{name} is invalid, and proves nothing: {reason}"));
            return Ok(Status::Flawed);
        }
        let proved = verification.with_context(|| format!("cannot check {name}"))?;
        let book =
            run_with_large_stack(|| Ok(builder.and_then(|builder| builder.build_book(self.size))))?;
        let (bytes, move_count) = book.with_context(|| {
            format!("a book needs the first player's win from the empty board, not that {proved}")
        })?;
        let file = self.file.display();
        output.write(&bytes)?;
        let (move_count, bytes) =
            (format_with_separators(move_count as u64), format_with_separators(bytes.len() as u64));
        writeln!(
            io::stdout(),
            "Proved: {proved}.\n{file} has {move_count} moves, in {bytes} bytes."
        )?;
        Ok(Status::Done)
    }

    fn validate_output(&self) -> Result<OutputFile> {
        ensure!(self.file != Path::new("-"), "FILE must be a file's name, not `-`");
        let input_path =
            if self.proof == Path::new("-") { Path::new("/dev/stdin") } else { &self.proof };
        let name = self.file.display();
        ensure!(
            !is_same_file(input_path, &self.file),
            "the book would overwrite its proof, {name}"
        );
        OutputFile::new(&self.file, BOOK_FORMAT, self.force)
    }

    fn read_proof(&self) -> Result<(Result<Proved, Error>, Option<BookBuilder>)> {
        let (bytes, mut builder) = (BufReader::new(open_bytes(&self.proof)?), None);
        let builder_slot = &mut builder;
        let verification = noughts_verify::verify_with_listener(bytes, move |claim| {
            let is_first_player_win =
                claim.winner == Some(claim.turn) && !claim.position.contains(['x', 'o']);
            let rules =
                Rules::new(claim.cols, claim.rows, claim.k).ok().filter(|_| is_first_player_win)?;
            let builder = Option::insert(builder_slot, BookBuilder::new(rules));
            Some(Box::new(move |event| record_event(builder, event)))
        });
        Ok((verification, builder))
    }
}

fn record_event(builder: &mut BookBuilder, event: Event) {
    match event {
        Event::Same { steps_back, symmetry } => builder.add_reference(steps_back, symmetry),
        Event::Move { cell, completes_line } => builder.add_winner_move(cell, completes_line),
        Event::Pass => builder.add_winner_pass(),
        Event::Answers(replies) => builder.set_refuted_replies(replies),
        Event::Replies { branches, answered, blocks } => {
            builder.add_loser_node(branches, answered, blocks)
        }
    }
}
