//! Unsigned integers of the four widths that columns have.

pub(crate) trait Word: Copy + Default + Eq + Into<u64> + std::ops::BitOr<Output = Self> {
    const BYTES: usize;

    fn truncate(value: u64) -> Self;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    /// Maps small differences of either sign to small numbers.
    fn zigzag(self) -> Self;
    fn unzigzag(self) -> Self;
    fn byte(self, plane: usize) -> u8;
    fn with_byte(self, plane: usize, byte: u8) -> Self;
    fn from_column(bytes: &[u8]) -> Vec<Self>;
    fn into_column(words: Vec<Self>) -> Vec<u8>;
}

macro_rules! words {
    ($($unsigned:ty, $signed:ty;)*) => {$(
        impl Word for $unsigned {
            const BYTES: usize = size_of::<Self>();

            #[inline(always)]
            fn truncate(value: u64) -> Self {
                value as Self
            }

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }

            #[inline(always)]
            fn zigzag(self) -> Self {
                self << 1 ^ (self as $signed >> (Self::BITS - 1)) as Self
            }

            #[inline(always)]
            fn unzigzag(self) -> Self {
                self >> 1 ^ (self & 1).wrapping_neg()
            }

            #[inline(always)]
            fn byte(self, plane: usize) -> u8 {
                (self >> (8 * plane)) as u8
            }

            #[inline(always)]
            fn with_byte(self, plane: usize, byte: u8) -> Self {
                self | Self::from(byte) << (8 * plane)
            }

            fn from_column(bytes: &[u8]) -> Vec<Self> {
                bytes.as_chunks().0.iter().map(|&chunk| Self::from_le_bytes(chunk)).collect()
            }

            fn into_column(words: Vec<Self>) -> Vec<u8> {
                words.into_iter().map(|word| word.to_le_bytes()).collect::<Vec<_>>().into_flattened()
            }
        }
    )*};
}

words! {
    u8, i8;
    u16, i16;
    u32, i32;
    u64, i64;
}
