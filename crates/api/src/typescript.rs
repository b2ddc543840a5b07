//! Generates TypeScript declarations for the operations.

use super::operation::{Registry, RequestContext};
use noughts_messages::Message;
use std::any::TypeId;
use std::collections::{BTreeSet, HashSet};
use ts_rs::{Config, TS, TypeVisitor};

const HEADER: &str = "\
// Generated from `crates/api`. To renew it: `NOUGHTS_RENEW=1 cargo test -p noughts-api types`.
";

pub struct Declarations {
    config: Config,
    visited_types: HashSet<TypeId>,
    /// Each type's name and declaration, sorted for a stable output order.
    types: BTreeSet<(String, String)>,
    operations: String,
}

impl Declarations {
    pub fn new() -> Self {
        // `JSON.parse` returns `number`, never `bigint`. Values that need all 64 bits are sent as
        // strings.
        let config = Config::new().with_large_int("number");
        Self {
            config,
            visited_types: HashSet::new(),
            types: BTreeSet::new(),
            operations: String::new(),
        }
    }

    pub fn into_source(self) -> String {
        let mut text = HEADER.to_owned();
        for (_, declaration) in &self.types {
            text += &format!("\n{declaration}\n");
        }
        text += "\n/** For each operation, what is sent and what comes back. */\n";
        text += &format!("export interface Operations {{\n{}}}\n", self.operations);
        text.lines().map(|line| format!("{}\n", line.trim_end())).collect()
    }
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if !self.visited_types.insert(TypeId::of::<T>()) {
            return;
        }
        // Only named types have an output path. The others are built into TypeScript.
        if T::output_path().is_some() {
            let docs = T::docs().unwrap_or_default();
            let declaration = format!("{docs}export {}", T::decl(&self.config));
            self.types.insert((T::ident(&self.config), declaration));
        }
        T::visit_dependencies(self);
        T::visit_generics(self);
    }
}

impl Registry for Declarations {
    fn add_operation<Request: TS + 'static, Reply: TS + 'static>(
        &mut self,
        name: &'static str,
        _: impl Fn(Request, RequestContext<Reply>) -> Result<Reply, Message>,
    ) {
        self.visit::<Request>();
        self.visit::<Reply>();
        let (request, reply) = (Request::name(&self.config), Reply::name(&self.config));
        self.operations += &format!("  {name:?}: [{request}, {reply}];\n");
    }
}
