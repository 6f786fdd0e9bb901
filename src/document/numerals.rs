//! Numbers as spreadsheets write them: with a decimal point or comma, and perhaps with their thousands parted.

/// What parts thousands in any country, besides the mark that is not the decimal one.
const GAPS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '\u{2019}'];

/// A cell's number, and what follows it.
pub fn split_unit(cell: &str) -> (&str, &str) {
    let is_part = |c: char| c.is_ascii_digit() || "+-\u{2212}.,eE".contains(c) || GAPS.contains(&c);
    let (number, unit) = cell.split_at(cell.find(|c| !is_part(c)).unwrap_or(cell.len()));
    (number.trim_end(), unit)
}

/// Whether a cell starts with a number, by either decimal mark.
pub fn is_number(cell: &str) -> bool {
    ['.', ','].into_iter().any(|mark| with_mark(split_unit(cell).0, mark).is_some())
}

/// The decimal mark of a table, if one of its numbers can be read in one way only. `1,250` can be read in two.
#[derive(Clone, Copy)]
pub struct DecimalMark(Option<char>);

impl DecimalMark {
    pub fn of<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> Self {
        let is_shown = |&(mark, other): &(char, char)| {
            let mut numbers = cells.clone().map(|cell| split_unit(cell).0);
            numbers.any(|number| with_mark(number, mark).is_some() && with_mark(number, other).is_none())
        };
        Self([('.', ','), (',', '.')].into_iter().find(is_shown).map(|marks| marks.0))
    }

    /// Where nothing shows the mark, a point is decimal and a comma is refused.
    pub fn read(self, number: &str) -> Option<f64> {
        with_mark(number, self.0.unwrap_or('.')).filter(|_| !self.is_unclear(number))
    }

    pub fn is_unclear(self, number: &str) -> bool {
        self.0.is_none() && number.contains(',')
    }
}

fn with_mark(number: &str, mark: char) -> Option<f64> {
    let number = number.replace('\u{2212}', "-");
    let (whole, fraction) = number.split_once(mark).unwrap_or((&number, ""));
    let parts_thousands = |c: char| c == '.' || c == ',' || GAPS.contains(&c);
    let groups = Vec::from_iter(whole.split(parts_thousands));
    let first = groups[0].trim_start_matches(['+', '-']);
    let is_grouped = (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && groups[1..]
            .iter()
            .all(|group| group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit()));
    let point = if number.contains(mark) { "." } else { "" };
    [&groups.concat(), point, fraction].concat().parse().ok().filter(|_| groups.len() == 1 || is_grouped)
}
