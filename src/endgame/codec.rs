//! Compressing blocks of values.
//!
//! An entry is nearly always like its neighbours: the positions with one piece a step away. A model
//! fitted to each slice predicts the entry from five of them, and an arithmetic coder spends bits only
//! on surprises. An entry that nobody will read is made whatever was predicted.

use std::cell::Cell;

use rayon::prelude::*;

use super::range_coder::{Decoder, Encoder};
use super::runs::Runs;
use super::slice::Slice;
use super::value::Value;
use crate::container::Fields;

pub const BLOCK: usize = 8192;
pub type Block = [u8; BLOCK];

/// The three values that fill most of a table. A value's class is its place here, or else `OTHER`.
pub const COMMON: [Value; 3] = [Value::DRAW, Value::win(Value::SHORT), Value::loss(Value::SHORT)];
pub const OTHER: u8 = 3;

const CONTEXTS: usize = 1 << 10;
/// Where each kind of decision has its chances: whether the prediction holds, which class it is if
/// not, whether an uncommon value repeats the last one, and that value's bits.
const MISSED_CLASS: usize = CONTEXTS;
const REPEATS: usize = MISSED_CLASS + 64 * 4;
const VALUE_BITS: usize = REPEATS + 4;
const DECISIONS: usize = VALUE_BITS + 256;
/// Room before a block for the neighbours of its first entries.
const MARGIN: usize = 128;
const FITTING_PASSES: usize = 3;
const BLOCKS_TO_FIT: usize = 1024;

#[inline(always)]
pub fn class_of(value: u8) -> u8 {
    let is = |class: usize| u8::from(value == COMMON[class].0);
    OTHER - 3 * is(0) - 2 * is(1) - is(2)
}

/// The bits in which a file spells a value out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Width {
    /// It leaves out the long distances, which lie around the draw.
    Seven = 7,
    Eight = 8,
}

impl Width {
    const LONGEST_IN_SEVEN: u8 = 60;
    const LEFT_OUT: u8 = Value::LONGEST - Self::LONGEST_IN_SEVEN;

    pub fn for_distances_up_to(longest: u64) -> Self {
        if longest <= Self::LONGEST_IN_SEVEN.into() { Self::Seven } else { Self::Eight }
    }

    fn spell(self, value: u8) -> u8 {
        let gaps = u8::from(value >= Value::BARRED_LOSS.0) + u8::from(value > Value::BARRED_WIN.0);
        if self == Self::Seven { value - gaps * Self::LEFT_OUT } else { value }
    }

    pub fn value_of(self, spelt: u8) -> u8 {
        let [barred_loss, barred_win] =
            [Value::BARRED_LOSS, Value::BARRED_WIN].map(|value| self.spell(value.0));
        let gaps = u8::from(spelt >= barred_loss) + u8::from(spelt > barred_win);
        if self == Self::Seven { spelt.saturating_add(gaps * Self::LEFT_OUT) } else { spelt }
    }

    fn decisions(self) -> usize {
        VALUE_BITS + (1 << self as usize)
    }
}

/// The three users of a model go through a block in the same way, and differ only in this.
trait Coder {
    /// Handles one decision, whose answer is `bit` unless this is the decoder. Returns the answer.
    fn code(&mut self, bit: bool, decision: usize, chance: u16) -> bool;

    fn observe(&mut self, _context: usize, _class: u8) {}
}

impl Coder for Encoder {
    #[inline(always)]
    fn code(&mut self, bit: bool, _: usize, chance: u16) -> bool {
        self.encode(bit, chance);
        bit
    }
}

impl Coder for Decoder<'_> {
    #[inline(always)]
    fn code(&mut self, _: bool, _: usize, chance: u16) -> bool {
        self.decode(chance)
    }
}

struct Frequencies {
    decisions: Vec<[u32; 2]>,
    classes: Vec<[u32; 4]>,
}

impl Coder for Frequencies {
    #[inline(always)]
    fn code(&mut self, bit: bool, decision: usize, _: u16) -> bool {
        self.decisions[decision][usize::from(bit)] += 1;
        bit
    }

    #[inline(always)]
    fn observe(&mut self, context: usize, class: u8) {
        self.classes[context][usize::from(class)] += 1;
    }
}

pub struct Model {
    predictions: [u8; CONTEXTS],
    chances: [u16; DECISIONS],
    slice: Slice,
    pub width: Width,
}

impl Model {
    pub fn fit(slice: Slice, width: Width, values: &[u8]) -> Self {
        // To begin with, each entry is predicted to be like the one before.
        let predictions = std::array::from_fn(|context| context as u8 % 4);
        let mut model = Self { predictions, chances: [0; DECISIONS], slice, width };
        let step = values.len().div_ceil(BLOCK * BLOCKS_TO_FIT) | 1;
        for pass in 1..=FITTING_PASSES {
            let mut seen =
                Frequencies { decisions: vec![[0; 2]; DECISIONS], classes: vec![[0; 4]; CONTEXTS] };
            for (number, block) in values.chunks(BLOCK).enumerate().step_by(step) {
                model.code_block(&mut seen, number as u64, &mut block.to_vec());
            }
            let chance = |[no, yes]: [u32; 2]| {
                (65536 * (4 * u64::from(yes) + 1) / (4 * u64::from(no + yes) + 2)).clamp(4, 65532) as u16
            };
            model.chances = std::array::from_fn(|decision| chance(seen.decisions[decision]));
            for (prediction, counts) in
                model.predictions.iter_mut().zip(seen.classes).filter(|_| pass < FITTING_PASSES)
            {
                *prediction = (0..4)
                    .max_by_key(|&class| (counts[usize::from(class)], class == *prediction))
                    .unwrap_or(0);
            }
        }
        model
    }

    pub fn read(slice: Slice, width: Width, fields: &mut Fields) -> Result<Self, String> {
        let mut model = Self {
            predictions: fields.array()?.map(|class| class % 4),
            chances: [0; DECISIONS],
            slice,
            width,
        };
        model
            .chances
            .iter_mut()
            .zip(fields.u16s(width.decisions())?)
            .for_each(|(chance, read)| *chance = read);
        Ok(model)
    }

    pub fn write(&self, bytes: &mut Vec<u8>) {
        bytes.extend(self.predictions);
        bytes.extend(self.chances[..self.width.decisions()].iter().flat_map(|chance| chance.to_le_bytes()));
    }

    /// The compressed blocks. One of a single byte is all that value.
    pub fn compress(&self, values: &[u8]) -> Vec<Vec<u8>> {
        let blocks = values.par_chunks(BLOCK).enumerate().map(|(number, block)| {
            let mut read = block.iter().copied().filter(|&value| value != Value::ANY.0);
            let first = read.next().unwrap_or(Value::DRAW.0);
            if read.all(|value| value == first) {
                return vec![self.width.spell(first)];
            }
            let mut encoder = Encoder::new();
            self.code_block(&mut encoder, number as u64, &mut block.to_vec());
            let mut bytes = encoder.finish();
            bytes.resize(bytes.len().max(2), 0);
            bytes
        });
        blocks.collect()
    }

    pub fn expand(&self, number: u64, bytes: &[u8], values: &mut [u8]) {
        match bytes {
            &[value] => values.fill(self.width.value_of(value)),
            _ => self.code_block(&mut Decoder::new(bytes), number, values),
        }
    }

    /// Passes over a block of at most `BLOCK` values, and leaves in it what a decoder will see.
    fn code_block(&self, coder: &mut impl Coder, number: u64, values: &mut [u8]) {
        let mut classes = [0u8; MARGIN + BLOCK];
        let mut done = 0;
        let (mut class, mut last_uncommon) = (0, Value::DRAW.0);
        let mut runs = Runs::from(self.slice, number * BLOCK as u64);
        while done < values.len() {
            let (run, back) = runs.next();
            let end = values.len().min(done + run);
            let classes = Cell::from_mut(&mut classes[..]).as_slice_of_cells();
            let behind = |distance: usize| &classes[MARGIN + done - distance..][..end - done];
            let (here, near) = (behind(0), [behind(back), behind(back + 1), behind(5), behind(2 * back)]);
            let values = &mut values[done..][..here.len()];
            for at in 0..here.len() {
                let near = |which: usize| usize::from(near[which][at].get());
                let context =
                    (usize::from(class) | near(0) << 2 | near(1) << 4 | near(2) << 6 | near(3) << 8)
                        % CONTEXTS;
                class = self.code_class(coder, context, values[at]);
                here[at].set(class);
                values[at] = match COMMON.get(usize::from(class)) {
                    Some(common) => common.0,
                    None => self.code_uncommon(coder, context, values[at], &mut last_uncommon),
                };
            }
            done = end;
        }
    }

    #[inline(always)]
    fn code_class(&self, coder: &mut impl Coder, context: usize, value: u8) -> u8 {
        let predicted = self.predictions[context];
        let class = if value == Value::ANY.0 { predicted } else { class_of(value) };
        if value != Value::ANY.0 {
            coder.observe(context, class);
        }
        if coder.code(class == predicted, context, self.chances[context]) {
            return predicted;
        }
        self.code_bits(coder, MISSED_CLASS + (context % 16 * 4 + usize::from(predicted)) * 4, class, 2)
    }

    fn code_uncommon(&self, coder: &mut impl Coder, context: usize, value: u8, last: &mut u8) -> u8 {
        let decision = REPEATS + context % 4;
        if !coder.code(value == *last || value == Value::ANY.0, decision, self.chances[decision]) {
            *last = self.width.value_of(self.code_bits(
                coder,
                VALUE_BITS,
                self.width.spell(value),
                self.width as u32,
            ));
        }
        *last
    }

    /// Codes a number from its top bit down, each bit with a chance that depends on those before.
    fn code_bits(&self, coder: &mut impl Coder, first_decision: usize, number: u8, bits: u32) -> u8 {
        let mut node = 1;
        for shift in (0..bits).rev() {
            let decision = first_decision + node;
            node = 2 * node
                + usize::from(coder.code(number >> shift & 1 == 1, decision, self.chances[decision]));
        }
        (node - (1 << bits)) as u8
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;
    use crate::endgame::Layout;
    use crate::game::draughts::RuleSet;

    #[test]
    fn every_value_that_will_be_read_comes_back() {
        let mut rng = SmallRng::seed_from_u64(1);
        for (turn, slice) in Slice::up_to(5, Layout::of(&RuleSet::FMJD)).into_iter().enumerate() {
            let change = [0.0001, 0.05, 0.9][turn % 3];
            let longest = [Width::LONGEST_IN_SEVEN, Value::LONGEST][turn % 2];
            let width = Width::for_distances_up_to(longest.into());
            let mut value = Value::DRAW.0;
            let next = |_| {
                if rng.random_bool(change) {
                    value = if rng.random() {
                        COMMON.choose(&mut rng).unwrap().0
                    } else {
                        let any = Value(rng.random_range(1..=Value::win(0).0));
                        any.distance().map_or(any, |distance| any.at_distance(distance, longest)).0
                    };
                }
                if rng.random_bool(0.3) { Value::ANY.0 } else { value }
            };
            let values: Vec<u8> = (0..slice.entries().min(20_000)).map(next).collect();
            let fitted = Model::fit(slice, width, &values);
            let mut stored = Vec::new();
            fitted.write(&mut stored);
            let model = Model::read(slice, width, &mut Fields(&stored)).unwrap();
            for ((number, bytes), block) in (0..).zip(fitted.compress(&values)).zip(values.chunks(BLOCK)) {
                let mut expanded = vec![0; block.len()];
                model.expand(number, &bytes, &mut expanded);
                assert!(
                    block.iter().zip(expanded).all(|(&plain, back)| plain == back || plain == Value::ANY.0),
                    "{slice}"
                );
            }
        }
    }
}
