//! Sorting, for lists whose speed does not matter. The standard sorts are compiled anew for every closure
//! and are large, so these share one copy.

use std::cmp::Ordering;

/// As [`slice::sort_by_cached_key`]: equal items keep their order.
pub fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl FnMut(&T) -> K) {
    let keys: Vec<K> = items.iter().map(key).collect();
    for (place, other) in
        swaps(items.len(), &|one, other| keys[one].cmp(&keys[other])).into_iter().enumerate()
    {
        items.swap(place, other);
    }
}

/// For each place in turn, the one to swap it with.
fn swaps(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut sources: Vec<usize> = (0..count).collect();
    sources.sort_unstable_by(|&one, &other| compare(one, other).then(one.cmp(&other)));
    for place in 0..count {
        // An item that an earlier swap displaced is where that swap sent it.
        while sources[place] < place {
            sources[place] = sources[sources[place]];
        }
    }
    sources
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;

    #[test]
    fn it_sorts_as_the_standard_library_does() {
        let mut rng = SmallRng::seed_from_u64(1);
        for count in 0..200 {
            let mut items: Vec<(u8, usize)> =
                (0..count).map(|place| (rng.random_range(0..20), place)).collect();
            let mut plain = items.clone();
            plain.sort_by_key(|item| item.0);
            sort_by_key(&mut items, |item| item.0);
            assert_eq!(items, plain);
        }
    }
}
