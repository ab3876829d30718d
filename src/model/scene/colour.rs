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

    pub(crate) const fn with_opacity(self, opacity: u8) -> Self {
        let [red, green, blue, _] = self.0;
        Self([red, green, blue, opacity])
    }

    /// From 0, which is invisible, to 255.
    pub fn opacity(self) -> u8 {
        self.0[3]
    }

    /// What is seen of this colour on an opaque one.
    pub(crate) fn over(self, ground: Self) -> Self {
        let share = u32::from(self.opacity());
        let mix = |nth: usize| {
            ((u32::from(self.0[nth]) * share + u32::from(ground.0[nth]) * (255 - share)) / 255)
                as u8
        };
        Self([mix(0), mix(1), mix(2), 255])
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

    /// How light it looks, from 0 to 255.
    pub(crate) fn lightness(self) -> u8 {
        let [red, green, blue, _] = self.0.map(u32::from);
        ((3 * red + 6 * green + blue) / 10) as u8
    }

    /// Ink or white, whichever can be read on this colour.
    pub(crate) fn lettering(self) -> Self {
        if self.lightness() > 140 { Self::INK } else { Self::WHITE }
    }
}

/// As `#rrggbb`, without the opacity.
impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:06x}", u32::from_be_bytes(self.0) >> 8)
    }
}
