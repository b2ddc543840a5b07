//! Builds a C or C++ game together with its adapter, which forks at every prompt.

use super::compiler::Compiler;
use crate::discovery::{FileKind, GameEntry, SourceFile, get_extension};
use anyhow::{Result, bail, ensure};
use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::Command;

/// Headers that only Windows compilers provide. `native/windows.h` replaces all of them.
const WINDOWS_HEADERS: [&str; 12] = [
    "conio.h",
    "direct.h",
    "dos.h",
    "io.h",
    "mmsystem.h",
    "pch.h",
    "process.h",
    "stdafx.h",
    "tchar.h",
    "wincon.h",
    "windows.h",
    "winuser.h",
];
/// Lowercase text that only a program for Windows contains.
const WINDOWS_IDIOMS: [&str; 5] = ["conio.h", "windows.h", "scanf_s", "\"cls\"", "(\"pause"];
/// Functions that `native/windows_console.h` defines unless the program does.
const OPTIONAL_FUNCTIONS: [&str; 6] =
    ["delay", "gotoxy", "max", "min", "textbackground", "textcolor"];

/// The standard of each attempt to build. `2x` and `2b` name C23 and C++23 in older compilers too.
const C_STANDARDS: [&str; 3] = ["gnu11", "gnu2x", "gnu11"];
const CPP_STANDARDS: [&str; 4] = ["gnu++17", "gnu++2b", "gnu++17", "gnu++14"];
/// GCC 14 and Clang 16 turned these warnings into errors. A compiler ignores those that it lacks.
const PERMISSIVE_C_FLAGS: [&str; 9] = [
    "-fcommon",
    "-Wno-declaration-missing-parameter-type",
    "-Wno-implicit-function-declaration",
    "-Wno-implicit-int",
    "-Wno-incompatible-function-pointer-types",
    "-Wno-incompatible-pointer-types",
    "-Wno-int-conversion",
    "-Wno-return-mismatch",
    "-Wno-return-type",
];

/// The random number engines of C++'s `<random>`.
const RANDOM_ENGINES: [&str; 4] = ["random_device", "random_engine", "mt19937", "minstd_rand"];

/// Compiles `entry` with `compiler`, and returns the command line that runs the adapter. Fails on
/// Windows, or with the compiler's output if compilation fails.
pub fn build_game(entry: &GameEntry, compiler: &Compiler) -> Result<Vec<OsString>> {
    ensure!(
        cfg!(unix),
        "C and C++ games can be played only on Linux and macOS; on Windows, use WSL"
    );
    let entry_file = &entry.entry_files[0];
    let mut files: Vec<&SourceFile> = entry
        .directory_files
        .iter()
        .filter(|file| matches!(file.kind, FileKind::Native | FileKind::Header))
        .collect();
    files.sort_by_key(|file| entry_file.get_path_distance(file));
    for file in files.iter().copied().chain([entry_file]) {
        compiler
            .write_file(&Path::new("src").join(&file.path), &to_portable_source(file, &files))?;
    }
    let is_included = |file: &SourceFile| {
        let name = format!("{}\"", file.path.file_name().unwrap_or_default().display());
        files.iter().any(|includer| {
            includer.text.lines().any(|line| line.contains("#include") && line.contains(&name))
        })
    };
    let is_translation_unit = |file: &&SourceFile| {
        file.kind == FileKind::Native
            && !is_included(file)
            && (file.path == entry_file.path || !file.has_main())
    };
    let source = entry.concatenate_sources();
    compile_adapter(compiler)?;
    let dependency_units: Vec<&SourceFile> =
        entry.program_files.iter().filter(is_translation_unit).collect();
    let Some(error_message) = compile_and_link(&dependency_units, &source, compiler)? else {
        return Ok(vec![compiler.build_directory.join("game").into()]);
    };
    // A source file need not be named after its header.
    let nearby_units: Vec<&SourceFile> = files
        .iter()
        .copied()
        .filter(is_translation_unit)
        .filter(|file| entry_file.get_path_distance(file) <= 4)
        .collect();
    if nearby_units.len() <= dependency_units.len()
        || !error_message.to_lowercase().contains("undefined")
        || compile_and_link(&nearby_units, &source, compiler)?.is_some()
    {
        bail!("{error_message}");
    }
    Ok(vec![compiler.build_directory.join("game").into()])
}

/// Builds `units` of the program whose code is `source`, and returns the error message on failure.
/// A failed build is retried in each other dialect, with `NOUGHTS_MORE_HEADERS` defined. The message
/// and the compiler's log are those of the attempt with the minimum error count.
fn compile_and_link(
    units: &[&SourceFile],
    source: &str,
    compiler: &Compiler,
) -> Result<Option<String>> {
    let is_c =
        units.iter().all(|file| get_extension(&file.path) == "c") && !source.contains("<iostream");
    let standards = if is_c { &C_STANDARDS[..] } else { &CPP_STANDARDS };
    let log_path = compiler.build_directory.join("log");
    let mut failures: Vec<(usize, String, Vec<u8>)> = Vec::new();
    for standard in standards {
        let mut command = build_compile_command(units, is_c, source, compiler);
        command.arg(format!("-std={standard}"));
        command.args((!failures.is_empty()).then_some("-DNOUGHTS_MORE_HEADERS"));
        let Some(message) = compiler.run(command)? else { return Ok(None) };
        let log = fs::read(&log_path)?;
        let log_text = String::from_utf8_lossy(&log);
        let is_link_error = message.to_lowercase().contains("undefined");
        let error_count = if is_link_error { 0 } else { log_text.matches("error").count() };
        // A name such as `byte` or `data` is ambiguous only in later standards.
        let is_independent_of_dialect = !log_text.contains("ambiguous")
            && failures.first().is_some_and(|(_, first_message, _)| *first_message == message);
        failures.push((error_count, message, log));
        // In C, a missing declaration shows only when the program is linked.
        if is_independent_of_dialect || is_link_error && !is_c {
            break;
        }
    }
    let Some((_, message, log)) = failures.into_iter().min_by_key(|failure| failure.0) else {
        return Ok(None);
    };
    fs::write(log_path, log)?;
    Ok(Some(message))
}

fn create_compiler_command(is_c: bool, compiler: &Compiler) -> Command {
    let (environment_variable, default_compiler) = if is_c { ("CC", "cc") } else { ("CXX", "c++") };
    let mut command =
        Command::new(std::env::var_os(environment_variable).unwrap_or(default_compiler.into()));
    command.current_dir(compiler.build_directory).args(["-w", "-D_GNU_SOURCE"]);
    command
}

/// Compiles the adapter's C files, unless an earlier build has. Clang rejects a C++ standard for
/// them, so they cannot share the game's command.
fn compile_adapter(compiler: &Compiler) -> Result<()> {
    if compiler.build_directory.join("libc_stubs.o").exists() {
        return Ok(());
    }
    let mut command = create_compiler_command(true, compiler);
    command.args(["-c", "native/host.c", "native/libc_stubs.c"]);
    compiler.run(command)?.map_or(Ok(()), |error_message| bail!("{error_message}"))
}

/// Optimisation is off, as in the learner's own build, because many programs rely on undefined
/// behaviour.
fn build_compile_command(
    units: &[&SourceFile],
    is_c: bool,
    source: &str,
    compiler: &Compiler,
) -> Command {
    let mut command = create_compiler_command(is_c, compiler);
    command.args(["-o", "game", "-include", "native/microsoft.h"]);
    command.args(if is_c { &PERMISSIVE_C_FLAGS[..] } else { &["-fpermissive"] });
    let is_defined = |name: &&str| {
        ["void", "int", "define"].iter().any(|prefix| {
            ["(", " ("].iter().any(|suffix| source.contains(&format!("{prefix} {name}{suffix}")))
        })
    };
    let defines_bool = source.contains(" bool;") || source.contains("}bool;");
    let own_names =
        OPTIONAL_FUNCTIONS.into_iter().filter(is_defined).chain(defines_bool.then_some("bool"));
    command.args(own_names.map(|name| format!("-DNOUGHTS_OWN_{name}")));
    command.args(units.iter().map(|file| compiler.build_directory.join("src").join(&file.path)));
    if !is_c {
        let uses_random_engine = RANDOM_ENGINES.iter().any(|name| source.contains(name));
        command.arg("native/streams.cpp").args(uses_random_engine.then_some("native/engines.cpp"));
    }
    command.args(["host.o", "libc_stubs.o", "-lm", "-pthread"]);
    command
}

/// Converts `file` for a Unix compiler, preserving line numbers.
fn to_portable_source(file: &SourceFile, all_files: &[&SourceFile]) -> String {
    let is_for_windows = all_files
        .iter()
        .any(|file| WINDOWS_IDIOMS.iter().any(|idiom| file.text.to_lowercase().contains(idiom)));
    let convert_line = |line: &str| match parse_include(line) {
        Some(name) => resolve_include(file, name, all_files).unwrap_or_else(|| line.into()),
        None => {
            let mut line = line.replace("_tmain", "main").replace("_TCHAR", "char");
            if get_extension(&file.path) != "c" || file.text.contains("<iostream") {
                line = line.replace("void main(", "int main(").replace("void main (", "int main (");
            }
            if is_for_windows {
                line = line.replace("fflush(stdin)", "noughts_discard_input()");
            }
            line.replace("std::noughts_", "noughts_")
        }
    };
    file.text.lines().map(|line| convert_line(line) + "\n").collect()
}

fn parse_include(line: &str) -> Option<&str> {
    let remaining_text =
        line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?.trim_start();
    remaining_text.strip_prefix(['<', '"'])?.split(['>', '"']).next()
}

/// Returns an `#include` line for the header `name`, resolved as Windows or an IDE project would:
/// in any directory, ignoring case.
fn resolve_include(includer: &SourceFile, name: &str, all_files: &[&SourceFile]) -> Option<String> {
    let base_name = name.rsplit(['/', '\\']).next()?.to_lowercase();
    let has_base_name = |file: &&&SourceFile| {
        file.path.file_name().is_some_and(|file_name| file_name.eq_ignore_ascii_case(&base_name))
    };
    let root = "../".repeat(includer.path.components().count() - 1);
    match all_files.iter().filter(has_base_name).min_by_key(|file| includer.get_path_distance(file))
    {
        Some(file) if file.path != includer.path => {
            Some(format!("#include \"{root}{}\"", file.get_name()))
        }
        _ if ["iostream.h", "iomanip.h"].contains(&base_name.as_str()) => {
            Some(format!("#include \"{root}../native/iostream.h\""))
        }
        _ => WINDOWS_HEADERS
            .contains(&base_name.as_str())
            .then(|| format!("#include \"{root}../native/windows.h\"")),
    }
}
