//! Checks that Rust files have no import cycles of any length. Biome checks the page's modules.
//!
//! A file imports each module that one of its paths resolves to. A re-export is an import; a bare
//! `mod child;` is not.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use syn::visit::{self, Visit};

/// The path segments from a crate's root to a module or an item.
type ModulePath = Vec<String>;
type ImportGraph = BTreeMap<PathBuf, BTreeSet<PathBuf>>;

#[derive(Default)]
struct CrateIndex {
    files: BTreeMap<ModulePath, PathBuf>,
    /// Every path in the source, as `(containing module, path)`.
    paths: Vec<(ModulePath, ModulePath)>,
}

struct ImportVisitor<'a> {
    crate_index: &'a mut CrateIndex,
    module: ModulePath,
    file: PathBuf,
    /// The directory that contains this module's child modules.
    directory: PathBuf,
}

impl ImportVisitor<'_> {
    fn read_file(&mut self) {
        self.crate_index.files.insert(self.module.clone(), self.file.clone());
        self.visit_file(&syn::parse_file(&fs::read_to_string(&self.file).unwrap()).unwrap());
    }

    fn read_use(&mut self, tree: &syn::UseTree, mut segments: ModulePath) {
        match tree {
            syn::UseTree::Group(group) => {
                for tree in &group.items {
                    self.read_use(tree, segments.clone());
                }
                return;
            }
            syn::UseTree::Path(path) => {
                segments.push(path.ident.to_string());
                return self.read_use(&path.tree, segments);
            }
            syn::UseTree::Name(name) => segments.push(name.ident.to_string()),
            syn::UseTree::Rename(name) => segments.push(name.ident.to_string()),
            syn::UseTree::Glob(_) => {}
        }
        self.crate_index.paths.push((self.module.clone(), segments));
    }
}

impl Visit<'_> for ImportVisitor<'_> {
    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        let name = item.ident.to_string();
        let directory = self.directory.join(&name);
        let module = [&self.module[..], &[name]].concat();
        let mut child = ImportVisitor {
            crate_index: self.crate_index,
            module,
            file: self.file.clone(),
            directory,
        };
        if item.content.is_some() {
            child.crate_index.files.insert(child.module.clone(), child.file.clone());
            return visit::visit_item_mod(&mut child, item);
        }
        let candidates = [child.directory.with_extension("rs"), child.directory.join("mod.rs")];
        // A module with a `#[path]` attribute has no file here, and is parsed at its own location.
        if let Some(file) = candidates.into_iter().find(|file| file.exists()) {
            child.file = file;
            child.read_file();
        }
    }

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.read_use(&item.tree, Vec::new());
    }

    /// Skips visibility modifiers: `pub(super)` is not an import.
    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            let segments = path.segments.iter().map(|segment| segment.ident.to_string());
            self.crate_index.paths.push((self.module.clone(), segments.collect()));
        }
        visit::visit_path(self, path);
    }

    /// Most macros take a list of expressions.
    fn visit_macro(&mut self, call: &syn::Macro) {
        let parse_expression_list =
            syn::punctuated::Punctuated::<syn::Expr, syn::Token![,]>::parse_terminated;
        for argument in &call.parse_body_with(parse_expression_list).unwrap_or_default() {
            self.visit_expr(argument);
        }
    }
}

fn build_import_graph(root: &Path) -> ImportGraph {
    let mut crate_index = CrateIndex::default();
    let directory = root.parent().unwrap().into();
    ImportVisitor {
        crate_index: &mut crate_index,
        module: Vec::new(),
        file: root.into(),
        directory,
    }
    .read_file();
    let mut imports = ImportGraph::new();
    for (module, path) in &crate_index.paths {
        let mut target = module.clone();
        for name in path {
            match name.as_str() {
                "crate" => target.clear(),
                "super" => drop(target.pop()),
                "self" => {}
                _ => target.push(name.clone()),
            }
        }
        while !crate_index.files.contains_key(&target) {
            target.pop();
        }
        let (from, to) = (&crate_index.files[module], &crate_index.files[&target]);
        if from != to {
            imports.entry(from.clone()).or_default().insert(to.clone());
        }
    }
    imports
}

/// Finds the shortest import cycle through `start`, by breadth-first search.
fn find_shortest_cycle<'a>(
    start: &'a PathBuf,
    imports: &'a ImportGraph,
) -> Option<Vec<&'a PathBuf>> {
    let mut visited = BTreeSet::new();
    let mut queue = std::collections::VecDeque::from([vec![start]]);
    while let Some(import_chain) = queue.pop_front() {
        for next in imports.get(import_chain[import_chain.len() - 1]).into_iter().flatten() {
            if next == start {
                return Some(import_chain);
            }
            if visited.insert(next) {
                queue.push_back([&import_chain[..], &[next]].concat());
            }
        }
    }
    None
}

fn find_cycles(root: &Path, project_root: &Path) -> BTreeSet<String> {
    let imports = build_import_graph(root);
    let format_cycle = |mut cycle: Vec<&PathBuf>| {
        let min_index = (0..cycle.len()).min_by_key(|&index| cycle[index]).unwrap();
        cycle.rotate_left(min_index);
        let format_path =
            |file: &&PathBuf| file.strip_prefix(project_root).unwrap().display().to_string();
        cycle.iter().map(format_path).collect::<Vec<_>>().join(" → ")
    };
    imports
        .keys()
        .filter_map(|file| find_shortest_cycle(file, &imports))
        .map(format_cycle)
        .collect()
}

fn collect_crate_roots(directory: &Path, roots: &mut Vec<PathBuf>) {
    for entry in fs::read_dir(directory).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            collect_crate_roots(&path, roots);
        } else if path.ends_with("lib.rs") || path.ends_with("main.rs") {
            roots.push(path);
        }
    }
}

#[test]
fn workspace_has_no_import_cycles() {
    let project_root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut roots = Vec::new();
    for directory in ["src", "crates", "benches", "tests"] {
        collect_crate_roots(&project_root.join(directory), &mut roots);
    }
    assert!(roots.contains(&project_root.join("crates/engine/src/lib.rs")));
    let cycles: Vec<String> =
        roots.iter().flat_map(|root| find_cycles(root, project_root)).collect();
    assert!(cycles.is_empty(), "import cycles:\n{}", cycles.join("\n"));
}

#[test]
fn detects_cycles_in_every_import_syntax() {
    let find_cycles_in = |lib: &str, a: &str, b: &str| {
        let directory = tempfile::tempdir().unwrap();
        for (name, text) in [("lib.rs", &*format!("mod a; mod b; {lib}")), ("a.rs", a), ("b.rs", b)]
        {
            fs::write(directory.path().join(name), text).unwrap();
        }
        Vec::from_iter(find_cycles(&directory.path().join("lib.rs"), directory.path()))
    };
    assert_eq!(find_cycles_in("", "use crate::{b::B};", "use super::a;"), ["a.rs → b.rs"]);
    assert_eq!(find_cycles_in("pub use a::A;", "use super::*;", ""), ["a.rs → lib.rs"]);
    assert_eq!(
        find_cycles_in(
            "fn f() { a::f() }",
            "type A = crate::b::B;",
            "fn f() { dbg!(crate::f()); }"
        ),
        ["a.rs → b.rs → lib.rs"]
    );
    let acyclic_source = "pub(super) struct A; mod tests { use super::*; }";
    assert!(find_cycles_in("use a::A; use b::B;", acyclic_source, "use crate::a::A;").is_empty());
}
