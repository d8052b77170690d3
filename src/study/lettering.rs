//! A diagram's labels. In a PNG they are outlines, so that it looks the same where there is no font.

use ttf_parser::{Face, OutlineBuilder};

/// Its letters are all one width.
const FONT: &[u8] = epaint_default_fonts::HACK_REGULAR;
/// A digit's height, as a share of the size of that font and of most others.
const DIGIT_HEIGHT: f64 = 0.73;

#[derive(Clone, Copy)]
pub enum Lettering {
    /// A tenth of the size, for a viewer that has fonts.
    Text,
    Outlines,
}

impl Lettering {
    /// SVG for the name of a square, centred on a point, with digits `height` tall.
    pub fn label(self, name: &str, (x, y): (f64, f64), height: f64, colour: &str) -> String {
        let size = height / DIGIT_HEIGHT;
        let baseline = y + height / 2.0;
        match (self, Face::parse(FONT, 0)) {
            (Self::Outlines, Ok(face)) => {
                let scale = size / f64::from(face.units_per_em());
                let place = format!("translate({x} {baseline}) scale({scale} -{scale})");
                format!(r#"<path transform="{place}" fill="{colour}" d="{}"/>"#, outlines(&face, name))
            }
            _ => format!(
                r#"<text x="{x}" y="{baseline}" font-family="monospace" font-size="{size:.1}" text-anchor="middle" fill="{colour}">{name}</text>"#
            ),
        }
    }
}

fn outlines(face: &Face, text: &str) -> String {
    let glyph = |letter| face.glyph_index(letter).unwrap_or_default();
    let advance = f32::from(face.glyph_hor_advance(glyph('0')).unwrap_or_default());
    let mut path = Path { data: String::new(), left: -advance * text.chars().count() as f32 / 2.0 };
    for letter in text.chars() {
        face.outline_glyph(glyph(letter), &mut path);
        path.left += advance;
    }
    path.data
}

struct Path {
    data: String,
    /// Where the letter in hand begins.
    left: f32,
}

impl Path {
    fn add(&mut self, command: char, points: &[(f32, f32)]) {
        self.data.push(command);
        for (x, y) in points {
            self.data += &format!("{} {y} ", x + self.left);
        }
    }
}

impl OutlineBuilder for Path {
    fn move_to(&mut self, x: f32, y: f32) {
        self.add('M', &[(x, y)]);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.add('L', &[(x, y)]);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.add('Q', &[(x1, y1), (x, y)]);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.add('C', &[(x1, y1), (x2, y2), (x, y)]);
    }

    fn close(&mut self) {
        self.add('Z', &[]);
    }
}
