//! The functions, variables and objects that an adapter found when it loaded the code.
//!
//! A *path*, such as `game.board`, identifies a value at run time. A *symbol* identifies it in the
//! source: `board` for a global or a field, `minimax/depth` for a local, `minimax/0` for a first
//! argument, `minimax()` for a return value, `[]` for any list element, and `?` for anything else.

use super::failure::Failure;
use serde::Deserialize;
use serde_json::Value;
use ts_rs::TS;

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    Python,
    #[default]
    JavaScript,
    /// A program in any language that implements the line protocol.
    Command,
}

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(default)]
pub struct Description {
    pub language: Language,
    pub functions: Vec<Function>,
    pub variables: Vec<Variable>,
    pub objects: Vec<Object>,
    /// Whether the code loaded only after its typographic characters were replaced by ASCII.
    pub is_repaired: bool,
    /// Modules that could not be imported.
    pub missing_modules: Vec<String>,
    /// The failure that interrupted the top-level code.
    pub top_level_failure: Option<Failure>,
    /// The failure that prevented loading.
    pub load_failure: Option<Failure>,
}

/// A function, a method, or a file's top-level code, for which `name` is empty.
#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(default)]
#[ts(rename = "BotFunction")]
pub struct Function {
    pub name: String,
    /// The run-time path, if the function can be called.
    #[ts(optional)]
    pub path: Option<String>,
    pub parameters: Vec<String>,
    /// The number of `parameters` without a default value.
    pub required_parameter_count: usize,
    /// Whether this is top-level code or a constructor, whose effects are already in the variables'
    /// values.
    pub is_initializer: bool,
    /// The non-local names that the function reads.
    pub read_names: Vec<String>,
    /// The non-local names that the function reads in a loop or a callback.
    pub loop_read_names: Vec<String>,
    /// The non-local names that the function assigns.
    pub assigned_names: Vec<String>,
    /// Data-flow edges from assignments, arguments and returns, as pairs of source term and target
    /// symbol.
    pub flows: Vec<(Term, String)>,
    /// Equality comparisons, as pairs of term and symbol.
    pub comparisons: Vec<(Term, String)>,
    /// Other uses, as pairs of symbol and use kind, such as `indexed`, `tested` or `.field`.
    pub uses: Vec<(String, String)>,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Term {
    Value(#[ts(type = "unknown")] Value),
    Symbol(String),
}

#[derive(Clone, Debug, Deserialize, TS)]
pub struct Variable {
    pub path: String,
    pub symbol: String,
    #[ts(type = "unknown")]
    pub value: Value,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[ts(rename = "BotObject")]
pub struct Object {
    pub path: String,
    pub members: Vec<String>,
    /// Whether the adapter constructed the object with guessed arguments other than a single mark.
    #[serde(default)]
    pub has_guessed_arguments: bool,
}

impl Description {
    /// Formats the signatures of the first 20 named functions, for an error message.
    pub fn format_signatures(&self) -> String {
        let named_functions = self.functions.iter().filter(|function| !function.name.is_empty());
        let signatures: Vec<String> =
            named_functions.take(20).map(Function::format_signature).collect();
        if signatures.is_empty() { "–".into() } else { signatures.join(", ") }
    }

    /// Finds the free function called `name`, as opposed to a method.
    pub fn find_free_function(&self, name: &str) -> Option<&Function> {
        self.functions.iter().find(|function| function.path.as_deref() == Some(name))
    }
}

impl Function {
    pub fn format_signature(&self) -> String {
        format!("{}({})", self.path.as_ref().unwrap_or(&self.name), self.parameters.join(", "))
    }

    /// Returns `name` in lower case, without underscores.
    pub fn normalize_name(&self) -> String {
        self.name.replace('_', "").to_lowercase()
    }
}

impl Variable {
    pub fn get_name(&self) -> &str {
        self.symbol.rsplit('/').next().unwrap_or_default()
    }
}
