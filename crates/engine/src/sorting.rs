//! A stable sort that is compiled once for all types. The standard library's sort is monomorphized
//! for each caller, and each instance lengthens the build and adds over a kilobyte to the page's
//! WebAssembly.

use std::cmp::Ordering;

/// A stable sort of `items` by `get_key`, equivalent to `slice::sort_by_key`.
pub fn sort_by_key<T, K: Ord>(items: &mut [T], get_key: impl FnMut(&T) -> K) {
    let keys: Vec<K> = items.iter().map(get_key).collect();
    sort_by_index(keys.len(), &|left, right| keys[left].cmp(&keys[right]), &mut |left, right| {
        items.swap(left, right)
    });
}

/// Sorts `count` items. `compare` takes original indices, and `swap` takes current indices.
fn sort_by_index(
    count: usize,
    compare: &dyn Fn(usize, usize) -> Ordering,
    swap: &mut dyn FnMut(usize, usize),
) {
    let mut permutation: Vec<usize> = (0..count).collect();
    permutation.sort_by(|&left, &right| compare(left, right));
    for index in 0..count {
        // An item whose index is below `index` has already been swapped out, so follow the
        // permutation to its current index.
        let mut source_index = permutation[index];
        while source_index < index {
            source_index = permutation[source_index];
        }
        permutation[index] = source_index;
        swap(index, source_index);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn matches_standard_stable_sort() {
        let mut rng = fastrand::Rng::with_seed(1);
        for count in 0..200 {
            let mut items: Vec<(u8, usize)> =
                (0..count).map(|index| (rng.u8(..9), index)).collect();
            let mut expected = items.clone();
            expected.sort_by_key(|item| item.0);
            super::sort_by_key(&mut items, |item| item.0);
            assert_eq!(items, expected);
        }
    }
}
