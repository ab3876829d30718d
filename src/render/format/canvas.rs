//! A rectangle of pixels whose memory counts against the budget.

use tiny_skia::{PixmapMut, PixmapRef};

use crate::search::{Budget, BudgetSlice, Stop};

/// The bytes of a colour, in their order in memory. Whole words are quicker to compare.
pub type Pixel = u32;

const NOT_EMPTY: &str = "a picture has some pixels";

pub struct Canvas {
    pub width: usize,
    pub height: usize,
    /// In reading order.
    pub pixels: BudgetSlice<Pixel>,
}

impl Canvas {
    /// It starts transparent.
    pub fn new(width: usize, height: usize, budget: &Budget) -> Result<Self, Stop> {
        Ok(Self { width, height, pixels: BudgetSlice::new(width * height, budget)? })
    }

    pub fn row(&self, y: usize) -> &[Pixel] {
        &self.pixels[y * self.width..][..self.width]
    }

    pub fn row_mut(&mut self, y: usize) -> &mut [Pixel] {
        &mut self.pixels[y * self.width..][..self.width]
    }

    pub fn is_opaque(&self) -> bool {
        self.pixels.iter().all(|pixel| pixel.to_ne_bytes()[3] == u8::MAX)
    }

    pub fn pixmap(&self) -> PixmapRef<'_> {
        let bytes = bytemuck::cast_slice(&self.pixels);
        PixmapRef::from_bytes(bytes, self.width as u32, self.height as u32).expect(NOT_EMPTY)
    }

    pub fn pixmap_mut(&mut self) -> PixmapMut<'_> {
        let bytes = bytemuck::cast_slice_mut(&mut self.pixels);
        PixmapMut::from_bytes(bytes, self.width as u32, self.height as u32).expect(NOT_EMPTY)
    }
}
