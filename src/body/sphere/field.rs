//! Simplex noise on vectors. It agrees with 1.2 × `noise::Simplex` within 1e-4.
//!
//! A point sums four lattice corners. Their hashes lie in the four bytes of the point's lane, so
//! byte shuffles do all the table look-ups and nothing is gathered from memory.

use fearless_simd::prelude::*;
use fearless_simd::u8x16;
use glam::{DVec3, Vec3};
use noise::permutationtable::{NoiseHasher, PermutationTable};

const SKEW: f64 = 1.0 / 3.0;
const UNSKEW: f32 = 1.0 / 6.0;
const PERIOD: f64 = 256.0;

/// Gradient components as bytes. 89 / 109 is √(2/3) within 2.2e-5.
const EDGE: i8 = 109;
const CORNER: i8 = 89;
/// Components are read from the top byte of an integer.
const OUTPUT_SCALE: f32 = 1.2 * std::f32::consts::FRAC_1_SQRT_2 / EDGE as f32 / (1 << 24) as f32;

/// The field sampled at `frequency`·direction + `offset`, times `weight`.
#[derive(Clone, Copy, Debug)]
pub struct Layer {
    pub weight: f32,
    pub frequency: Vec3,
    pub offset: DVec3,
}

/// Directions around the z axis: (`radius`·cos, `radius`·sin, `z`).
#[derive(Clone, Copy)]
pub struct Ring<'a> {
    pub radius: f32,
    pub z: f32,
    pub cos: &'a [f32],
    pub sin: &'a [f32],
}

/// A layer in the lattice's own, skewed axes.
#[derive(Clone, Copy)]
pub struct SkewedLayer {
    weight: f32,
    axes: [Vec3; 3],
    /// The offset is split in f64, so that its age costs no precision.
    cell: [u8; 3],
    fraction: Vec3,
}

impl From<Layer> for SkewedLayer {
    fn from(layer: Layer) -> Self {
        let skew = |point: DVec3| point + point.element_sum() * SKEW;
        let offset = skew(layer.offset);
        Self {
            weight: layer.weight * OUTPUT_SCALE,
            axes: Vec3::AXES.map(|axis| skew((axis * layer.frequency).as_dvec3()).as_vec3()),
            cell: offset.floor().to_array().map(|cell| cell.rem_euclid(PERIOD) as u8),
            fraction: (offset - offset.floor()).as_vec3(),
        }
    }
}

pub struct Field {
    permutation: [u8; 256],
    /// The x, y and z of the 32 gradients, twice over to fill the widest vector.
    gradients: [[u8; 64]; 3],
}

impl Field {
    pub fn new(seed: u32) -> Self {
        let table = PermutationTable::new(seed);
        Self {
            permutation: std::array::from_fn(|index| table.hash(&[index as isize]) as u8),
            gradients: [0, 1, 2].map(|axis| std::array::from_fn(|i| gradient(i % 32)[axis] as u8)),
        }
    }

    /// Adds the layer to `sums`, whose length is a multiple of the vector's.
    #[inline(always)]
    pub fn add<S: Simd>(&self, simd: S, layer: &SkewedLayer, ring: Ring, sums: &mut [f32]) {
        let lanes = S::f32s::LEN;
        let (along_cos, along_sin) = (layer.axes[0] * ring.radius, layer.axes[1] * ring.radius);
        let centre = layer.axes[2] * ring.z + layer.fraction;
        let angles = ring.cos.chunks_exact(lanes).zip(ring.sin.chunks_exact(lanes));
        for (sum, (cos, sin)) in sums.chunks_exact_mut(lanes).zip(angles) {
            let (cos, sin) = (S::f32s::from_slice(simd, cos), S::f32s::from_slice(simd, sin));
            let point = [
                cos.mul_add(along_cos.x, sin.mul_add(along_sin.x, centre.x)),
                cos.mul_add(along_cos.y, sin.mul_add(along_sin.y, centre.y)),
                cos.mul_add(along_cos.z, sin.mul_add(along_sin.z, centre.z)),
            ];
            let noise = self.sample(simd, point, layer.cell);
            noise.mul_add(layer.weight, S::f32s::from_slice(simd, sum)).store_slice(sum);
        }
    }

    #[inline(always)]
    fn sample<S: Simd>(&self, simd: S, point: [S::f32s; 3], origin: [u8; 3]) -> S::f32s {
        let cell = [point[0].floor(), point[1].floor(), point[2].floor()];
        let [x, y, z] = [point[0] - cell[0], point[1] - cell[1], point[2] - cell[2]];
        let unskew = (x + y + z) * UNSKEW;

        // The second corner steps along the largest axis, the third along the largest two.
        let (x_over_y, y_over_z, x_over_z) = (x.simd_ge(y), y.simd_ge(z), x.simd_ge(z));
        let second = [x_over_y & x_over_z, !x_over_y & y_over_z, !(x_over_z | y_over_z)];
        let third = [x_over_y | x_over_z, !x_over_y | y_over_z, !(x_over_z & y_over_z)];

        let mut hashes = S::u8s::splat(simd, 0);
        for axis in 0..3 {
            let steps = |bytes: u32| S::u32s::splat(simd, bytes);
            let step = third[axis].select(steps(0x0101_0000), steps(0x0100_0000));
            let step = second[axis].select(steps(0x0101_0100), step);
            let low_bytes = [0, 0, 0, 0, 4, 4, 4, 4, 8, 8, 8, 8, 12, 12, 12, 12];
            let low_bytes = repeat_block(simd, &low_bytes);
            let cells = cell[axis].to_int::<S::i32s>().swizzle_dyn_within_blocks(low_bytes);
            let corners = cells.to_bytes() + step.to_bytes() + origin[axis];
            hashes = look_up::<S, 16>(simd, &self.permutation, hashes ^ corners);
        }

        let first = [x - unskew, y - unskew, z - unskew];
        let mut squares = [S::f32s::splat(simd, 0.0); 4];
        let mut slopes = squares;
        for axis in 0..3 {
            let offset = |stepped: S::mask32s, by: f32| {
                first[axis]
                    + stepped.select(S::f32s::splat(simd, by - 1.0), S::f32s::splat(simd, by))
            };
            let offsets = [
                first[axis],
                offset(second[axis], UNSKEW),
                offset(third[axis], 2.0 * UNSKEW),
                first[axis] + (3.0 * UNSKEW - 1.0),
            ];
            let bytes = look_up::<S, 2>(simd, &self.gradients[axis], hashes & 31);
            let packed: S::i32s = bytes.bitcast();
            let top = 0xff00_0000_u32 as i32;
            let components =
                [packed << 24, (packed << 16) & top, (packed << 8) & top, packed & top];
            for corner in 0..4 {
                let (offset, component) =
                    (offsets[corner], components[corner].to_float::<S::f32s>());
                (squares[corner], slopes[corner]) = match axis {
                    0 => (offset.mul_add(offset, -0.5), offset * component),
                    _ => (
                        offset.mul_add(offset, squares[corner]),
                        offset.mul_add(component, slopes[corner]),
                    ),
                };
            }
        }

        // With t = 1 − 2r² and u = r² − ½, the falloff 2t² + t⁴ is 16u²·(½ + u²).
        let mut sum = S::f32s::splat(simd, 0.0);
        for corner in 0..4 {
            let inside = squares[corner].min(0.0);
            let squared = inside * inside;
            sum = (squared * squared.mul_add(16.0, 8.0)).mul_add(slopes[corner], sum);
        }
        sum
    }
}

/// The middles of a cube's twelve edges, twice, and then its eight corners.
fn gradient(index: usize) -> [i8; 3] {
    let signed = |bit: usize, size: i8| if index >> bit & 1 == 0 { size } else { -size };
    let (first, second) = (signed(0, EDGE), signed(1, EDGE));
    match (index, index % 12 / 4) {
        (24.., _) => [0, 1, 2].map(|bit| signed(bit, CORNER)),
        (_, 0) => [first, second, 0],
        (_, 1) => [first, 0, second],
        _ => [0, first, second],
    }
}

#[inline(always)]
fn repeat_block<S: Simd>(simd: S, block: &[u8]) -> S::u8s {
    S::u8s::block_splat(u8x16::from_slice(simd, block))
}

/// `table[index]` in every byte, for a table of `BLOCKS` × 16 entries.
#[inline(always)]
fn look_up<S: Simd, const BLOCKS: usize>(simd: S, table: &[u8], index: S::u8s) -> S::u8s {
    // The widest vectors shuffle 64 or 128 entries at once, and the others 16.
    if S::u8s::LEN == 64 {
        let part = |number: usize| S::u8s::from_slice(simd, &table[64 * number..][..64]);
        if BLOCKS <= 4 {
            return part(0).swizzle_dyn(index);
        }
        let low = part(0).concat_swizzle_dyn(part(1), index & 127);
        let high = part(2).concat_swizzle_dyn(part(3), index & 127);
        return index.simd_ge(128).select(high, low);
    }
    let mut found = [index; BLOCKS];
    for (number, entries) in found.iter_mut().enumerate() {
        let block = repeat_block(simd, &table[16 * number..][..16]);
        *entries = block.swizzle_dyn_within_blocks(index & 15);
    }
    for level in 0..BLOCKS.ilog2() {
        let in_odd_half = (index & (16 << level)).simd_eq(16 << level);
        for pair in 0..BLOCKS >> (level + 1) {
            found[pair] = in_odd_half.select(found[2 * pair + 1], found[2 * pair]);
        }
    }
    found[0]
}
