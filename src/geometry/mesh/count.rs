//! The size of a mesh, which may not have been made.

use super::triangles::Mesh;

#[derive(Clone, Copy, Debug, Default)]
pub struct Count {
    pub vertices: f64,
    pub triangles: f64,
    pub area: f64,
}

impl Count {
    /// About the size of an irregular mesh with this `area` and `edge`.
    pub fn of_area(area: f64, edge: f64) -> Self {
        Self::of_triangles(area / edge.powi(2) * (4.0 / 3_f64.sqrt()), area)
    }

    pub fn of_triangles(triangles: f64, area: f64) -> Self {
        Self { vertices: triangles / 2.0 + (2.0 * triangles).sqrt(), triangles, area }
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            vertices: self.vertices + other.vertices,
            triangles: self.triangles + other.triangles,
            area: self.area + other.area,
        }
    }

    /// With each triangle cut into four, so many `times`. Each cut adds a vertex for each edge, of which there are `V + T`.
    pub fn refined(self, times: usize) -> Self {
        let (sides, rim) = (2_f64.powf(times as f64), self.vertices - self.triangles / 2.0);
        let triangles = self.triangles * sides * sides;
        Self { vertices: triangles / 2.0 + rim * sides, triangles, ..self }
    }

    /// The side of an equilateral triangle of the mean area.
    pub fn edge(&self) -> f64 {
        (4.0 * self.area / (3_f64.sqrt() * self.triangles)).sqrt()
    }
}

impl Mesh {
    pub(crate) fn count(&self) -> Count {
        let area = |corners: &[usize; 3]| {
            let [a, b, c] = corners.map(|vertex| self.positions[vertex]);
            (b - a).cross(&(c - a)).norm() / 2.0
        };
        let [vertices, triangles] = [self.positions.len(), self.triangles.len()].map(|count| count as f64);
        Count { vertices, triangles, area: self.triangles.iter().map(area).sum() }
    }
}
