//! Mutant schemata for C and C++: one program that holds many candidates, and so needs one build.
//!
//! The body of each edited function becomes a `switch` on `VARIANT_FUNCTION`, with a case for each
//! candidate that changes it.

use super::diff::apply_hunks;
use super::program::ProgramFile;
use super::search::Candidate;
use super::syntax::{Code, Dialect};
use std::ops::Range;

/// The C function that returns the index of the candidate to run. The prelude must define it.
const VARIANT_FUNCTION: &str = "noughts_get_variant";

/// One candidate's version of one function.
struct Variant {
    candidate_index: usize,
    file_index: usize,
    /// The bytes of the unpatched body, without its braces.
    body: Range<usize>,
    text: String,
}

pub struct Schemata {
    /// The files' names and unpatched code.
    files: Vec<ProgramFile>,
    variants: Vec<Variant>,
    /// The indices of the candidates that change other code, and so need a build of their own.
    pub separate_indices: Vec<usize>,
}

impl Schemata {
    /// Includes those of `candidates` that change only the bodies of functions in `files`.
    pub fn new(files: &[ProgramFile], candidates: &[Candidate]) -> Self {
        let files: Vec<ProgramFile> = files
            .iter()
            .map(|file| ProgramFile { name: file.name.clone(), text: file.extract_code() })
            .collect();
        let list_bodies = |file: &ProgramFile| {
            let code = Code::parse(file.text.clone(), Dialect::Compiled);
            let outermost_functions = code
                .functions
                .iter()
                .filter(|function| code.get_function_id(function.name_index).is_none());
            let braces = outermost_functions.filter_map(|function| {
                Some((
                    code.tokens.get(function.body.start - 1)?,
                    code.tokens.get(function.body.end)?,
                ))
            });
            braces
                .map(|(open, close)| (open.end..close.start, open.line + 1..close.line + 2))
                .collect::<Vec<_>>()
        };
        let bodies: Vec<_> = files.iter().map(list_bodies).collect();
        let split_candidate = |(candidate_index, candidate): (usize, &Candidate)| {
            let mut located_hunks = Vec::new();
            for hunk in &candidate.hunks {
                let file_index = files.iter().position(|file| file.name == hunk.file)?;
                let (body, _) = bodies[file_index]
                    .iter()
                    .find(|(_, lines)| lines.contains(&(hunk.line as usize)))?;
                located_hunks.push(((file_index, body.clone()), hunk.clone()));
            }
            let build_variant = |group: &[((usize, Range<usize>), _)]| {
                let (file_index, body) = group[0].0.clone();
                let ProgramFile { name, text } = &files[file_index];
                let patched_text = apply_hunks(
                    name,
                    text,
                    &Vec::from_iter(group.iter().cloned().map(|(_, hunk)| hunk)),
                );
                let patched_body = patched_text
                    .strip_prefix(&text[..body.start])?
                    .strip_suffix(&text[body.end..])?;
                Some(Variant { candidate_index, file_index, body, text: patched_body.into() })
            };
            located_hunks
                .chunk_by(|left, right| left.0 == right.0)
                .map(build_variant)
                .collect::<Option<Vec<_>>>()
        };
        let (mut variants, mut separate_indices) = (Vec::new(), Vec::new());
        for (index, candidate) in candidates.iter().enumerate() {
            match split_candidate((index, candidate)) {
                Some(parts)
                    if parts.iter().all(|part| {
                        is_well_scoped(&files[part.file_index].text[part.body.clone()], &part.text)
                    }) =>
                {
                    variants.extend(parts)
                }
                Some(_) => {}
                None => separate_indices.push(index),
            }
        }
        noughts_engine::sorting::sort_by_key(&mut variants, |variant| {
            (variant.file_index, variant.body.start)
        });
        Self { files, variants, separate_indices }
    }

    pub fn contains(&self, candidate_index: usize) -> bool {
        self.variants.iter().any(|variant| variant.candidate_index == candidate_index)
    }

    /// Returns the changed files, each starting with `prelude`.
    pub fn render_files(&self, prelude: &str) -> Vec<ProgramFile> {
        let render_file = |variants: &[Variant]| {
            let ProgramFile { name, text: code } = &self.files[variants[0].file_index];
            let (mut text, mut offset) = (prelude.to_owned(), 0);
            for cases in variants.chunk_by(|left, right| left.body == right.body) {
                let body = cases[0].body.clone();
                text += &format!("{} switch ({VARIANT_FUNCTION}()) {{", &code[offset..body.start]);
                for Variant { candidate_index, text: case, .. } in cases {
                    text += &format!(
                        "\n#line 1 \"candidate-{candidate_index}\"\ncase {candidate_index}: {{{case}\n}} break;"
                    );
                }
                text +=
                    &format!("\n#line 1 \"original\"\ndefault: {{{}\n}} }}", &code[body.clone()]);
                offset = body.end;
            }
            ProgramFile { name: name.clone(), text: text + &code[offset..] }
        };
        self.variants
            .chunk_by(|left, right| left.file_index == right.file_index)
            .map(render_file)
            .collect()
    }

    /// Removes the candidates that a compiler's `log` blames, and returns whether there are any.
    pub fn remove_invalid(&mut self, log: &str) -> bool {
        let parse_index =
            |line: &str| line.strip_prefix("candidate-")?.split(':').next()?.parse().ok();
        let is_blamed = |line: &&str| line.contains("error") || line.contains("required from");
        let indices: Vec<usize> = log.lines().filter(is_blamed).filter_map(parse_index).collect();
        self.variants.retain(|variant| !indices.contains(&variant.candidate_index));
        !indices.is_empty()
    }
}

/// Whether `patched_body` uses no variable outside its scope, other than those that `body` does. A
/// compiler reports each such variable only once for a function, so these would need many builds.
fn is_well_scoped(body: &str, patched_body: &str) -> bool {
    let (free_names, declared_names) = list_names(body);
    list_names(patched_body)
        .0
        .iter()
        .all(|name| free_names.contains(name) || !declared_names.contains(name))
}

/// Lists the names that `body` uses outside the scope of any declaration, and those that it declares.
fn list_names(body: &str) -> (Vec<String>, Vec<String>) {
    let code = Code::parse(body.into(), Dialect::Compiled);
    let (mut free_names, mut declarations) = (Vec::new(), Vec::<(&str, usize)>::new());
    for index in (0..code.tokens.len()).filter(|&index| code.is_name(index)) {
        let (name, previous) = (code.get_text(index), index.wrapping_sub(1));
        if code.is_name(previous)
            || code.is_any(previous, "int char bool short long float double auto unsigned")
        {
            let block = code.iter_ancestors(index).find(|&id| !code.is_simple(id));
            declarations.push((name, block.map_or(usize::MAX, |id| code.statements[id].end)));
        } else if !code.is_any(previous, ". ->")
            && !declarations.iter().any(|&(other, end)| other == name && index < end)
        {
            free_names.push(name.into());
        }
    }
    (free_names, declarations.iter().map(|declaration| declaration.0.into()).collect())
}
