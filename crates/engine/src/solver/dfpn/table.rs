//! The transposition table. Keys are stored in full, so there are no false hits. It starts empty,
//! grows one page at a time up to its own limit or the system's, and then evicts the entries with
//! the lowest search cost.
//!
//! ```text
//! a key's hash   | unused: 26 bits | shard: 6 bits | bucket: as many as needed of 32 bits |
//! ```

use super::allocation_guard::AllocationGuard;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Each shard has its own lock, to reduce contention.
const SHARD_COUNT: usize = 64;
/// Entries are allocated in pages, so that growth never copies them.
const ENTRIES_PER_PAGE: usize = 256;
/// The slot that ends a chain.
const NULL_SLOT: u32 = u32::MAX;
/// The number of entries compared in one eviction.
const EVICTION_SAMPLE_SIZE: usize = 8;

/// A key with a 64-bit hash.
pub trait TableKey: Copy + Eq {
    fn compute_hash(&self) -> u64;
}

/// A table value that can be combined with another for the same key.
pub trait Merge: Copy {
    /// Merges the results in `other` into `self`.
    fn merge(&mut self, other: &Self);
}

struct Entry<K, V> {
    key: K,
    state: V,
    /// Nodes spent on this entry.
    cost: u32,
    /// The slot of the next entry in the same bucket.
    next: u32,
}

/// A chained hash table whose entries never move.
struct Shard<K, V> {
    /// The slot of the first entry in each bucket.
    heads: Vec<u32>,
    pages: Vec<Vec<Entry<K, V>>>,
    len: usize,
    /// The slot at which the next eviction scan starts.
    clock_hand: usize,
}

/// Keeps each lock on a cache line of its own.
#[repr(align(128))]
struct CachePadded<T>(T);

pub struct Table<K, V> {
    shards: Vec<CachePadded<Mutex<Shard<K, V>>>>,
    shard_capacity: AtomicUsize,
    allocation_guard: AllocationGuard,
}

impl<K: TableKey, V: Merge> Table<K, V> {
    pub fn new(bytes: usize) -> Self {
        Self {
            shards: (0..SHARD_COUNT).map(|_| CachePadded(Mutex::new(Shard::new()))).collect(),
            shard_capacity: Shard::<K, V>::compute_capacity(bytes).into(),
            allocation_guard: AllocationGuard::default(),
        }
    }

    /// Sets the memory limit to `bytes`, and clears any shard that exceeds its new capacity.
    pub fn set_limit(&self, bytes: usize) {
        let capacity = Shard::<K, V>::compute_capacity(bytes);
        self.shard_capacity.store(capacity, Relaxed);
        for index in 0..SHARD_COUNT as u64 {
            let mut shard = self.lock_shard(index << 32);
            if shard.len > capacity {
                *shard = Shard::new();
            }
        }
    }

    #[inline(always)]
    pub fn get(&self, key: &K) -> Option<V> {
        let hash = key.compute_hash();
        let shard = self.lock_shard(hash);
        shard.find_slot(key, hash).map(|slot| shard.get_entry(slot).state)
    }

    /// Returns the number of nodes spent on `key`, or 0 if it is not in the table.
    pub fn get_cost(&self, key: &K) -> u32 {
        let hash = key.compute_hash();
        let shard = self.lock_shard(hash);
        shard.find_slot(key, hash).map_or(0, |slot| shard.get_entry(slot).cost)
    }

    /// Merges any stored value for `key` into `state`, stores the result, and adds `cost` to its
    /// node count.
    #[inline(always)]
    pub fn merge_and_store(&self, key: &K, state: &mut V, cost: u32) {
        let hash = key.compute_hash();
        let mut shard = self.lock_shard(hash);
        match shard.find_slot(key, hash) {
            Some(slot) => {
                let entry = shard.get_entry_mut(slot);
                state.merge(&entry.state);
                (entry.state, entry.cost) = (*state, entry.cost.saturating_add(cost));
            }
            None => {
                let entry = Entry { key: *key, state: *state, cost, next: NULL_SLOT };
                shard.insert(
                    entry,
                    hash,
                    self.shard_capacity.load(Relaxed),
                    &self.allocation_guard,
                );
            }
        }
    }

    pub fn count_bytes(&self) -> usize {
        let count_shard_bytes = |shard: MutexGuard<Shard<K, V>>| {
            shard.len * size_of::<Entry<K, V>>() + size_of_val(&shard.heads[..])
        };
        (0..SHARD_COUNT as u64).map(|index| count_shard_bytes(self.lock_shard(index << 32))).sum()
    }

    #[inline(always)]
    fn lock_shard(&self, hash: u64) -> MutexGuard<'_, Shard<K, V>> {
        self.shards[(hash >> 32) as usize % SHARD_COUNT]
            .0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }
}

impl<K: TableKey, V: Merge> Shard<K, V> {
    fn new() -> Self {
        Self { heads: Vec::new(), pages: Vec::new(), len: 0, clock_hand: 0 }
    }

    /// Returns the maximum number of entries per shard for a table of `bytes` bytes.
    fn compute_capacity(bytes: usize) -> usize {
        // Allow four bucket heads per entry, which includes the arrays freed by earlier resizes.
        let entry_count = bytes / (size_of::<Entry<K, V>>() + 4 * size_of::<u32>());
        (entry_count / SHARD_COUNT).clamp(1, NULL_SLOT as usize / 4)
    }

    #[inline(always)]
    fn get_entry(&self, slot: u32) -> &Entry<K, V> {
        &self.pages[slot as usize / ENTRIES_PER_PAGE][slot as usize % ENTRIES_PER_PAGE]
    }

    #[inline(always)]
    fn get_entry_mut(&mut self, slot: u32) -> &mut Entry<K, V> {
        &mut self.pages[slot as usize / ENTRIES_PER_PAGE][slot as usize % ENTRIES_PER_PAGE]
    }

    #[inline(always)]
    fn compute_bucket(&self, hash: u64) -> usize {
        hash as usize & self.heads.len().wrapping_sub(1)
    }

    #[inline(always)]
    fn find_slot(&self, key: &K, hash: u64) -> Option<u32> {
        let mut slot = *self.heads.get(self.compute_bucket(hash))?;
        while slot != NULL_SLOT && self.get_entry(slot).key != *key {
            slot = self.get_entry(slot).next;
        }
        (slot != NULL_SLOT).then_some(slot)
    }

    fn insert(
        &mut self,
        entry: Entry<K, V>,
        hash: u64,
        capacity: usize,
        allocation_guard: &AllocationGuard,
    ) {
        if self.len < capacity && self.try_reserve_entry(allocation_guard) {
            self.pages[self.len / ENTRIES_PER_PAGE].push(entry);
            self.len += 1;
            self.link_entry(self.len as u32 - 1, hash);
        } else {
            let slot = self.evict_entry();
            *self.get_entry_mut(slot) = entry;
            self.link_entry(slot, hash);
        }
    }

    /// Reserves space for one more entry, and returns whether it succeeded. The first page bypasses
    /// `allocation_guard`, and grows by doubling, so that small solves use little memory.
    #[inline(always)]
    fn try_reserve_entry(&mut self, allocation_guard: &AllocationGuard) -> bool {
        let is_overloaded = self.len * 3 >= self.heads.len() * 2;
        if is_overloaded && !self.grow_heads(allocation_guard) {
            return false;
        }
        if self.len.is_multiple_of(ENTRIES_PER_PAGE) {
            let mut page = Vec::new();
            if self.len > 0 && !try_reserve_total(&mut page, ENTRIES_PER_PAGE, allocation_guard) {
                return false;
            }
            self.pages.push(page);
        }
        true
    }

    fn link_entry(&mut self, slot: u32, hash: u64) {
        let bucket = self.compute_bucket(hash);
        self.get_entry_mut(slot).next = std::mem::replace(&mut self.heads[bucket], slot);
    }

    fn grow_heads(&mut self, allocation_guard: &AllocationGuard) -> bool {
        let size = (self.heads.len() * 2).max(8);
        if self.len >= ENTRIES_PER_PAGE
            && !try_reserve_total(&mut self.heads, size, allocation_guard)
        {
            return false;
        }
        self.heads.clear();
        self.heads.resize(size, NULL_SLOT);
        for slot in 0..self.len as u32 {
            self.link_entry(slot, self.get_entry(slot).key.compute_hash());
        }
        true
    }

    /// Unlinks and returns the lowest-cost slot among the next `EVICTION_SAMPLE_SIZE`. Each scanned
    /// cost decays by one eighth, so that old expensive entries cannot occupy the table
    /// permanently.
    fn evict_entry(&mut self) -> u32 {
        let mut victim = self.clock_hand as u32;
        for _ in 0..EVICTION_SAMPLE_SIZE {
            let slot = self.clock_hand as u32;
            let cost = &mut self.get_entry_mut(slot).cost;
            *cost -= *cost / 8;
            if self.get_entry(slot).cost < self.get_entry(victim).cost {
                victim = slot;
            }
            self.clock_hand = if self.clock_hand + 1 == self.len { 0 } else { self.clock_hand + 1 };
        }
        let (bucket, next) = (
            self.compute_bucket(self.get_entry(victim).key.compute_hash()),
            self.get_entry(victim).next,
        );
        let mut slot = self.heads[bucket];
        if slot == victim {
            self.heads[bucket] = next;
            return victim;
        }
        while self.get_entry(slot).next != victim {
            slot = self.get_entry(slot).next;
        }
        self.get_entry_mut(slot).next = next;
        victim
    }
}

/// Reserves a capacity of `total_capacity` in `items`, if `allocation_guard` and the allocator
/// permit it.
fn try_reserve_total<T>(
    items: &mut Vec<T>,
    total_capacity: usize,
    allocation_guard: &AllocationGuard,
) -> bool {
    allocation_guard.try_grow(total_capacity * size_of::<T>())
        && items.try_reserve_exact(total_capacity - items.len()).is_ok()
}
