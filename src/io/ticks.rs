//! An axis's range, and plain numbers along it.

use std::ops::Range;

use plotters::coord::ranged1d::{DefaultFormatting, KeyPointHint, Ranged};

/// Numbers between these powers of ten are written out. A linear axis otherwise has a power in its label.
const PLAIN: [i32; 2] = [-3, 6];

#[derive(Clone)]
pub struct Ticks {
    /// The range of places, which on a logarithmic axis are powers of ten.
    pub range: Range<f64>,
    marks: Vec<(f64, String)>,
    /// What the label must add.
    pub factor: String,
}

fn power(exponent: i32) -> String {
    let raised = |letter: char| {
        letter.to_digit(10).and_then(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit as usize)).unwrap_or('⁻')
    };
    format!("10{}", String::from_iter(exponent.to_string().chars().map(raised)))
}

fn written(value: f64, decimals: i32) -> String {
    format!("{value:.*}", decimals.max(0) as usize).replace('-', "−")
}

impl Ticks {
    /// At most about `most` round numbers, which differ by `least` or more.
    pub fn linear(range: Range<f64>, most: f64, least: f64) -> Self {
        let wanted = ((range.end - range.start) / most).max(least);
        let decade = wanted.log10().floor() as i32;
        let (multiple, decade) = [(1.0, decade), (2.0, decade), (5.0, decade)]
            .into_iter()
            .find(|choice| choice.0 * 10_f64.powi(decade) >= wanted)
            .unwrap_or((1.0, decade + 1));
        let (step, size) =
            (multiple * 10_f64.powi(decade), range.start.abs().max(range.end.abs()).log10().floor() as i32);
        let scale = if (PLAIN[0]..PLAIN[1]).contains(&size) { 0 } else { size.div_euclid(3) * 3 };
        let places = ((range.start / step).ceil() as i64..=(range.end / step).floor() as i64)
            .take(20)
            .map(|count| count as f64 * step);
        let marks =
            places.map(|place| (place, written(place / 10_f64.powi(scale), scale - decade))).collect();
        Self {
            range,
            marks,
            factor: if scale == 0 { String::new() } else { format!(", in units of {}", power(scale)) },
        }
    }

    /// Decades, or 1, 2 and 5 times those, or every digit, as there is room.
    pub fn logarithmic(range: Range<f64>, most: f64) -> Self {
        let (span, [first, last]) =
            (range.end - range.start, [range.start, range.end].map(|end| end.floor() as i32));
        let digits: &[i32] = match span / most {
            ..0.08 => &[1, 2, 3, 4, 5, 6, 8],
            ..0.34 => &[1, 2, 5],
            _ => &[1],
        };
        let (stride, is_plain) =
            ((span / most).ceil().max(1.0) as i32, first >= PLAIN[0] - 1 && last < PLAIN[1]);
        let mark = |decade: i32, digit: i32| {
            let text = match (is_plain, digit) {
                (true, _) => written(f64::from(digit) * 10_f64.powi(decade), -decade),
                (false, 1) => power(decade),
                (false, _) => format!("{digit}×{}", power(decade)),
            };
            (f64::from(decade) + f64::from(digit).log10(), text)
        };
        let decades = (first..=last).filter(|decade| decade % stride == 0);
        let marks = decades.flat_map(|decade| digits.iter().map(move |&digit| mark(decade, digit)));
        Self { marks: marks.filter(|mark| range.contains(&mark.0)).collect(), range, factor: String::new() }
    }

    /// The `names` stand at 1, 2, 3, …
    pub fn named(names: &[String]) -> Self {
        let marks = (1..).map(f64::from).zip(names.iter().cloned()).collect();
        Self { range: 0.5..names.len() as f64 + 0.5, marks, factor: String::new() }
    }

    /// The letters of the longest.
    pub fn letters(&self) -> u32 {
        self.marks.iter().map(|mark| mark.1.chars().count() as u32).max().unwrap_or(0)
    }

    pub fn text(&self, place: f64) -> String {
        self.marks.iter().find(|mark| mark.0 == place).map(|mark| mark.1.clone()).unwrap_or_default()
    }
}

impl Ranged for Ticks {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, place: &f64, (from, to): (i32, i32)) -> i32 {
        from + (f64::from(to - from) * (place - self.range.start) / (self.range.end - self.range.start))
            .round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        self.marks.iter().map(|mark| mark.0).take(hint.max_num_points()).collect()
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

#[test]
fn they_are_round_and_plain() {
    let texts =
        |ticks: Ticks| Vec::from_iter(ticks.marks.into_iter().map(|mark| mark.1)).join(" ") + &ticks.factor;
    assert_eq!(texts(Ticks::linear(-0.07012..-0.06989, 4.0, 0.0)), "−0.0701 −0.0700 −0.0699");
    assert_eq!(texts(Ticks::linear(0.0..4.1e-5, 3.0, 0.0)), "0 20 40, in units of 10⁻⁶");
    assert_eq!(texts(Ticks::logarithmic(-0.4..1.1, 6.0)), "0.5 1 2 5 10");
    assert_eq!(texts(Ticks::logarithmic(-12.5..0.1, 4.0)), "10⁻¹² 10⁻⁸ 10⁻⁴ 10⁰");
}
