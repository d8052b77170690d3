//! A binary arithmetic coder. A chance is that of `true`, in 65,536ths.

/// The interval that the bits so far leave, both ends included.
struct Interval {
    low: u32,
    high: u32,
}

impl Interval {
    const WHOLE: Self = Self { low: 0, high: u32::MAX };

    /// The last number of the part that stands for `true`.
    #[inline(always)]
    fn split(&self, chance: u16) -> u32 {
        self.low + ((u64::from(self.high - self.low) * u64::from(chance)) >> 16) as u32
    }

    #[inline(always)]
    fn narrow(&mut self, bit: bool, split: u32) {
        if bit { self.high = split } else { self.low = split + 1 }
    }

    /// Takes off the top byte, once both ends agree on it.
    #[inline(always)]
    fn settled_byte(&mut self) -> Option<u8> {
        let byte = (self.low >> 24) as u8;
        ((self.low ^ self.high) >> 24 == 0).then(|| {
            (self.low, self.high) = (self.low << 8, self.high << 8 | 0xff);
            byte
        })
    }
}

pub struct Encoder {
    interval: Interval,
    bytes: Vec<u8>,
}

impl Encoder {
    pub fn new() -> Self {
        Self { interval: Interval::WHOLE, bytes: Vec::new() }
    }

    #[inline(always)]
    pub fn encode(&mut self, bit: bool, chance: u16) {
        self.interval.narrow(bit, self.interval.split(chance));
        while let Some(byte) = self.interval.settled_byte() {
            self.bytes.push(byte);
        }
    }

    /// One more byte is enough, since the decoder reads zeros past the end.
    pub fn finish(mut self) -> Vec<u8> {
        self.bytes.push((self.interval.high >> 24) as u8);
        self.bytes
    }
}

pub struct Decoder<'a> {
    interval: Interval,
    number: u32,
    bytes: std::slice::Iter<'a, u8>,
}

impl<'a> Decoder<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let mut decoder = Self { interval: Interval::WHOLE, number: 0, bytes: bytes.iter() };
        (0..4).for_each(|_| decoder.take_byte());
        decoder
    }

    #[inline(always)]
    fn take_byte(&mut self) {
        self.number = self.number << 8 | self.bytes.next().map_or(0, |&byte| byte.into());
    }

    #[inline(always)]
    pub fn decode(&mut self, chance: u16) -> bool {
        let split = self.interval.split(chance);
        let bit = self.number <= split;
        self.interval.narrow(bit, split);
        while self.interval.settled_byte().is_some() {
            self.take_byte();
        }
        bit
    }
}
