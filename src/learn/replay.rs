//! Positions to learn from, each with its target, and the store from which old ones are replayed.

use rand::seq::SliceRandom;
use rand::{Rng, RngExt};

use super::board::{Layout, View};

/// The store keeps the latest positions, as far as they fit into so many bytes.
const STORE_BYTES: usize = 64 << 20;

/// Positions, packed one after another: the target, the features, the phase and the cells.
#[derive(Clone)]
pub(super) struct Samples {
    bytes: Vec<u8>,
    /// The bytes of one position.
    width: usize,
}

impl Samples {
    pub fn new(layout: &Layout) -> Self {
        Self { bytes: Vec::new(), width: 4 * (1 + layout.features.len()) + 1 + layout.cells }
    }

    pub fn len(&self) -> usize {
        self.bytes.len() / self.width
    }

    /// The most positions that are kept for replay.
    pub fn capacity(&self) -> usize {
        STORE_BYTES / self.width
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
    }

    /// Hands all positions over, and leaves none.
    pub fn take(&mut self) -> Self {
        Self { bytes: std::mem::take(&mut self.bytes), width: self.width }
    }

    /// Adds a position, whose target is to be [set](Self::set_target) later.
    pub fn push(&mut self, view: &View) {
        self.bytes.extend([0; 4]);
        view.features.iter().for_each(|feature| self.bytes.extend(feature.to_le_bytes()));
        self.bytes.push(view.phase as u8);
        self.bytes.extend(view.cells());
    }

    pub fn set_target(&mut self, place: usize, target: f32) {
        self.bytes[place * self.width..][..4].copy_from_slice(&target.to_le_bytes());
    }

    /// Moves all positions of `others` here.
    pub fn append(&mut self, others: &mut Self) {
        self.bytes.append(&mut others.bytes);
    }

    /// Puts a position into `view`, and returns its target.
    #[inline(always)]
    pub fn show(&self, place: usize, view: &mut View) -> f32 {
        let (numbers, rest) = self.packed(place).split_at(4 * (1 + view.features.len()));
        let numbers = numbers.as_chunks().0;
        for (feature, bytes) in view.features.iter_mut().zip(&numbers[1..]) {
            *feature = f32::from_le_bytes(*bytes);
        }
        view.phase = rest[0].into();
        view.blocks.as_flattened_mut()[..rest.len() - 1].copy_from_slice(&rest[1..]);
        f32::from_le_bytes(numbers[0])
    }

    #[inline(always)]
    fn packed(&self, place: usize) -> &[u8] {
        &self.bytes[place * self.width..][..self.width]
    }
}

/// The positions of earlier rounds.
pub(super) struct Replay {
    store: Samples,
    /// All that were ever stored. The latest take the place of the oldest.
    count: usize,
}

impl Replay {
    pub fn new(layout: &Layout) -> Self {
        Self { store: Samples::new(layout), count: 0 }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// Stores the `fresh` positions, and returns them shuffled among as many earlier ones. Those come from the
    /// later half of the run so far, as the targets of the first half are far worse.
    pub fn batch(&mut self, fresh: &Samples, random: &mut impl Rng) -> Samples {
        let Self { store, count } = self;
        let (first, capacity) = (*count, store.capacity());
        for packed in fresh.bytes.chunks(store.width) {
            match store.bytes.chunks_mut(store.width).nth(*count % capacity) {
                Some(oldest) => oldest.copy_from_slice(packed),
                None => store.bytes.extend(packed),
            }
            *count += 1;
        }
        let recent = *count - capacity.min(count.div_ceil(2))..*count;
        let replayed = (0..fresh.len()).map(|_| random.random_range(recent.clone()));
        let mut places = Vec::from_iter((first..*count).chain(replayed));
        places.shuffle(random);
        let mut bytes = Vec::with_capacity(places.len() * store.width);
        places.into_iter().for_each(|place| bytes.extend(store.packed(place % capacity)));
        Samples { bytes, width: store.width }
    }
}
