//! Colours.

use std::fmt;

/// Red, green, blue and opacity, in sRGB.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Colour(pub [u8; 4]);

impl Colour {
    pub(crate) const CLEAR: Self = Self([0; 4]);
    pub(crate) const WHITE: Self = Self::hex(0xFFFFFF);
    /// For outlines and lettering.
    pub(crate) const INK: Self = Self::hex(0x2A2733);

    /// An opaque colour, written `0xRRGGBB`.
    pub(crate) const fn hex(rgb: u32) -> Self {
        Self((rgb << 8 | 0xFF).to_be_bytes())
    }

    /// From 0, which is invisible, to 255.
    pub fn opacity(self) -> u8 {
        self.0[3]
    }

    /// The average of some colours, each counted by its opacity.
    pub(crate) fn mean(colours: impl IntoIterator<Item = Self>) -> Self {
        let (mut sums, mut weight, mut count) = ([0; 3], 0, 0);
        for Self([red, green, blue, opacity]) in colours {
            for (sum, part) in sums.iter_mut().zip([red, green, blue]) {
                *sum += u32::from(part) * u32::from(opacity);
            }
            (weight, count) = (weight + u32::from(opacity), count + 1);
        }
        let [red, green, blue] = sums.map(|sum| (sum / weight.max(1)) as u8);
        Self([red, green, blue, (weight / count.max(1)) as u8])
    }
}

/// As `#rrggbb`, without the opacity.
impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:06x}", u32::from_be_bytes(self.0) >> 8)
    }
}
