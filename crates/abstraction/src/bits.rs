//! Sets of small numbers, as slices of words.

pub(crate) fn members(set: &[u64]) -> impl Iterator<Item = usize> {
    set.iter().enumerate().flat_map(|(index, &word)| {
        let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
        rests
            .take_while(|&rest| rest != 0)
            .map(move |rest| index * 64 + rest.trailing_zeros() as usize)
    })
}

#[inline]
pub(crate) fn contains(set: &[u64], number: u32) -> bool {
    set[number as usize / 64] >> (number % 64) & 1 == 1
}

#[inline]
pub(crate) fn toggle(set: &mut [u64], number: u32) {
    set[number as usize / 64] ^= 1 << (number % 64);
}
