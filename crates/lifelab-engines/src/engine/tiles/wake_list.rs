//! A set of tiles that is quick to add to and to list in order, however few of many they are.

use lifelab_model::pattern::set_bits;

#[derive(Default)]
pub struct WakeList {
    /// A bit for each tile.
    tiles: Vec<u64>,
    /// A bit for each word of `tiles` that is not zero.
    words: Vec<u64>,
}

impl WakeList {
    #[inline]
    pub fn insert(&mut self, tile: u32) {
        let word = tile as usize / 64;
        if word >= self.tiles.len() {
            self.grow(word / 64 + 1);
        }
        self.tiles[word] |= 1 << (tile % 64);
        self.words[word / 64] |= 1 << (word % 64);
    }

    #[cold]
    fn grow(&mut self, words: usize) {
        self.words.resize(words, 0);
        self.tiles.resize(words * 64, 0);
    }

    pub fn contains(&self, tile: u32) -> bool {
        self.tiles.get(tile as usize / 64).is_some_and(|word| word >> (tile % 64) & 1 == 1)
    }

    pub fn is_empty(&self) -> bool {
        self.words.iter().all(|&word| word == 0)
    }

    /// Empties this set, and makes `list` its tiles in ascending order.
    pub fn drain_into(&mut self, list: &mut Vec<u32>) {
        list.clear();
        for (group, words) in self.words.iter_mut().enumerate() {
            for word in set_bits(std::mem::take(words)).map(|word| group * 64 + word) {
                let tiles = set_bits(std::mem::take(&mut self.tiles[word]));
                list.extend(tiles.map(|bit| (word * 64 + bit) as u32));
            }
        }
    }
}
