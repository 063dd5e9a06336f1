//! Many short lists in one allocation.

use std::ops::Index;

/// A sequence of lists of numbers, indexed from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lists {
    items: Vec<u32>,
    /// List `i` is `items[bounds[i]..bounds[i + 1]]`.
    bounds: Vec<u32>,
}

impl Lists {
    /// Appends a list.
    pub fn push(&mut self, list: impl IntoIterator<Item = u32>) {
        self.items.extend(list);
        self.bounds.push(u32::try_from(self.items.len()).expect("fewer than 2^32 items"));
    }

    /// The number of lists.
    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    /// Whether there are no lists.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The items of all lists, one list after another.
    pub fn items(&self) -> &[u32] {
        &self.items
    }

    /// All lists, in order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &[u32]> + ExactSizeIterator {
        self.bounds.windows(2).map(|bounds| &self.items[bounds[0] as usize..bounds[1] as usize])
    }

    /// For each number below `count`, the lists that contain it, in order.
    pub fn inverted(&self, count: usize) -> Self {
        let mut bounds = vec![0; count + 1];
        self.items.iter().for_each(|&item| bounds[item as usize] += 1);
        for index in 1..=count {
            bounds[index] += bounds[index - 1];
        }
        // Filling each list from its end leaves its bound at its start.
        let mut items = vec![0; self.items.len()];
        for (index, list) in self.iter().enumerate().rev() {
            for &item in list {
                bounds[item as usize] -= 1;
                items[bounds[item as usize] as usize] = index as u32;
            }
        }
        Self { items, bounds }
    }
}

impl Default for Lists {
    fn default() -> Self {
        Self { items: Vec::new(), bounds: vec![0] }
    }
}

impl Index<u32> for Lists {
    type Output = [u32];

    #[inline]
    fn index(&self, index: u32) -> &[u32] {
        let bounds = &self.bounds[index as usize..index as usize + 2];
        &self.items[bounds[0] as usize..bounds[1] as usize]
    }
}

impl<List: IntoIterator<Item = u32>> FromIterator<List> for Lists {
    fn from_iter<I: IntoIterator<Item = List>>(lists: I) -> Self {
        let mut all = Self::default();
        lists.into_iter().for_each(|list| all.push(list));
        all
    }
}
