//! The learned weights, and the sum that they make.
//!
//! Kōnane is close to a sum of small games, so every cell is judged alone and by the same rule: the rows of
//! its four arms are added, and what is below zero is cut off. A small layer then weighs the totals of the
//! mover's cells against those of the others, since a lead means more as the game runs out.

use std::hint::black_box;

use bytemuck::{Pod, Zeroable};

use super::arms::{ARMS, ENTRIES, SPACING};
use super::policy::Policy;
use crate::container::Fields;

pub const LANES: usize = 32;
pub const HIDDEN: usize = 32;
/// What stands for 1.0 in a row.
pub const ROW_SCALE: f32 = 128.0;
/// They bring the difference of the two totals, and their sum, near to 1.
pub const INPUT_SCALES: [f32; 2] = [0.5, 0.125];
/// With this many rows, no 16-bit entry is out of bounds.
const ROOM: usize = (1 << u16::BITS) / SPACING + 1;

/// The difference of the two totals, and their sum.
pub type Inputs = [[f32; LANES]; 2];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Head {
    pub hidden: [[[f32; HIDDEN]; LANES]; 2],
    pub biases: [f32; HIDDEN],
    pub output: [f32; HIDDEN],
}

#[derive(Zeroable)]
#[repr(C)]
pub struct Net {
    pub head: Head,
    pub rows: [[i8; LANES]; ROOM],
    pub policy: Option<Box<Policy>>,
}

#[inline(always)]
pub fn inputs([ours, theirs]: [[f32; LANES]; 2], scale: f32) -> Inputs {
    let mut inputs = [[0.0; LANES]; 2];
    for lane in 0..LANES {
        inputs[0][lane] = (ours[lane] - theirs[lane]) * (INPUT_SCALES[0] * scale);
        inputs[1][lane] = (ours[lane] + theirs[lane]) * (INPUT_SCALES[1] * scale);
    }
    inputs
}

impl Head {
    /// The hidden units, before the negative ones are cut to zero.
    #[inline(always)]
    pub fn units(&self, [differences, sums]: &Inputs) -> [f32; HIDDEN] {
        let mut units = self.biases;
        let [of_differences, of_sums] = &self.hidden;
        for lane in 0..LANES {
            for at in 0..HIDDEN {
                units[at] += differences[lane] * of_differences[lane][at] + sums[lane] * of_sums[lane][at];
            }
        }
        units
    }

    #[inline(always)]
    pub fn logit(&self, units: &[f32; HIDDEN]) -> f32 {
        let mut terms = self.output;
        for at in 0..HIDDEN {
            terms[at] *= if units[at] > 0.0 { units[at] } else { 0.0 };
        }
        // Having to store them is what makes the compiler work on them in whole vectors.
        black_box(&mut terms);
        for half in [16, 8, 4, 2, 1] {
            for at in 0..half {
                terms[at] += terms[at + half];
            }
        }
        terms[0]
    }
}

impl Net {
    /// `ours` are the entries of the mover's cells.
    #[inline(always)]
    pub fn logit(&self, cells: [&[[u16; ARMS]]; 2]) -> f32 {
        #[cfg(target_feature = "simd128")]
        return super::simd128::logit(self, cells);
        #[cfg(not(target_feature = "simd128"))]
        return self.portable_logit(cells);
    }

    #[inline(always)]
    pub fn portable_logit(&self, [ours, theirs]: [&[[u16; ARMS]]; 2]) -> f32 {
        let inputs = inputs([self.total(ours), self.total(theirs)], 1.0 / ROW_SCALE);
        self.head.logit(&self.head.units(&inputs))
    }

    #[inline(always)]
    fn total(&self, cells: &[[u16; ARMS]]) -> [f32; LANES] {
        let rows: &[i8; ROOM * LANES] = bytemuck::cast_ref(&self.rows);
        let mut total = [0u16; LANES];
        for entries in cells {
            let mut sum = [0i16; LANES];
            for &entry in entries {
                let row = &rows[usize::from(entry) * (LANES / SPACING)..][..LANES];
                for lane in 0..LANES {
                    sum[lane] = sum[lane].wrapping_add(row[lane].into());
                }
            }
            for lane in 0..LANES {
                total[lane] = total[lane].saturating_add(sum[lane].max(0) as u16);
            }
        }
        let total = black_box(total);
        let mut floats = [0.0; LANES];
        for lane in 0..LANES {
            floats[lane] = total[lane].into();
        }
        floats
    }

    /// All but the policy.
    pub fn to_bytes(&self) -> Vec<u8> {
        let head = bytemuck::cast_slice::<_, f32>(std::slice::from_ref(&self.head));
        let rows = bytemuck::cast_slice(&self.rows[..ENTRIES]);
        head.iter().flat_map(|weight| weight.to_le_bytes()).chain(rows.iter().copied()).collect()
    }

    pub fn read(fields: &mut Fields) -> Result<Box<Self>, String> {
        let mut net: Box<Self> = bytemuck::zeroed_box();
        for weight in bytemuck::cast_slice_mut(std::slice::from_mut(&mut net.head)) {
            *weight = fields.array().map(f32::from_le_bytes)?;
        }
        net.rows[..ENTRIES].copy_from_slice(bytemuck::cast_slice(fields.bytes(ENTRIES * LANES)?));
        Ok(net)
    }
}
