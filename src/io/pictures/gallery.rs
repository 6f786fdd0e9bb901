//! Pictures side by side, each over its caption.

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::io::formats::text::in_markup;

const COLUMNS: usize = 5;
/// The width and the height of a picture, which is cropped to them, and the height of its caption. All are in pixels.
const CELL: [usize; 3] = [220, 240, 30];

/// An SVG of some captions, each with its PNG.
pub fn gallery(pictures: &[(String, Vec<u8>)]) -> String {
    let [width, height, line] = CELL;
    let cells = pictures.iter().enumerate().map(|(index, (caption, png))| {
        let (x, y) = (index % COLUMNS * width, index / COLUMNS * (height + line));
        format!(
            "<image x='{x}' y='{y}' width='{width}' height='{height}' preserveAspectRatio='xMidYMid slice' href='data:image/png;base64,{}'/><text x='{}' y='{}'>{}</text>",
            BASE64_STANDARD.encode(png),
            x + width / 2,
            y + height + line / 2,
            in_markup(caption)
        )
    });
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {} {}' font-family='sans-serif' font-size='16' text-anchor='middle'>{}</svg>",
        COLUMNS * width,
        pictures.len().div_ceil(COLUMNS) * (height + line),
        String::from_iter(cells)
    )
}
