//! The protections that a sandbox enforces on this system, and their description in the report.

use noughts_messages::Message;

/// The limit on each process's private memory. Node, the JVM and numpy start in a quarter of it.
pub const MEMORY_GIB: u32 = 2;

#[derive(Clone, Copy, Default)]
pub struct Protection {
    pub limits_memory: bool,
    pub blocks_network: bool,
    pub blocks_writes: bool,
}

impl Protection {
    pub fn to_messages(self) -> Vec<Message> {
        if self.limits_memory && self.blocks_network && self.blocks_writes {
            return vec![Message::new("protection.full").with("memoryGib", MEMORY_GIB)];
        }
        let mut messages = Vec::new();
        if self.limits_memory {
            messages.push(Message::new("protection.copy-and-memory").with("memoryGib", MEMORY_GIB));
        } else {
            messages.push(Message::new("protection.copy"));
        }
        messages.push(Message::new(match (self.blocks_network, self.blocks_writes) {
            (true, _) => "protection.writes-allowed",
            (false, true) => "protection.network-allowed",
            (false, false) => "protection.network-and-writes-allowed",
        }));
        messages
    }
}
