//! A DXF file's text: its code page, its escapes, and its groups of a code and a value.

use encoding_rs::{Encoding, WINDOWS_1252};

use super::file::Fault;
use crate::document::{decode, is_garbled};
use crate::io::formats::text::numbered_lines;
use crate::numerics::math::Vec2;

pub const EXPORT_AGAIN: &str = "export it again, as AAMA or ASTM DXF in text";

/// A group with the code 0, and the groups that follow it, each as its line, its code and its value.
pub struct Record<'a> {
    pub kind: &'a str,
    pub line: usize,
    groups: Vec<(usize, i32, &'a str)>,
}

impl<'a> Record<'a> {
    pub fn text(&self, code: i32) -> &'a str {
        self.groups.iter().find(|group| group.1 == code).map_or("", |group| group.2)
    }

    pub fn number(&self, code: i32, default: f64) -> Result<f64, Fault> {
        self.groups.iter().find(|group| group.1 == code).map_or(Ok(default), |group| number(group.0, group.2))
    }

    /// The value of one of the header's variables.
    pub fn variable(&self, name: &str) -> Option<&'a str> {
        self.groups.windows(2).find(|pair| pair[0].1 == 9 && pair[0].2 == name).map(|pair| pair[1].2)
    }

    /// Each point whose x has this code, with its bulge.
    pub fn vertices(&self, code: i32) -> Result<Vec<(Vec2, f64)>, Fault> {
        let mut vertices: Vec<(Vec2, f64)> = Vec::new();
        for &(line, its_code, text) in
            self.groups.iter().filter(|group| [code, code + 10, 42].contains(&group.1))
        {
            let number = number(line, text)?;
            match vertices.last_mut() {
                _ if its_code == code => vertices.push((Vec2::new(number, f64::NAN), 0.0)),
                Some(last) if its_code == 42 => last.1 = number,
                Some(last) => last.0.y = number,
                None => {}
            }
        }
        if vertices.is_empty() || vertices.iter().any(|vertex| vertex.0.y.is_nan()) {
            return Err(fault(self.line, format!("this {} lacks a coordinate", self.kind)));
        }
        Ok(vertices)
    }

    pub fn point(&self, code: i32) -> Result<Vec2, Fault> {
        Ok(self.vertices(code)?[0].0)
    }
}

fn number(line: usize, text: &str) -> Result<f64, Fault> {
    let number = text.parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| fault(line, format!("{text:?} is not a finite number")))
}

pub fn fault(line: usize, problem: String) -> Fault {
    Fault::new(problem, EXPORT_AGAIN).at_line(line)
}

pub fn records(text: &str) -> Result<Vec<Record<'_>>, Fault> {
    let mut records = Vec::<Record<'_>>::new();
    let mut lines = numbered_lines(text).map(|(number, line)| (number, line.trim()));
    // A value may be empty, but a code may not.
    while let Some(((line, code), (_, value))) = lines.find(|line| !line.1.is_empty()).zip(lines.next()) {
        let shown = || String::from_iter(code.chars().take(40));
        match code.parse().map_err(|_| fault(line, format!("{:?} is not a DXF group code", shown())))? {
            0 if value == "EOF" => return Ok(records),
            0 => records.push(Record { kind: value, line: line + 1, groups: Vec::new() }),
            code => records.last_mut().into_iter().for_each(|last| last.groups.push((line + 1, code, value))),
        }
    }
    Err(Fault::new("ends before its EOF, so pieces may be missing", EXPORT_AGAIN))
}

/// Since 2007 a DXF file is UTF-8, whatever code page it names. An older one is in that code page, which is Windows-1252 by default.
pub fn text_of(bytes: &[u8]) -> String {
    let text = decode(bytes);
    if text.is_ascii() {
        return text;
    }
    let named =
        records(&text).ok().and_then(|all| all.iter().find_map(|record| record.variable("$DWGCODEPAGE")));
    let label = match named.unwrap_or("ANSI_1252").to_lowercase().trim_start_matches("ansi_") {
        "932" => "shift_jis".into(),
        "936" => "gbk".into(),
        "949" => "euc-kr".into(),
        "950" => "big5".into(),
        page if page.starts_with(|c: char| c.is_ascii_digit()) => format!("windows-{page}"),
        other => other.replace("dos", "cp"),
    };
    // An East Asian code page's pairs of bytes can be valid UTF-8 by chance, but only as characters far below its own.
    let is_meant = |encoding: &&'static Encoding| {
        is_garbled(&text) || (!encoding.is_single_byte() && text.chars().all(|letter| letter.len_utf8() < 3))
    };
    Encoding::for_label(label.as_bytes())
        .filter(is_meant)
        .map_or(text, |encoding| encoding.decode(bytes).0.into_owned())
}

/// With each `\U+XXXX` as its character. A pair of them may stand for one, as in UTF-16.
pub fn unescaped(text: &str) -> String {
    let mut parts = text.split("\\U+");
    let mut units = Vec::from_iter(parts.next().unwrap_or_default().encode_utf16());
    for part in parts {
        match part.get(..4).and_then(|digits| u16::from_str_radix(digits, 16).ok()) {
            Some(unit) => units.extend([unit].into_iter().chain(part[4..].encode_utf16())),
            None => units.extend("\\U+".encode_utf16().chain(part.encode_utf16())),
        }
    }
    String::from_utf16_lossy(&units)
}

/// The bytes of `text` in the code page `ANSI_1252`, with an escape for each character that it lacks.
pub fn escaped(text: &str) -> Vec<u8> {
    let of_letter = |letter: char| match WINDOWS_1252.encode(letter.encode_utf8(&mut [0; 4])) {
        (bytes, _, false) => bytes.into_owned(),
        _ => letter
            .encode_utf16(&mut [0; 2])
            .iter()
            .flat_map(|unit| format!("\\U+{unit:04X}").into_bytes())
            .collect(),
    };
    text.chars().flat_map(of_letter).collect()
}
