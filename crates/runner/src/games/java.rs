//! Builds a Java game together with its adapter, which plays every game in one JVM.

use super::compiler::Compiler;
use crate::discovery::{FileKind, GameEntry, SourceFile};
use anyhow::{Result, bail, ensure};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Calls that exit the JVM, sleep or use randomness are redirected to
/// `java/noughts/SystemStubs.java`.
const REDIRECTED_CALLS: [(&str, &str); 15] = [
    ("System.exit(", "noughts.SystemStubs.exit("),
    ("Thread.sleep(", "noughts.SystemStubs.sleep("),
    ("TimeUnit.SECONDS.sleep(", "noughts.SystemStubs.sleep("),
    ("TimeUnit.MILLISECONDS.sleep(", "noughts.SystemStubs.sleep("),
    ("Math.random(", "noughts.SystemStubs.random("),
    ("new Random()", "noughts.SystemStubs.getRandom()"),
    ("new java.util.Random()", "noughts.SystemStubs.getRandom()"),
    ("new Random(System.currentTimeMillis())", "noughts.SystemStubs.getRandom()"),
    ("new Random(System.nanoTime())", "noughts.SystemStubs.getRandom()"),
    ("ThreadLocalRandom.current().next", "noughts.SystemStubs.getRandom().next"),
    ("Collections.shuffle(", "noughts.SystemStubs.shuffle("),
    ("new ProcessBuilder(\"cmd\"", "noughts.SystemStubs.createNoOpProcess(\"cmd\""),
    ("RandomGenerator.getDefault()", "noughts.SystemStubs.getRandom()"),
    ("System.console()", "new noughts.Console()"),
    ("Runtime.getRuntime().exec(\"cls\")", "noughts.SystemStubs.createNoOpProcess().start()"),
];
/// These flags shorten startup and keep the heap within the sandbox's memory limit. Classes are
/// reloaded for each game, so the optimising JIT compiler would cost more time than it saves.
pub const JVM_FLAGS: [&str; 5] =
    ["-Xmx1g", "-XX:-UsePerfData", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xshare:auto"];

/// Compiles `entry` with `compiler`, and returns the command line that runs the adapter. Fails with
/// the output of `javac` if compilation fails.
pub fn build_game(entry: &GameEntry, compiler: &Compiler) -> Result<Vec<OsString>> {
    let entry_file = &entry.entry_files[0];
    let mut files: Vec<&SourceFile> =
        entry.directory_files.iter().filter(|file| file.kind == FileKind::Java).collect();
    // Of two classes with one name, the nearer to `entry_file` is written last and overwrites the other.
    files.sort_by_key(|file| std::cmp::Reverse(entry_file.get_path_distance(file)));
    for file in files.iter().copied().chain([entry_file]) {
        compiler.write_file(&get_source_path(file), &redirect_calls(&file.text))?;
    }
    let run_javac = |files: &[&SourceFile]| {
        let mut command = Command::new("javac");
        command
            .current_dir(compiler.build_directory)
            .args(JVM_FLAGS.map(|flag| format!("-J{flag}")));
        command.args([
            "-encoding",
            "UTF-8",
            "-nowarn",
            "-proc:none",
            "-d",
            "classes",
            "-sourcepath",
        ]);
        command.arg(std::env::join_paths(["src", "java"])?).arg("java/noughts/Host.java");
        command.args(files.iter().map(|file| compiler.build_directory.join(get_source_path(file))));
        compiler.run(command)
    };
    std::fs::create_dir_all(compiler.build_directory.join("classes"))?;
    // `javac` resolves a class automatically only if its file has the class's name.
    let siblings: Vec<&SourceFile> = files
        .into_iter()
        .filter(|file| file.path.parent() == entry_file.path.parent() && !file.has_main())
        .collect();
    if let Some(error_message) = run_javac(&[entry_file])?
        && (siblings.is_empty() || run_javac(&[&[entry_file], &siblings[..]].concat())?.is_some())
    {
        // JDK 21 to 24 call a compact source file a preview feature.
        let is_too_old = is_compact_source_file(entry_file)
            && ["enum, or record expected", "or enum expected", "preview"]
                .iter()
                .any(|symptom| error_message.contains(symptom));
        ensure!(
            !is_too_old,
            "{} has a main method outside any class, which needs JDK 25 or later, and the javac on \
             the PATH is older",
            entry.list_file_names()[0]
        );
        bail!("{error_message}");
    }
    let class_directory = compiler.build_directory.join("classes");
    let mut command: Vec<OsString> =
        ["java"].iter().chain(&JVM_FLAGS).map(OsString::from).collect();
    command.extend([
        "-Djava.awt.headless=true".into(),
        "-Dfile.encoding=UTF-8".into(),
        "-cp".into(),
        class_directory.clone().into(),
    ]);
    command.extend(["noughts.Host".into(), class_directory.into()]);
    let package = parse_package(entry_file).map(|name| format!("{name}.")).unwrap_or_default();
    let class_names = [get_implicit_class_name(entry_file)]
        .into_iter()
        .chain(parse_names_after(&entry_file.text, "class ").map(String::from));
    let class_names: Vec<String> = class_names.map(|name| format!("{package}{name}")).collect();
    command.push(class_names.join(",").into());
    Ok(command)
}

pub fn redirect_calls(text: &str) -> String {
    let text = text
        .replace("java.lang.Math.", "Math.")
        .replace("java.lang.Thread.sleep(", "Thread.sleep(");
    let text = if text.contains("System.console()") {
        text.replace("java.io.Console", "noughts.Console")
            .replace("import module java.base;", "import module java.base; import noughts.Console;")
            .replace("import java.io.*;", "import java.io.*; import noughts.Console;")
    } else {
        text
    };
    let text = text.lines().map(strip_ide_annotations).collect::<Vec<_>>().join("\n");
    REDIRECTED_CALLS.iter().fold(text, |text, (call, replacement)| {
        // A call that is qualified with its package is left unchanged.
        let pieces: Vec<&str> = text.split(call).collect();
        let mut joined = pieces[0].to_owned();
        for piece in &pieces[1..] {
            let is_unqualified = !joined
                .ends_with(|character: char| character.is_alphanumeric() || character == '.');
            joined.extend([*if is_unqualified { replacement } else { call }, piece]);
        }
        joined
    })
}

/// Removes from `line` the annotations that IDEs add from their own libraries, which have no effect
/// at run time.
fn strip_ide_annotations(line: &str) -> String {
    let is_ide_import = ["import com.sun.istack", "import org.jetbrains.annotations"]
        .iter()
        .any(|prefix| line.starts_with(prefix));
    if is_ide_import {
        String::new()
    } else {
        line.replace("@NotNull", "").replace("@Nullable", "")
    }
}

/// Returns the stem of `file` as an identifier. A compact source file's class has that name.
fn get_implicit_class_name(file: &SourceFile) -> String {
    let name = file.get_stem().replace(|character: char| !character.is_alphanumeric(), "_");
    if name.starts_with(char::is_numeric) { format!("_{name}") } else { name }
}

/// Whether `file` declares `main` outside any braces, as Java 25 allows.
fn is_compact_source_file(file: &SourceFile) -> bool {
    file.text.split_once("void main").is_some_and(|(preceding_text, _)| {
        preceding_text.matches('{').count() == preceding_text.matches('}').count()
            && !preceding_text.contains("public class")
    })
}

fn parse_names_after<'a>(text: &'a str, keyword: &'a str) -> impl Iterator<Item = &'a str> {
    let code_lines = text.lines().filter(|line| !line.trim_start().starts_with(['/', '*']));
    let suffixes =
        code_lines.filter_map(move |line| Some(line.split_once(keyword)?.1.trim_start()));
    suffixes.filter_map(|suffix| {
        suffix
            .split(|character: char| !character.is_alphanumeric() && !"_$.".contains(character))
            .next()
    })
}

fn parse_package(file: &SourceFile) -> Option<&str> {
    let line = file.text.lines().find(|line| line.trim_start().starts_with("package "))?;
    parse_names_after(line, "package ").next().filter(|name| !name.starts_with('.'))
}

/// Returns the path at which `javac` expects `file`, from its package and public class, whatever
/// its actual name.
pub fn get_source_path(file: &SourceFile) -> PathBuf {
    let public_lines = file.text.lines().filter(|line| line.starts_with("public "));
    let public_class =
        public_lines.filter_map(|line| parse_names_after(line, "class ").next()).next();
    let package_directory =
        Path::new("src").join(parse_package(file).unwrap_or_default().replace('.', "/"));
    package_directory
        .join(format!("{}.java", public_class.map_or(get_implicit_class_name(file), String::from)))
}
