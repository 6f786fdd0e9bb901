//! The precisions in which a factor can be stored.

use crate::numerics::lanes::{LANES, Line};

pub trait Stored: Copy + Default + Into<f64> + Send + Sync {
    fn round(line: Line) -> [Self; LANES];

    #[inline(always)]
    fn widen(line: [Self; LANES]) -> Line {
        let mut wide = [0.0; LANES];
        for lane in 0..LANES {
            wide[lane] = line[lane].into();
        }
        wide
    }
}

impl Stored for f32 {
    #[inline(always)]
    fn round(line: Line) -> [Self; LANES] {
        line.map(|value| value as f32)
    }
}

impl Stored for f64 {
    #[inline(always)]
    fn round(line: Line) -> Line {
        line
    }
}
