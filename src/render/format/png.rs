//! Encodes pixels as PNG.

use super::raster::{Canvas, rasterise};
use crate::render::picture::primitives::{Bitmap, Picture};
use crate::search::{Budget, Stop};

pub fn of_picture(picture: &Picture, budget: &Budget) -> Result<Vec<u8>, Stop> {
    let canvas = rasterise(picture, budget)?;
    // Art and blocks are flat colours, so two copies of the compressed data fit in this.
    let _compressed = budget.reserve(canvas.pixels.len() / 2)?;
    encode(canvas, budget)
}

/// One pixel for each block. The caller reserves room for the result.
pub fn of_bitmap(Bitmap { size, colours, .. }: &Bitmap, budget: &Budget) -> Result<Vec<u8>, Stop> {
    let mut canvas = Canvas::new(size.cols as usize, size.rows as usize, budget)?;
    for (pixel, colour) in canvas.pixels.iter_mut().zip(colours) {
        *pixel = u32::from_ne_bytes(colour.0);
    }
    encode(canvas, budget)
}

fn encode(mut canvas: Canvas, budget: &Budget) -> Result<Vec<u8>, Stop> {
    let area = canvas.pixels.len();
    // Dropping the opacities in place saves a second canvas.
    let rgb: &mut [u8] = bytemuck::cast_slice_mut(&mut canvas.pixels);
    for nth in 0..area {
        budget.poll_periodically(nth)?;
        let pixel = [rgb[4 * nth], rgb[4 * nth + 1], rgb[4 * nth + 2]];
        [rgb[3 * nth], rgb[3 * nth + 1], rgb[3 * nth + 2]] = pixel;
    }
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, canvas.width as u32, canvas.height as u32);
    encoder.set_color(png::ColorType::Rgb);
    // Runs of flat colour compress best unfiltered.
    encoder.set_filter(png::Filter::NoFilter);
    let written =
        encoder.write_header().and_then(|mut writer| writer.write_image_data(&rgb[..3 * area]));
    written.expect("a whole image fits in memory");
    Ok(bytes)
}
