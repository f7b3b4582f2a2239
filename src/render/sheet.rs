//! Pixels for one area of the frame, painted on the CPU. They are premultiplied sRGB.

use crate::show::layout::Area;
use crate::store::art::Image;
use glam::{UVec2, Vec2, Vec4};
use image::imageops::{self, FilterType};

pub struct Sheet {
    pub area: Area,
    pub pixels: Vec<[u8; 4]>,
}

/// In pixels of the frame.
#[derive(Clone, Copy)]
pub struct RoundedBox {
    pub corner: Vec2,
    pub size: Vec2,
    pub radius: f32,
}

impl RoundedBox {
    pub fn around(area: Area, radius: f32) -> Self {
        Self { corner: area.corner.as_vec2(), size: area.size.as_vec2(), radius }
    }

    /// How much it covers of the pixel that lies so far from its corner.
    pub fn cover(&self, pixel: Vec2) -> f32 {
        let half = 0.5 * self.size;
        let radius = self.radius.min(half.min_element()).max(0.5);
        let beyond = ((pixel + 0.5 - half).abs() - half + radius).max(Vec2::ZERO);
        (0.5 + radius - beyond.length()).clamp(0.0, 1.0)
    }
}

pub fn color_of(pixel: [u8; 4]) -> Vec4 {
    Vec4::from(pixel.map(f32::from)) / 255.0
}

pub fn premultiplied(color: Vec4) -> Vec4 {
    color.with_w(1.0) * color.w
}

fn pixel_of(color: Vec4) -> [u8; 4] {
    (color * 255.0 + 0.5).to_array().map(|part| part as u8)
}

impl Sheet {
    pub fn clear(area: Area) -> Self {
        Self { area, pixels: vec![[0; 4]; area.size.element_product() as usize] }
    }

    /// The middle of an image, scaled to cover the area.
    pub fn covered_by(image: &Image, area: Area, opacity: f32) -> Self {
        let whole = UVec2::from(image.dimensions());
        if area.size.min(whole).min_element() == 0 {
            return Self::clear(area);
        }
        let shrinking = (whole.as_vec2() / area.size.as_vec2()).min_element();
        let size = (area.size.as_vec2() * shrinking).round().as_uvec2().max(UVec2::ONE);
        let Area { corner, size } = Area::whole(whole).middle(size);
        // Scaling straight alpha would bring out the colours that transparent pixels hide.
        let mut part = Image::from_fn(size.x, size.y, |x, y| {
            let pixel = image.get_pixel(corner.x + x, corner.y + y).0;
            if pixel[3] == 255 { pixel } else { pixel_of(premultiplied(color_of(pixel))) }.into()
        });
        let UVec2 { x: width, y: height } = area.size;
        if shrinking > 4.0 {
            // Plain averages take most of the way far faster.
            part = imageops::thumbnail(&part, 3 * width, 3 * height);
        }
        let scaled = imageops::resize(&part, width, height, FilterType::CatmullRom);
        // The filter overshoots at edges, and no colour may exceed its alpha.
        let faded = |color: Vec4| pixel_of(color.min(Vec4::splat(color.w)) * opacity);
        Self { area, pixels: scaled.pixels().map(|pixel| faded(color_of(pixel.0))).collect() }
    }

    /// A copy of a part of it.
    pub fn part(&self, area: Area) -> Self {
        let start = area.corner - self.area.corner;
        let mut pixels = Vec::with_capacity(area.size.element_product() as usize);
        for row in start.y..start.y + area.size.y {
            let first = (row * self.area.size.x + start.x) as usize;
            pixels.extend_from_slice(&self.pixels[first..][..area.size.x as usize]);
        }
        Self { area, pixels }
    }

    /// Lays colours over a rectangle of the frame, as far as that is on the sheet. `color_at` gets
    /// each pixel's place in the rectangle.
    pub fn paint(&mut self, corner: Vec2, size: UVec2, color_at: impl Fn(UVec2) -> Vec4) {
        let corner = corner.round() - self.area.corner.as_vec2();
        let start = corner.as_uvec2();
        let end = (corner + size.as_vec2()).as_uvec2().min(self.area.size);
        let hidden = (-corner).as_uvec2();
        for y in start.y..end.y {
            for x in start.x..end.x {
                let color = color_at(UVec2::new(x, y) - start + hidden);
                if color.w > 0.0 {
                    let pixel = &mut self.pixels[(y * self.area.size.x + x) as usize];
                    *pixel = pixel_of(color + color_of(*pixel) * (1.0 - color.w));
                }
            }
        }
    }

    pub fn fill(&mut self, shape: RoundedBox, color: Vec4) {
        if color.w > 0.0 {
            let size = shape.size.ceil().as_uvec2();
            self.paint(shape.corner, size, |at| color * shape.cover(at.as_vec2()));
        }
    }
}
