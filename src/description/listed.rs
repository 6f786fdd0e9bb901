//! A mesh that is written out in a scene.

use super::source::LengthUnit;
use crate::document::{InputError, Table};
use crate::geometry::mesh::{Bow, FileNotes, Mesh, MeshError};
use crate::numerics::math::{Vec2, Vec3};
use crate::schema::{Context, Via};

keys! {
    /// A mesh that is written out. Its keys from `faces` on are those with which a saved scene keeps all that was known of a mesh.
    pub struct ListedMesh(
        /// Its vertices.
        required positions: Vec<Vec3> [LENGTH];
    ) {
        /// The vertices of each triangle, counted from zero.
        list triangles: [usize; 3];
        /// For each triangle, three `[u, v]` or none.
        list uvs: Vec<Vec2> [LENGTH];
        /// For each triangle, the face of a file that it came from, counted from one.
        optional faces: Vec<usize> [RATIO, positive];
        /// The cells each way, if it is a rectangle's grid.
        optional cells: [usize; 2];
        /// The unit of the output meshes.
        optional unit: LengthUnit;
        /// The edges that stand for curves.
        list curved_edges: CurvedEdge;
        /// If it is from a file, what was left out of that.
        optional remarks: Vec<String>;
        /// The faces of that file that cross themselves.
        list crossed_faces: usize;
        /// The edges of that file that are of no face, each as two vertices.
        list loose_edges: [usize; 2];
        /// The faces of each of its groups, by their names.
        list groups: (String, Vec<usize>);
    }

    /// The true course of an edge.
    pub struct CurvedEdge(
        /// Its vertices.
        required ends: [usize; 2];
        /// The points that are a third and two thirds of the way along.
        required points: [Vec3; 2] [LENGTH];
        /// How far those are from the chord, in the UVs.
        required bulge: [Vec2; 2] [LENGTH];
    ) {}
}

impl Via for Mesh {
    type Keys = ListedMesh;

    fn from_keys(keys: ListedMesh, table: Table<'_>, _: &mut Context) -> Result<Self, InputError> {
        keys.mesh().map_err(|error| {
            table.error(error, "count the vertices from zero, and give three UVs for each triangle")
        })
    }

    fn to_keys(&self) -> ListedMesh {
        let known = |uvs: &[Vec2; 3]| {
            if uvs.iter().flatten().all(|value| value.is_finite()) { uvs.into() } else { Vec::new() }
        };
        let is_renumbered = !self.faces.iter().copied().eq(1..=self.faces.len());
        ListedMesh {
            positions: self.positions.clone(),
            triangles: self.triangles.clone(),
            uvs: self.uvs.iter().map(known).collect(),
            faces: is_renumbered.then(|| self.faces.clone()),
            cells: self.cells,
            unit: (self.unit != 1.0).then_some(LengthUnit(self.unit)),
            curved_edges: self
                .bows
                .iter()
                .map(|bow| CurvedEdge::stating(bow.ends, bow.points, bow.bulge))
                .collect(),
            remarks: self.notes.as_ref().map(|notes| notes.remarks.clone()),
            crossed_faces: self.notes.iter().flat_map(|notes| notes.crossed.clone()).collect(),
            loose_edges: self.notes.iter().flat_map(|notes| notes.lines.clone()).collect(),
            groups: self.groups.clone().into_iter().collect(),
        }
    }
}

serde_as_stated!(Mesh);

impl ListedMesh {
    fn mesh(self) -> Result<Mesh, MeshError> {
        let Self {
            positions,
            triangles,
            uvs,
            faces,
            cells,
            unit,
            curved_edges,
            remarks,
            crossed_faces,
            loose_edges,
            groups,
        } = self;
        let mesh = Mesh::new(positions, triangles)?;
        let (count, vertices) = (mesh.triangles.len(), mesh.positions.len());
        let require = |holds: bool, what| if holds { Ok(()) } else { Err(MeshError::Shape(what)) };
        require(
            [0, count].contains(&uvs.len()) && uvs.iter().all(|corners| [0, 3].contains(&corners.len())),
            "UVs for each of its triangles",
        )?;
        require(faces.as_ref().is_none_or(|faces| faces.len() == count), "a face for each of its triangles")?;
        let is_grid = |[columns, rows]: [usize; 2]| {
            count > 0
                && columns.saturating_mul(rows).saturating_mul(2) == count
                && (columns + 1) * (rows + 1) == vertices
        };
        require(cells.is_none_or(is_grid), "the vertices and triangles of its cells")?;
        require(
            curved_edges
                .iter()
                .map(|edge| &edge.ends)
                .chain(&loose_edges)
                .flatten()
                .copied()
                .all(|end| end < vertices),
            "curved and loose edges between its own vertices",
        )?;
        Ok(Mesh {
            uvs: uvs.into_iter().map(|uvs| uvs.try_into().unwrap_or([Vec2::repeat(f64::NAN); 3])).collect(),
            faces: faces.unwrap_or(mesh.faces),
            cells,
            groups: groups.into_iter().collect(),
            unit: unit.map_or(1.0, |unit| unit.0),
            bows: curved_edges
                .into_iter()
                .map(|CurvedEdge { ends, points, bulge }| Bow { ends, points, bulge })
                .collect(),
            notes: remarks.map(|remarks| FileNotes {
                remarks,
                crossed: crossed_faces,
                lines: loose_edges,
                ..FileNotes::default()
            }),
            ..mesh
        })
    }
}
