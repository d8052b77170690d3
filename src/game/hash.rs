//! Position hashing. A position is a few words, so mixing them afresh is as cheap as keeping
//! Zobrist keys up to date, and it costs nothing where no hash is needed.

/// Folds `word` into `state`: each input bit reaches every bit of the result.
#[inline(always)]
pub fn mix(state: u64, word: u64) -> u64 {
    // Digits of pi and of the golden ratio: any dense odd numbers would do.
    const OFFSET: u64 = 0x243f_6a88_85a3_08d3;
    const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
    let product = u128::from(state ^ word ^ OFFSET) * u128::from(MULTIPLIER);
    product as u64 ^ (product >> 64) as u64
}
