//! The web page's files, embedded in the binary. Terminal output uses the same English message
//! catalogue.

use include_dir::{Dir, File, include_dir};
use noughts_engine::Rules;
use noughts_engine::book::Book;
use noughts_messages::Message;
use serde_json::Value;
use std::collections::BTreeMap;
use std::sync::LazyLock;

static WEB: Dir = include_dir!("$CARGO_MANIFEST_DIR/web");

static ENGLISH_CATALOGUE: LazyLock<BTreeMap<String, String>> = LazyLock::new(|| {
    let parse_catalogue = |catalogue_file: &File| -> BTreeMap<String, String> {
        serde_json::from_slice(catalogue_file.contents())
            .expect("the embedded English catalogue is valid JSON")
    };
    WEB.get_dir("locales/en").into_iter().flat_map(Dir::files).flat_map(parse_catalogue).collect()
});

/// The opening book: the first plies of the proof that the first player wins gomoku.
pub static BOOK: LazyLock<Book> = LazyLock::new(|| {
    let bytes = get_file("gomoku.book").unwrap_or_default();
    Book::new(Rules::GOMOKU, bytes).expect("the embedded gomoku.book is valid")
});

/// The JSON list of the Python adapters' files, which the page loads into Pyodide.
static PYTHON_ADAPTER_INDEX: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let files = noughts_adapters::PYTHON.dirs().flat_map(Dir::files);
    let paths: Value = files.filter_map(|file| file.path().to_str()).collect();
    paths.to_string().into_bytes()
});

/// Returns the file at `path` of the site: `web/`, with the adapters and libraries that it loads.
pub fn get_file(path: &str) -> Option<&'static [u8]> {
    if path == "adapters/python/index.json" {
        return Some(&PYTHON_ADAPTER_INDEX);
    }
    let mounts = [
        ("adapters/javascript/", &noughts_adapters::JAVASCRIPT),
        ("adapters/python/", &noughts_adapters::PYTHON),
        ("third_party/browser/", &noughts_third_party::BROWSER),
        ("", &WEB),
    ];
    let file = mounts.iter().find_map(|(prefix, files)| files.get_file(path.strip_prefix(prefix)?));
    file.map(File::contents)
}

pub fn format_in_english(message: &Message) -> String {
    message.format_text(&ENGLISH_CATALOGUE)
}

/// Replaces every message inside `value` with its English sentence.
pub fn localize_json(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(localize_json).collect(),
        Value::Object(ref fields) if fields.contains_key("key") => serde_json::from_value(value)
            .map_or(Value::Null, |message| format_in_english(&message).into()),
        Value::Object(fields) => {
            fields.into_iter().map(|(name, field)| (name, localize_json(field))).collect()
        }
        other => other,
    }
}
