//! The seams between panels that are `on` parts of the body.
//!
//! Seen from outside, every outline runs anticlockwise, so the two lips of a seam run opposite ways.

use super::pieces::{Piece, is_collar};
use super::reading::{Parts, Run};
use crate::description::cloth::Cloth;
use crate::description::error::{ModelError, Part};
use crate::description::panel::{Direction, Lips, Seam, Site, WAIST};

/// Lips are no pair if their lengths differ by more than this factor.
const PAIRED: f64 = 1.15;
/// A cap may be eased in, and a band stretched on, by this factor.
const EASED: f64 = 1.7;

/// Runs of pieces that follow each other.
type Lip<'a> = Vec<(&'a Piece, Run)>;

/// A front, a back or a leg, whose halves are sewn together if it has two.
struct Whole<'a> {
    /// Each in two parts, anticlockwise, that meet in its middle.
    hem: Lip<'a>,
    top: Lip<'a>,
    /// As its [`Parts`] have them.
    flanks: [Lip<'a>; 2],
}

impl<'a> Whole<'a> {
    fn panel(&self) -> usize {
        self.hem[0].0.panel
    }

    fn run(&self, flank: usize, index: usize) -> Lip<'a> {
        vec![self.flanks[flank][index].clone()]
    }
}

/// From the middle of one line, along the other, and back.
fn round<'a>(split: &Lip<'a>, whole: &Lip<'a>) -> Lip<'a> {
    [&split[1..], whole, &split[..1]].concat()
}

impl Cloth {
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
            [Site::Front, Site::Back, Site::LeftLeg, Site::RightLeg].map(|site| self.whole(site));
        match [front?, back?, left?, right?] {
            [Some(front), Some(back), None, None] => self.trunk([front, back]),
            [None, None, Some(left), Some(right)] => {
                [&left, &right]
                    .into_iter()
                    .try_for_each(|leg| self.sew(leg.run(0, 0), leg.run(1, 0), PAIRED))?;
                self.pair_flanks([&left, &right], 1)?;
                self.waistband([left.top, right.top].concat())
            }
            _ => Err(self.refusal(0, "seams are found for a front and a back, or else for two legs")),
        }
    }

    /// What is on a `site`, if anything is.
    fn whole(&mut self, site: Site) -> Result<Option<Whole<'a>>, ModelError> {
        let half =
            |side: usize| self.pieces.iter().find(|piece| piece.site == site && piece.half == Some(side));
        let (Some(right), Some(left)) = (half(0), half(1)) else {
            return Ok(self.on(site)?.map(|(piece, Parts { hem, top, flanks })| {
                let split =
                    |run: Run| piece.upright.split(&run, |at| (at.x - piece.upright.middle().x).abs());
                let [hem, top] = [hem, top].map(|run| split(run).map(|run| (piece, run)).into());
                Whole {
                    hem,
                    top,
                    flanks: flanks.map(|runs| runs.into_iter().map(|run| (piece, run)).collect()),
                }
            }));
        };
        let (of_right, of_left) = (self.parts(right)?, self.parts(left)?);
        if of_right.flanks[0].len() != of_left.flanks[1].len() {
            return Err(self.refusal(left.panel, "only one of two halves has an armhole and a shoulder"));
        }
        self.sew(
            vec![(right, of_right.flanks[1][0].clone())],
            vec![(left, of_left.flanks[0][0].clone())],
            PAIRED,
        )?;
        let flank = |piece: &'a Piece, runs: &[Run]| runs.iter().map(|run| (piece, run.clone())).collect();
        Ok(Some(Whole {
            flanks: [flank(right, &of_right.flanks[0]), flank(left, &of_left.flanks[1])],
            hem: vec![(left, of_left.hem), (right, of_right.hem)],
            top: vec![(right, of_right.top), (left, of_left.top)],
        }))
    }

    fn trunk(&mut self, [front, back]: [Whole<'a>; 2]) -> Result<Lip<'a>, ModelError> {
        self.pair_flanks([&front, &back], 0)?;
        match [&front, &back].map(|whole| whole.flanks[0].len() == 3) {
            [true, true] => self.pair_flanks([&front, &back], 2)?,
            [false, false] => return self.waistband(round(&back.top, &front.top)),
            _ => {
                return Err(self.refusal(
                    front.panel(),
                    "only one of the front and the back has armholes and shoulders",
                ));
            }
        }
        for (site, [first, second]) in [(Site::LeftArm, [&front, &back]), (Site::RightArm, [&back, &front])] {
            let Some((sleeve, parts)) = self.on(site)? else { continue };
            self.close(sleeve, &parts)?;
            let armhole = [first.flanks[0][1].clone(), second.flanks[1][1].clone()];
            // The cap's top goes to the shoulder, if it is marked.
            let [right, left] = sleeve.upright.split(&parts.top, |at| -at.y);
            let fits = |run: &Run, (piece, half): &(&Piece, Run)| {
                (sleeve.upright.length(run) / piece.upright.length(half)).ln().abs() < PAIRED.ln()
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
                if is_collar { round(&front.top, &back.top) } else { round(&back.top, &front.top) },
                vec![(band, parts.hem)],
                EASED,
            )?;
        }
        if let Some((band, parts)) = self.on(Site::Waist)? {
            self.close(band, &parts)?;
            self.sew(round(&back.hem, &front.hem), vec![(band, parts.top)], EASED)?;
        }
        Ok(Vec::new())
    }

    /// Sews the band, if there is one, to a `waist` that starts behind. Returns the top of the whole.
    fn waistband(&mut self, waist: Lip<'a>) -> Result<Lip<'a>, ModelError> {
        if let Some(piece) =
            self.pieces.iter().find(|piece| [Site::LeftArm, Site::RightArm, Site::Neck].contains(&piece.site))
        {
            return Err(
                self.refusal(piece.panel, "no panel has the armhole or the neckline that this is sewn to")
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
            [piece] => Ok(Some((piece, self.parts(piece)?))),
            [_, piece, ..] => Err(self.refusal(
                piece.panel,
                "another panel is on the same part of the body, so they can be joined in several ways",
            )),
        }
    }

    fn parts(&self, piece: &Piece) -> Result<Parts, ModelError> {
        piece
            .parts()
            .ok_or_else(|| self.refusal(piece.panel, "it has too few corners for that part of the body"))
    }

    /// Sews each one's run at this `index` on the viewer's right to the other's on the left.
    fn pair_flanks(&mut self, [a, b]: [&Whole<'a>; 2], index: usize) -> Result<(), ModelError> {
        [[a, b], [b, a]]
            .into_iter()
            .try_for_each(|[first, second]| self.sew(first.run(0, index), second.run(1, index), PAIRED))
    }

    /// Makes a tube of a piece.
    fn close(&mut self, piece: &'a Piece, parts: &Parts) -> Result<(), ModelError> {
        self.sew(vec![(piece, parts.flanks[0][0].clone())], vec![(piece, parts.flanks[1][0].clone())], PAIRED)
    }

    /// Adds a seam, unless the lengths of its lips differ by more than the factor `most`.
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
            return Err(self.refusal(second[0].0.panel, &finding));
        }
        self.seams.push(Seam::stating(Lips::Sides(lips), Direction::Opposite).gathered(true));
        Ok(())
    }

    fn refusal(&self, panel: usize, finding: &str) -> ModelError {
        let problem =
            format!("the seams of panel {:?} cannot be found: {finding}", self.cloth.panels[panel].name);
        Part::Listed("panel", panel)
            .error(problem, "check each panel's `on`, or list the seams; `check --svg` numbers the sides")
    }
}
