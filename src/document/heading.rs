//! A table's headings: which column one is of, and the unit that it states.

/// A heading with one of these words is of a result or a setting, as `Maximum load` is, and not of a recording.
const OF_RESULTS: [&str; 12] =
    ["max", "maximum", "min", "minimum", "peak", "break", "at", "rate", "speed", "mean", "average", "pre"];

/// How a column is found.
#[derive(Clone, Copy)]
pub enum Column<'a> {
    /// By this word, in any case.
    Named(&'a str),
    /// By one of these words, the likeliest first. Other words may stand beside it, as in `Tensile extension`.
    Like(&'a [&'a str]),
    /// By its place, from zero.
    At(usize),
}

/// A heading that is a column's.
pub struct Match<'a> {
    /// The place of its word among the column's.
    pub rank: usize,
    /// Whether it has no other words, so that a column with no unit can be taken as SI.
    pub is_plain: bool,
    /// The unit in brackets.
    pub unit: &'a str,
    /// What follows the word, which may be a unit with no brackets, as in `Force, N`.
    pub rest: &'a str,
}

impl Column<'_> {
    /// `heading` is in the place `index`.
    pub(super) fn find<'a>(self, index: usize, heading: &'a str) -> Option<Match<'a>> {
        let heading = heading.trim_start_matches(['#', ' ']);
        let (title, unit) = (heading.split(['(', '[']).next().unwrap_or_default().trim(), unit_of(heading));
        let whole = Match { rank: 0, is_plain: true, unit, rest: "" };
        let names = match self {
            Self::At(place) => return (place == index).then_some(whole),
            Self::Named(name) => {
                let is_it = |text: &str| text.to_lowercase() == name.trim().to_lowercase();
                return (is_it(title) || is_it(heading)).then_some(whole);
            }
            Self::Like(names) => names,
        };
        let words = || title.split_inclusive(|c: char| !c.is_alphabetic());
        let is = |word: &str, name: &str| {
            word.trim_end_matches(|c: char| !c.is_alphabetic()).eq_ignore_ascii_case(name)
        };
        let rank = names.iter().position(|name| words().any(|word| is(word, name)))?;
        let before: usize = words().take_while(|word| !is(word, names[rank])).map(str::len).sum();
        let rest = title[before + names[rank].len()..].trim_start_matches([' ', ',', '/', '_', ':']);
        let is_result = words().any(|word| OF_RESULTS.iter().any(|name| is(word, name)));
        let rest = rest.strip_prefix("in ").unwrap_or(rest);
        (!is_result).then_some(Match { rank, is_plain: before == 0 && rest.is_empty(), unit, rest })
    }

    /// As a message calls it.
    pub(super) fn name(self) -> String {
        match self {
            Self::Named(name) | Self::Like(&[name, ..]) => format!("`{name}`"),
            Self::Like(_) => String::new(),
            Self::At(place) => format!("{}", place + 1),
        }
    }
}

/// What the last pair of brackets holds, as in `Strain (extensometer) (%)` or `G (gf/(cm deg))`.
fn unit_of(heading: &str) -> &str {
    let (mut depth, mut start, mut unit) = (0_usize, 0, "");
    for (at, letter) in heading.char_indices() {
        match (letter, depth) {
            ('(' | '[', 0) => (depth, start, unit) = (1, at + 1, &heading[at + 1..]),
            ('(' | '[', _) => depth += 1,
            (')' | ']', 1) => (depth, unit) = (0, &heading[start..at]),
            (')' | ']', _) => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    unit
}
