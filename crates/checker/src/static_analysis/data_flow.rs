//! Flow-insensitive data-flow analysis: traces a symbol forwards to its uses, and backwards to its
//! sources.

use crate::protocol::{Description, Function, Term};
use crate::value::deduplicate;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

/// The symbol for any element of any list.
pub const CELL_SYMBOL: &str = "[]";
const UNKNOWN_SYMBOL: &str = "?";

/// The values that may flow into a symbol.
#[derive(Default)]
pub struct ReachingValues {
    pub values: Vec<Value>,
    /// Whether a value that cannot be determined statically may also flow into it.
    pub has_unknown_source: bool,
}

pub struct DataFlowGraph<'a> {
    description: &'a Description,
    /// For each target symbol, its source terms, each with the index of the containing function.
    incoming_edges: BTreeMap<String, Vec<(&'a Term, usize)>>,
    outgoing_edges: BTreeMap<&'a str, Vec<String>>,
}

impl<'a> DataFlowGraph<'a> {
    pub fn new(description: &'a Description) -> Self {
        let mut symbols_by_slot: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for Function { name, parameters: parameter_names, .. } in &description.functions {
            for (index, parameter) in parameter_names.iter().enumerate() {
                let slot_symbols = symbols_by_slot.entry(format!("{name}/{index}")).or_default();
                slot_symbols.push(format!("{name}/{parameter}"));
            }
        }
        let mut graph =
            Self { description, incoming_edges: BTreeMap::new(), outgoing_edges: BTreeMap::new() };
        for (function_index, function) in description.functions.iter().enumerate() {
            for (term, target) in &function.flows {
                for target in symbols_by_slot
                    .get(target)
                    .map_or(std::slice::from_ref(target), |symbols| symbols)
                {
                    graph
                        .incoming_edges
                        .entry(target.clone())
                        .or_default()
                        .push((term, function_index));
                    if let Term::Symbol(symbol) = term {
                        graph.outgoing_edges.entry(symbol).or_default().push(target.clone());
                    }
                }
            }
        }
        graph
    }

    /// Returns `symbol` and every symbol that its value flows into, stopping at `CELL_SYMBOL`.
    fn find_reachable_symbols(&self, symbol: &str) -> BTreeSet<String> {
        let (mut reachable, mut stack) = (BTreeSet::new(), vec![symbol.to_owned()]);
        while let Some(current) = stack.pop() {
            if current != UNKNOWN_SYMBOL
                && reachable.insert(current.clone())
                && current != CELL_SYMBOL
            {
                stack.extend(
                    self.outgoing_edges.get(current.as_str()).into_iter().flatten().cloned(),
                );
            }
        }
        reachable
    }

    /// Collects the use kinds of `symbol` and of every symbol that it flows into. Adds `mark` if
    /// the value is stored in or compared with a list element, and `compared` for other
    /// comparisons.
    pub fn collect_uses(&self, symbol: &str) -> BTreeSet<&'a str> {
        let mut reachable = self.find_reachable_symbols(symbol);
        let mut uses: BTreeSet<&str> =
            reachable.remove(CELL_SYMBOL).then_some("mark").into_iter().collect();
        for function in &self.description.functions {
            let matching_uses =
                function.uses.iter().filter(|(symbol, _)| reachable.contains(symbol));
            uses.extend(matching_uses.map(|(_, use_kind)| use_kind.as_str()));
            let comparisons =
                function.comparisons.iter().filter(|(_, symbol)| reachable.contains(symbol));
            uses.extend(comparisons.map(|(term, _)| match term {
                Term::Symbol(other_symbol) if other_symbol == CELL_SYMBOL => "mark",
                _ => "compared",
            }));
        }
        uses
    }

    /// Lists the constants with which the value of `symbol` is compared.
    pub fn list_compared_values(&self, symbol: &str) -> Vec<Value> {
        let mut reachable = self.find_reachable_symbols(symbol);
        reachable.retain(|other_symbol| other_symbol != CELL_SYMBOL || symbol == CELL_SYMBOL);
        let comparisons =
            self.description.functions.iter().flat_map(|function| &function.comparisons);
        deduplicate(comparisons.filter(|(_, symbol)| reachable.contains(symbol)).flat_map(
            |(term, _)| match term {
                Term::Value(value) => vec![value.clone()],
                Term::Symbol(other_symbol) if other_symbol == CELL_SYMBOL => Vec::new(),
                Term::Symbol(other_symbol) => {
                    self.find_reaching_values(other_symbol, &|_| true).values
                }
            },
        ))
    }

    /// Finds the values that may flow into `symbol`, following only the edges in functions whose
    /// index satisfies `includes_function`.
    pub fn find_reaching_values(
        &self,
        symbol: &str,
        includes_function: &dyn Fn(usize) -> bool,
    ) -> ReachingValues {
        let (mut reaching, mut visited) = (ReachingValues::default(), BTreeSet::from([symbol]));
        let mut stack = vec![symbol];
        while let Some(current) = stack.pop() {
            let variables = self.description.variables.iter();
            let loaded_variables: Vec<_> =
                variables.filter(|variable| variable.symbol == current).collect();
            reaching.values.extend(loaded_variables.iter().map(|variable| variable.value.clone()));
            let mut incoming_edges = self.incoming_edges.get(current).cloned().unwrap_or_default();
            incoming_edges.retain(|&(_, function_index)| includes_function(function_index));
            reaching.has_unknown_source |= loaded_variables.is_empty() && incoming_edges.is_empty();
            for (term, function_index) in incoming_edges {
                // The result of initialization code is already in the variable's loaded value.
                let is_already_evaluated = !loaded_variables.is_empty()
                    && self.description.functions[function_index].is_initializer;
                match term {
                    Term::Value(value) => reaching.values.push(value.clone()),
                    Term::Symbol(other_symbol)
                        if other_symbol == UNKNOWN_SYMBOL || other_symbol == CELL_SYMBOL =>
                    {
                        reaching.has_unknown_source |= !is_already_evaluated;
                    }
                    Term::Symbol(other_symbol)
                        if is_already_evaluated && other_symbol.ends_with("()") => {}
                    Term::Symbol(other_symbol) => {
                        stack.extend(visited.insert(other_symbol).then_some(&other_symbol[..]))
                    }
                }
            }
        }
        ReachingValues { values: deduplicate(reaching.values), ..reaching }
    }

    /// Iterates over the loaded value of every variable and every literal in the source.
    pub fn iter_constants(&self) -> impl Iterator<Item = &'a Value> + Clone {
        let functions = self.description.functions.iter();
        let edges =
            functions.flat_map(|function| function.flows.iter().chain(&function.comparisons));
        let literals = edges.filter_map(|(term, _)| match term {
            Term::Value(value) => Some(value),
            Term::Symbol(_) => None,
        });
        self.description.variables.iter().map(|variable| &variable.value).chain(literals)
    }
}
