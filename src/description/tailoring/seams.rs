//! The seams between panels that are `on` parts of the body.
//!
//! Seen from outside, every outline runs anticlockwise, so the two lips of a seam run opposite ways.

use super::reading::{Parts, Run, Upright};
use crate::description::cloth::Cloth;
use crate::description::error::{ModelError, Part};
use crate::description::panel::{Direction, Lips, Seam, Site, WAIST};

/// Lips are no pair if their lengths differ by more than this factor. A cap is eased in, and a band is stretched on, by more.
const PAIRED: f64 = 1.15;
const EASED: f64 = 1.7;
/// A band of over this share of its neckline is a collar, whose ends are not joined.
const COLLAR: f64 = 0.9;

/// A panel that is on the body.
pub struct Piece {
    pub panel: usize,
    pub site: Site,
    pub upright: Upright,
}

/// Runs of pieces that follow each other.
type Lip<'a> = Vec<(&'a Piece, Run)>;

impl Piece {
    /// A bodice has a side, an armhole and a shoulder on each flank, and a leg an inseam and a rise.
    pub fn parts(&self) -> Option<Parts> {
        match self.site {
            Site::Front | Site::Back => self.upright.parts(3).or_else(|| self.upright.parts(1)),
            Site::LeftLeg | Site::RightLeg => self.upright.parts(2),
            _ => self.upright.parts(1),
        }
    }

    pub fn has_shoulders(&self) -> bool {
        self.parts().is_some_and(|parts| parts.flanks[0].len() == 3)
    }

    /// Positive if its back is on the viewer's right. A sleeve's cap is hollowed more in front, and a leg's rise is longer behind.
    fn lean(&self) -> Option<f64> {
        let (Parts { flanks, top, .. }, upright) = (self.parts()?, &self.upright);
        let hollow = |run: &Run| {
            let (points, [from, to]) = (upright.points(run), upright.ends(run));
            points.iter().map(|at| (to - from).normalize().perp(&(at - from))).fold(0.0, f64::max)
        };
        match (self.site, upright.split(&top, |at| -at.y)) {
            (Site::LeftArm | Site::RightArm, [right, left]) => {
                (!right.is_empty()).then(|| hollow(&left) - hollow(&right))
            }
            _ => Some(upright.length(flanks[0].get(1)?) - upright.length(flanks[1].get(1)?)),
        }
    }
}

/// Whether the band on the neck is a collar.
pub fn is_collar(pieces: &[Piece]) -> bool {
    let length = |site: Site| {
        pieces
            .iter()
            .find(|piece| piece.site == site)
            .and_then(|piece| Some(piece.upright.length(&piece.parts()?.top)))
    };
    let lengths = [Site::Neck, Site::Front, Site::Back].map(length);
    matches!(lengths, [Some(band), Some(front), Some(back)] if band > COLLAR * (front + back))
}

impl Cloth {
    /// Its panels that are on the body. A sleeve or a leg is mirrored if need be, so that its back is behind.
    pub(super) fn pieces(&self) -> Result<Vec<Piece>, ModelError> {
        let on_body =
            self.panels.iter().enumerate().filter_map(|(index, panel)| Some((index, panel, panel.on?)));
        let pieces = on_body.map(|(index, panel, site)| {
            let upright = Upright::of(panel, site, panel.grain.unwrap_or(self.warp.y.atan2(self.warp.x)));
            let unread = || {
                Part::Listed("panel", index).error(
                    format!("the top of panel {:?} cannot be told from its outline", panel.name),
                    "check its grain, or place it by `origin` and `axes`",
                )
            };
            let piece = Piece { panel: index, site, upright: upright.ok_or_else(unread)? };
            // From outside, the back of a left limb is on the viewer's right.
            let is_mirrored = match site {
                Site::LeftArm | Site::LeftLeg => piece.lean().is_some_and(|lean| lean < 0.0),
                Site::RightArm | Site::RightLeg => piece.lean().is_some_and(|lean| lean > 0.0),
                _ => false,
            };
            Ok(if is_mirrored { Piece { upright: piece.upright.mirrored(), ..piece } } else { piece })
        });
        pieces.collect()
    }

    /// With a side for each edge of the panels that are on the body, named by its number.
    pub(crate) fn with_numbered_sides(mut self) -> Result<Self, ModelError> {
        for piece in &self.pieces()? {
            let (sides, count) = (&mut self.panels[piece.panel].sides, piece.upright.outline.edges.len());
            let unnamed =
                Vec::from_iter((0..count).filter(|edge| sides.iter().all(|side| side.0 != edge.to_string())));
            sides.extend(unnamed.into_iter().map(|edge| (edge.to_string(), [edge, (edge + 1) % count])));
        }
        Ok(self)
    }

    /// With the seams and the waist that the outlines of those panels imply, unless it states them.
    pub(crate) fn with_found_seams(self) -> Result<Self, ModelError> {
        let (pieces, mut cloth) = (self.pieces()?, self.with_numbered_sides()?);
        if pieces.is_empty() {
            return Ok(cloth);
        }
        let mut finder = Finder { cloth: &cloth, pieces: &pieces, seams: Vec::new() };
        let (waist, seams) = (finder.find(), finder.seams);
        // Stated seams may be there because these cannot be found.
        let waist = if cloth.seams.is_empty() { waist? } else { waist.unwrap_or_default() };
        if cloth.seams.is_empty() {
            cloth.seams = seams;
        }
        if cloth.panels.iter().flat_map(|panel| &panel.sides).all(|side| side.0 != WAIST) {
            for (piece, run) in &waist {
                let count = piece.upright.outline.edges.len();
                let sides = run.iter().map(|&edge| (WAIST.into(), [edge, (edge + 1) % count]));
                cloth.panels[piece.panel].sides.extend(sides);
            }
        }
        Ok(cloth)
    }
}

struct Finder<'c, 'a> {
    cloth: &'c Cloth,
    pieces: &'a [Piece],
    seams: Vec<Seam>,
}

impl<'a> Finder<'_, 'a> {
    /// Returns the edges at the waist, if the garment hangs from there.
    fn find(&mut self) -> Result<Lip<'a>, ModelError> {
        for (piece, [first, second]) in
            self.pieces.iter().flat_map(|piece| piece.upright.darts.iter().map(move |dart| (piece, dart)))
        {
            self.sew(vec![(piece, first.clone())], vec![(piece, second.clone())], PAIRED)?;
        }
        let [front, back, left, right] =
            [Site::Front, Site::Back, Site::LeftLeg, Site::RightLeg].map(|site| self.on(site));
        match [front?, back?, left?, right?] {
            [Some(front), Some(back), None, None] => self.trunk([front, back]),
            [None, None, Some(left), Some(right)] => {
                for (piece, parts) in [&left, &right] {
                    self.sew(
                        vec![(piece, parts.flanks[0][0].clone())],
                        vec![(piece, parts.flanks[1][0].clone())],
                        PAIRED,
                    )?;
                }
                self.pair_flanks([&left, &right], 1)?;
                self.waistband(vec![(left.0, left.1.top), (right.0, right.1.top)])
            }
            _ => Err(self.doubt(0, "seams are found for a front and a back, or else for two legs")),
        }
    }

    fn trunk(&mut self, [front, back]: [(&'a Piece, Parts); 2]) -> Result<Lip<'a>, ModelError> {
        // From the middle of one piece, round the other, and back.
        let round = |[(first, split), (second, whole)]: [(&'a Piece, &Run); 2]| {
            let [before, after] = first.upright.split(split, |at| (at.x - first.upright.middle().x).abs());
            vec![(first, after), (second, whole.clone()), (first, before)]
        };
        self.pair_flanks([&front, &back], 0)?;
        let tops = [(back.0, &back.1.top), (front.0, &front.1.top)];
        match [front.0, back.0].map(Piece::has_shoulders) {
            [true, true] => self.pair_flanks([&front, &back], 2)?,
            [false, false] => return self.waistband(round(tops)),
            _ => {
                return Err(self
                    .doubt(front.0.panel, "only one of the front and the back has armholes and shoulders"));
            }
        }
        for (site, [first, second]) in [(Site::LeftArm, [&front, &back]), (Site::RightArm, [&back, &front])] {
            let Some((sleeve, parts)) = self.on(site)? else { continue };
            self.close(sleeve, &parts)?;
            let armhole =
                [(first.0, first.1.flanks[0][1].clone()), (second.0, second.1.flanks[1][1].clone())];
            // The cap's top goes to the shoulder, if it is marked.
            let [right, left] = sleeve.upright.split(&parts.top, |at| -at.y);
            let fits = |run: &Run, (piece, own): &(&Piece, Run)| {
                (sleeve.upright.length(run) / piece.upright.length(own)).ln().abs() < PAIRED.ln()
            };
            if fits(&left, &armhole[0]) && fits(&right, &armhole[1]) {
                for (half, run) in armhole.into_iter().zip([left, right]) {
                    self.sew(vec![half], vec![(sleeve, run)], EASED)?;
                }
            } else {
                self.sew(armhole.into(), vec![(sleeve, parts.top)], EASED)?;
            }
        }
        if let Some((band, parts)) = self.on(Site::Neck)? {
            let is_collar = is_collar(self.pieces);
            if !is_collar {
                self.close(band, &parts)?;
            }
            self.sew(
                round(if is_collar { [tops[1], tops[0]] } else { tops }),
                vec![(band, parts.hem)],
                EASED,
            )?;
        }
        if let Some((band, parts)) = self.on(Site::Waist)? {
            self.close(band, &parts)?;
            self.sew(
                round([(back.0, &back.1.hem), (front.0, &front.1.hem)]),
                vec![(band, parts.top)],
                EASED,
            )?;
        }
        Ok(Vec::new())
    }

    /// Sews the band, if there is one, to a `waist` that starts behind. Returns the top of the whole.
    fn waistband(&mut self, waist: Lip<'a>) -> Result<Lip<'a>, ModelError> {
        if let Some(piece) =
            self.pieces.iter().find(|piece| [Site::LeftArm, Site::RightArm, Site::Neck].contains(&piece.site))
        {
            return Err(
                self.doubt(piece.panel, "no panel has the armhole or the neckline that this is sewn to")
            );
        }
        let Some((band, parts)) = self.on(Site::Waist)? else { return Ok(waist) };
        self.close(band, &parts)?;
        // A skirt may be gathered into its band by any amount.
        self.sew(waist, vec![(band, parts.hem)], f64::INFINITY)?;
        Ok(vec![(band, parts.top)])
    }

    /// The one piece on a `site`, if it has any.
    fn on(&self, site: Site) -> Result<Option<(&'a Piece, Parts)>, ModelError> {
        match Vec::from_iter(self.pieces.iter().filter(|piece| piece.site == site))[..] {
            [] => Ok(None),
            [piece] => piece
                .parts()
                .map(|parts| Some((piece, parts)))
                .ok_or_else(|| self.doubt(piece.panel, "it has too few corners for that part of the body")),
            [_, piece, ..] => Err(self.doubt(
                piece.panel,
                "another panel is on the same part of the body, so they can be joined in several ways",
            )),
        }
    }

    /// Sews each one's run at this `index` on the viewer's right to the other's on the left.
    fn pair_flanks(&mut self, [a, b]: [&(&'a Piece, Parts); 2], index: usize) -> Result<(), ModelError> {
        [[a, b], [b, a]].into_iter().try_for_each(|[first, second]| {
            self.sew(
                vec![(first.0, first.1.flanks[0][index].clone())],
                vec![(second.0, second.1.flanks[1][index].clone())],
                PAIRED,
            )
        })
    }

    /// Makes a tube of a piece.
    fn close(&mut self, piece: &'a Piece, parts: &Parts) -> Result<(), ModelError> {
        self.sew(vec![(piece, parts.flanks[0][0].clone())], vec![(piece, parts.flanks[1][0].clone())], PAIRED)
    }

    /// Their lengths may differ by the factor `most`.
    fn sew(&mut self, first: Lip<'a>, second: Lip<'a>, most: f64) -> Result<(), ModelError> {
        let names = |lip: &Lip<'_>| {
            let edges = lip.iter().flat_map(|(piece, run)| run.iter().map(move |edge| (piece, edge)));
            let name = |(piece, edge): (&&Piece, &usize)| {
                format!(
                    "{}{}.{edge}",
                    if piece.upright.is_anticlockwise() { "" } else { "-" },
                    self.cloth.panels[piece.panel].name
                )
            };
            Vec::from_iter(edges.map(name))
        };
        let [a, b] = [&first, &second]
            .map(|lip| lip.iter().map(|(piece, run)| piece.upright.length(run)).sum::<f64>());
        let lips = vec![names(&first), names(&second)];
        if a.max(b) > most * a.min(b) {
            let finding = format!(
                "{:?} would be sewn to {:?}, but they are {a:.3} and {b:.3} m long",
                lips[0], lips[1]
            );
            return Err(self.doubt(second[0].0.panel, &finding));
        }
        self.seams.push(Seam::stating(Lips::Sides(lips), Direction::Opposite).gathered(true));
        Ok(())
    }

    fn doubt(&self, panel: usize, finding: &str) -> ModelError {
        let problem =
            format!("the seams of panel {:?} cannot be found: {finding}", self.cloth.panels[panel].name);
        Part::Listed("panel", panel)
            .error(problem, "check each panel's `on`, or list the seams; `check --svg` numbers the sides")
    }
}
