//! Antialiasing: a strip one pixel wide along every outline, which fades outward.
//!
//! It looks like four samples a pixel. Without a GPU it takes little more than half their time,
//! since only the outlines pay for it.

use crate::body::sphere::Mesh;
use glam::Vec3;

/// One end of an edge. The fourth parts are its longitude and latitude, 0 … 1.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct End {
    position: [f32; 4],
    normal: [f32; 4],
}

/// The edges between a triangle that faces the eye and one that does not.
#[derive(Default)]
pub struct Outline {
    /// Each runs with the visible triangle on its left.
    pub edges: Vec<[End; 2]>,
    /// For each cell of a row: whether its upper triangle faces the eye, and its lower one.
    rows: [Vec<[bool; 2]>; 2],
}

impl Outline {
    /// `eye` is in the body's own space.
    pub fn trace(&mut self, mesh: &Mesh, eye: Vec3) {
        let segments = mesh.segments();
        let end = |row: usize, meridian: usize| {
            let (position, normal) = mesh.vertex(row, meridian);
            let [longitude, latitude] = [meridian, row].map(|line| line as f32 / segments as f32);
            End {
                position: position.extend(longitude).into(),
                normal: normal.extend(latitude).into(),
            }
        };
        self.edges.clear();
        for row in 0..segments {
            self.rows.swap(0, 1);
            let [above, cells] = &mut self.rows;
            face_the_eye(mesh, row, eye, cells);
            for (column, &[upper, lower]) in cells.iter().enumerate() {
                let [top_left, top_right, bottom_left] =
                    [(row, column), (row, column + 1), (row + 1, column)];
                let to_the_left = cells[column.checked_sub(1).unwrap_or(segments - 1)][1];
                let over = if row == 0 { upper } else { above[column][1] };
                for (neighbour, from, to) in [
                    (to_the_left, top_left, bottom_left),
                    (lower, bottom_left, top_right),
                    (over, top_right, top_left),
                ] {
                    if neighbour != upper {
                        let (from, to) = if upper { (from, to) } else { (to, from) };
                        self.edges.push([end(from.0, from.1), end(to.0, to.1)]);
                    }
                }
            }
        }
    }
}

fn face_the_eye(mesh: &Mesh, row: usize, eye: Vec3, cells: &mut Vec<[bool; 2]>) {
    let segments = mesh.segments();
    let [top, bottom] =
        [row, row + 1].map(|row| mesh.positions_of_row(row).map(|part| &part[..=segments]));
    let at = |[x, y, z]: [&[f32]; 3], column: usize| Vec3::new(x[column], y[column], z[column]);
    cells.clear();
    cells.extend((0..segments).map(|column| {
        let (top_right, bottom_left) = (at(top, column + 1), at(bottom, column));
        let across = (bottom_left - top_right).cross(eye - top_right);
        [
            across.dot(at(top, column) - top_right) > 0.0,
            across.dot(at(bottom, column + 1) - top_right) < 0.0,
        ]
    }));
    // At a pole, one triangle of each cell has no area. It sides with the other.
    if row == 0 || row == segments - 1 {
        cells.iter_mut().for_each(|cell| *cell = [cell[usize::from(row == 0)]; 2]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::body::sphere::Sphere;

    #[test]
    fn a_ball_has_one_closed_outline_that_runs_counter_clockwise() {
        for eye in [Vec3::new(5.0, 2.0, 3.0), Vec3::new(0.3, 7.0, 1.0), Vec3::new(0.1, 0.2, -7.0)] {
            let mut outline = Outline::default();
            outline.trace(Sphere::new(64, 0).mesh(), eye);
            let point = |end: &End| Vec3::from_slice(&end.position);
            let swept: f32 = outline
                .edges
                .iter()
                .map(|[from, to]| point(from).cross(point(to)).dot(eye.normalize()))
                .sum();
            let expected = std::f32::consts::TAU * (1.0 - eye.length_squared().recip());
            assert!((swept / expected - 1.0).abs() < 0.01, "{swept} of {expected} from {eye}");
        }
    }
}
