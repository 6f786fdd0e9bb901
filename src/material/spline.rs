//! A rising curve of stress against strain, and its energy.
//!
//! It is Hermite's cubic through the origin and the points. The slope at a point is the geometric mean of the chords' beside it, which
//! suits curves that grow by a factor from point to point. It is at most twice either chord's, so the cubic rises everywhere (Fritsch and
//! Carlson, 1980), and the energy is convex and twice differentiable. Past both ends it goes straight on.
//!
//! An elastane's force `F` rises more slowly than its length ratio `λ`, so its stress `S = F/λ` falls with Green's strain. Its cubic is that of
//! the force against the extension. The energy is then convex in the yarn's length, which is what keeps a yarn stable.

#[derive(Clone, Copy, Debug)]
struct Piece {
    start: f64,
    energy: f64,
    /// The stress, by powers of the distance from the start.
    powers: [f64; 4],
}

impl Piece {
    fn at(&self, strain: f64) -> [f64; 3] {
        let (t, [a, b, c, d]) = (strain - self.start, self.powers);
        [
            self.energy + t * (a + t * (b / 2.0 + t * (c / 3.0 + t * d / 4.0))),
            a + t * (b + t * (c + t * d)),
            b + t * (2.0 * c + t * 3.0 * d),
        ]
    }
}

#[derive(Clone, Debug)]
pub struct Spline {
    /// The first is the straight one below zero, and the last that above the last point.
    pieces: Vec<Piece>,
    /// Whether the pieces give a yarn's force by its extension.
    is_of_extension: bool,
}

impl Spline {
    /// There is at least one point, and both coordinates rise from zero.
    pub fn through(points: &[[f64; 2]]) -> Self {
        let knots = [&[[0.0; 2]], points].concat();
        let widths = Vec::from_iter(knots.windows(2).map(|ends| ends[1][0] - ends[0][0]));
        let chords = Vec::from_iter(
            knots.windows(2).zip(&widths).map(|(ends, width)| (ends[1][1] - ends[0][1]) / width),
        );
        let last = chords.len() - 1;
        let inner = |after: usize| {
            let (before, share) = (after - 1, widths[after] / (widths[after - 1] + widths[after]));
            let mean = chords[before].powf(share) * chords[after].powf(1.0 - share);
            mean.min(2.0 * chords[before].min(chords[after]))
        };
        let outer = |chord: f64, beside: usize| match last {
            0 => chord,
            _ => chord * (chord / inner(beside)).clamp(0.5, 2.0),
        };
        let slopes = [outer(chords[0], 1)].into_iter().chain((1..=last).map(inner));
        let slopes = Vec::from_iter(slopes.chain([outer(chords[last], last)]));

        let straight = |knot: usize, energy| Piece {
            start: knots[knot][0],
            energy,
            powers: [knots[knot][1], slopes[knot], 0.0, 0.0],
        };
        let (mut pieces, mut energy) = (vec![straight(0, 0.0)], 0.0);
        for (knot, (chord, width)) in chords.iter().zip(&widths).enumerate() {
            let (mut piece, [from, to]) = (straight(knot, energy), [slopes[knot], slopes[knot + 1]]);
            piece.powers[2] = (3.0 * chord - 2.0 * from - to) / width;
            piece.powers[3] = (from + to - 2.0 * chord) / (width * width);
            energy = piece.at(knots[knot + 1][0])[0];
            pieces.push(piece);
        }
        pieces.push(straight(last + 1, energy));
        Self { pieces, is_of_extension: false }
    }

    /// A spline through a yarn's extensions and forces. It still takes Green's strain, and gives its stress.
    pub fn through_extensions(rows: &[[f64; 2]]) -> Self {
        Self { is_of_extension: true, ..Self::through(rows) }
    }

    /// The energy, the stress and its slope.
    pub fn at(&self, strain: f64) -> [f64; 3] {
        let at = |x: f64| self.pieces[self.pieces[1..].partition_point(|piece| piece.start <= x)].at(x);
        if !self.is_of_extension || strain <= 0.0 {
            return at(strain);
        }
        // λ² = 1 + 2E, S = F/λ and dS/dE = (F′ − S)/λ².
        let ratio = (1.0 + 2.0 * strain).sqrt();
        let [energy, force, slope] = at(2.0 * strain / (1.0 + ratio));
        [energy, force / ratio, (slope - force / ratio) / (ratio * ratio)]
    }

    /// The energy, the stress and the slope of a curve that is odd about the origin.
    pub fn mirrored(&self, strain: f64) -> [f64; 3] {
        let [energy, stress, slope] = self.at(strain.abs());
        [energy, stress.copysign(strain), slope]
    }

    /// The least slope of the stress by the strain. It is taken as zero where the stress falls.
    pub fn least_slope(&self) -> f64 {
        let of_piece = |pair: &[Piece]| {
            let [_, slope, c, d] = pair[0].powers;
            let turn = if d > 0.0 { (-c / (3.0 * d)).clamp(0.0, pair[1].start - pair[0].start) } else { 0.0 };
            slope.min(pair[1].powers[1]).min(pair[0].at(pair[0].start + turn)[2])
        };
        self.pieces
            .windows(2)
            .map(of_piece)
            .fold(if self.is_of_extension { 0.0 } else { f64::INFINITY }, f64::min)
    }
}
