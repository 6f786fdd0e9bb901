//! The panels that are `on` the body, each turned and mirrored as it is worn.

use super::reading::{Parts, Run, Upright};
use crate::description::cloth::Cloth;
use crate::description::error::{ModelError, Part};
use crate::description::panel::Site;
use crate::geometry::mesh::corners_of;

/// A band of over this share of its neckline is a collar, whose ends are not joined.
const COLLAR: f64 = 0.9;

pub struct Piece {
    pub panel: usize,
    pub site: Site,
    pub upright: Upright,
    /// If it is half of a front, a back or a leg: zero on the viewer's right, and one on the left. Its other flank is sewn to the other half.
    pub half: Option<usize>,
}

impl Piece {
    /// A bodice has a side, an armhole and a shoulder on each flank, and a leg an inseam and a rise.
    pub fn parts(&self) -> Option<Parts> {
        let with = |runs: usize| {
            self.upright
                .parts([0, 1].map(|side| if self.half.is_none_or(|half| half == side) { runs } else { 1 }))
        };
        match self.site {
            Site::Front | Site::Back => with(3).or_else(|| with(1)),
            Site::LeftLeg | Site::RightLeg => with(2),
            _ => with(1),
        }
    }

    /// The runs of a flank that is not sewn to another half.
    pub fn outer_runs(&self) -> Option<Vec<Run>> {
        Some(self.parts()?.flanks[self.half.unwrap_or(0)].clone())
    }

    pub fn has_shoulders(&self) -> bool {
        self.outer_runs().is_some_and(|runs| runs.len() == 3)
    }

    /// Of a whole piece, positive if its back is on the viewer's right. A sleeve's cap is hollowed more in front, and a leg's rise is longer behind.
    fn lean(&self) -> Option<f64> {
        let (Parts { flanks, top, .. }, upright) = (self.parts()?, &self.upright);
        match (self.site, upright.split(&top, |at| -at.y)) {
            (Site::LeftArm | Site::RightArm, [right, left]) => {
                (!right.is_empty()).then(|| upright.hollow(&left) - upright.hollow(&right))
            }
            _ => Some(upright.length(flanks[0].get(1)?) - upright.length(flanks[1].get(1)?)),
        }
    }

    /// Of a half, the flank that is not sewn to the other. An outseam is longer than an inseam, a bodice's neck is nearer its centre than its side,
    /// and a skirt's centre is straighter along the grain.
    fn outer_flank(&self) -> Option<usize> {
        let upright = &self.upright;
        let [right, left] = upright.parts([1, 1])?.flanks.map(|mut runs| runs.remove(0));
        let top = upright.outline.points().max_by(|a, b| a.y.total_cmp(&b.y))?;
        let outward = |run: &Run| {
            let [low, high] = corners_of(upright.points(run).into_iter());
            match self.site {
                Site::LeftLeg | Site::RightLeg => -upright.length(run),
                _ if upright.runs.len() > 5 => ((low.x + high.x) / 2.0 - top.x).abs(),
                _ => high.x - low.x,
            }
        };
        Some(usize::from(outward(&left) > outward(&right)))
    }

    fn mirror(&mut self) {
        (self.upright, self.half) = (self.upright.mirrored(), self.half.map(|half| 1 - half));
    }
}

/// Whether the band on the neck is a collar.
pub fn is_collar(pieces: &[Piece]) -> bool {
    let length = |site: Site| {
        let on_site = pieces.iter().filter(|piece| piece.site == site);
        on_site.filter_map(|piece| Some(piece.upright.length(&piece.parts()?.top))).sum::<f64>()
    };
    let [band, front, back] = [Site::Neck, Site::Front, Site::Back].map(length);
    front * back > 0.0 && band > COLLAR * (front + back)
}

impl Cloth {
    /// Its panels that are on the body. Of two halves of a front or a back, the first is the wearer's left.
    pub(super) fn pieces(&self) -> Result<Vec<Piece>, ModelError> {
        let mut pieces = Vec::<Piece>::new();
        for (index, panel, site) in
            self.panels.iter().enumerate().filter_map(|(index, panel)| Some((index, panel, panel.on?)))
        {
            let can_halve = matches!(site, Site::Front | Site::Back | Site::LeftLeg | Site::RightLeg);
            let is_half = can_halve && self.panels.iter().filter(|other| other.on == panel.on).count() == 2;
            let upright = Upright::of(panel, site, is_half, self.grain_of(panel));
            let unread = || {
                Part::Listed("panel", index).error(
                    format!("the top of panel {:?} cannot be told from its outline", panel.name),
                    "check its grain, or place it by `origin` and `axes`",
                )
            };
            let mut piece = Piece { panel: index, site, upright: upright.ok_or_else(unread)?, half: None };
            // From outside, the back of a left limb is on the viewer's right, and so is the left of a front.
            let right = usize::from(matches!(site, Site::Back | Site::RightArm | Site::RightLeg));
            if is_half {
                piece.half = Some(piece.outer_flank().ok_or_else(unread)?);
                if let Some(first) = pieces.iter_mut().find(|other| other.site == site) {
                    let rise = |piece: &Piece| {
                        piece
                            .outer_runs()
                            .filter(|runs| runs.len() == 2)
                            .map(|runs| piece.upright.length(&runs[1]))
                    };
                    let side = if rise(first) < rise(&piece) { 1 - right } else { right };
                    for (half, side) in [(first, side), (&mut piece, 1 - side)] {
                        if half.half != Some(side) {
                            half.mirror();
                        }
                    }
                }
            } else if !matches!(site, Site::Front | Site::Back)
                && !site.is_band()
                && piece.lean().is_some_and(|lean| if right == 0 { lean < 0.0 } else { lean > 0.0 })
            {
                piece.mirror();
            }
            pieces.push(piece);
        }
        Ok(pieces)
    }
}
