//! A position as an SVG diagram.

use super::lettering::Lettering;
use crate::game::picture::{Picture, Pictured, Piece, Place};
use crate::game::{AnyGame, Described, Game, Move, Notation};

const CELL: f64 = 40.0;
const MARGIN: f64 = 24.0;
const FRAME: &str = "#4a3524";
const LIGHT: &str = "#f0dfc0";
const DARK: &str = "#a97c50";
const LABEL: &str = "#f5ead6";
/// Blue and orange, which stay apart in every kind of colour blindness.
pub const GOOD_ARROW: &str = "#0a63c9";
pub const BAD_ARROW: &str = "#e8590c";

pub fn diagram(position: &AnyGame, is_flipped: bool, arrows: &[(Move, &str)]) -> String {
    draw(position, is_flipped, arrows, Lettering::Text)
}

fn draw(position: &AnyGame, is_flipped: bool, arrows: &[(Move, &str)], lettering: Lettering) -> String {
    let mut picture = position.picture();
    if is_flipped {
        picture.flip();
    }
    let (inner_width, inner_height) = (CELL * f64::from(picture.width), CELL * f64::from(picture.height));
    let (width, height) = (inner_width + 2.0 * MARGIN, inner_height + 2.0 * MARGIN);
    let mut parts = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" height="{height}" stroke-linecap="round" stroke-linejoin="round" role="img">"#
        ),
        format!("<title>{}</title>", position.position_text()),
        format!(r#"<rect width="{width}" height="{height}" rx="6" fill="{FRAME}"/>"#),
        format!(
            r#"<rect x="{MARGIN}" y="{MARGIN}" width="{inner_width}" height="{inner_height}" fill="{}"/>"#,
            if picture.is_chequered() { LIGHT } else { DARK }
        ),
    ];
    for place in &picture.places {
        parts.push(ground(&picture, place, lettering));
        parts.extend(place.piece.map(|found| piece(centre(place), found, position.is_white(found.owner))));
    }
    parts.extend(arrows.iter().map(|&(mv, colour)| arrow(&picture, &position.gesture(mv).routes[0], colour)));
    let mover = if position.is_white(position.turn()) { "#fff" } else { "#000" };
    parts.push(format!(
        r#"<circle cx="{}" cy="{}" r="6" fill="{mover}" stroke="{LABEL}"/></svg>"#,
        width - MARGIN / 2.0,
        height - MARGIN / 2.0
    ));
    parts.join("\n") + "\n"
}

fn centre(place: &Place) -> (f64, f64) {
    (MARGIN + CELL * (f64::from(place.column) + 0.5), MARGIN + CELL * (f64::from(place.row) + 0.5))
}

/// A place's square or hollow, and its name in the frame if it is at an edge.
fn ground(picture: &Picture, place: &Place, lettering: Lettering) -> String {
    let (x, y) = centre(place);
    let reach = (CELL + MARGIN) / 2.0;
    let mut labels = Vec::new();
    let shape = if picture.is_chequered() {
        labels.extend((place.column == 0).then_some((&*place.name, (x - reach, y))));
        labels.extend((place.column + 1 == picture.width).then_some((&*place.name, (x + reach, y))));
        labels.extend((place.row == 0).then_some((&*place.name, (x, y - reach))));
        labels.extend((place.row + 1 == picture.height).then_some((&*place.name, (x, y + reach))));
        format!(
            r#"<rect x="{}" y="{}" width="{CELL}" height="{CELL}" fill="{DARK}"/>"#,
            x - CELL / 2.0,
            y - CELL / 2.0
        )
    } else {
        let (file, rank) = place.name.split_at(1);
        labels.extend((place.column == 0).then_some((rank, (x - reach, y))));
        labels.extend((place.row + 1 == picture.height).then_some((file, (x, y + reach - 1.0))));
        format!(r#"<circle cx="{x}" cy="{y}" r="9" fill="{FRAME}" opacity=".35"/>"#)
    };
    labels.into_iter().fold(shape, |svg, (text, at)| svg + &lettering.label(text, at, 10.0, LABEL))
}

fn piece((x, y): (f64, f64), piece: Piece, is_white: bool) -> String {
    let (fill, ink) = if is_white { ("#fbf7ee", "#2b2622") } else { ("#26221f", "#f5ead6") };
    let disc =
        format!(r##"<circle cx="{x}" cy="{y}" r="16" fill="{fill}" stroke="#15120f" stroke-width="1.2"/>"##);
    let crown = format!(
        r#"<path transform="translate({x} {y})" d="M-8 6l-2-11 6 5 4-8 4 8 6-5-2 11z" fill="{ink}"/>"#
    );
    if piece.is_king { disc + &crown } else { disc }
}

fn arrow(picture: &Picture, route: &[usize], colour: &str) -> String {
    let mut points: Vec<(f64, f64)> = route.iter().map(|&place| centre(&picture.places[place])).collect();
    let [.., (from_x, from_y), (x, y)] = points[..] else {
        return format!(
            r#"<circle cx="{}" cy="{}" r="17" fill="none" stroke="{colour}" stroke-width="5"/>"#,
            points[0].0, points[0].1
        );
    };
    let angle = (y - from_y).atan2(x - from_x);
    points.pop();
    points.push((x - 12.0 * angle.cos(), y - 12.0 * angle.sin()));
    let points: Vec<String> = points.iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
    format!(
        r#"<g opacity=".9"><polyline points="{}" fill="none" stroke="{colour}" stroke-width="6"/><path transform="translate({x} {y}) rotate({:.0})" d="M3 0l-18-10v20z" fill="{colour}"/></g>"#,
        points.join(" "),
        angle.to_degrees(),
    )
}

/// The diagram as a PNG image, `width` pixels wide.
pub fn to_png(position: &AnyGame, is_flipped: bool, width: u32) -> anyhow::Result<Vec<u8>> {
    use resvg::{tiny_skia, usvg};
    let svg = draw(position, is_flipped, &[], Lettering::Outlines);
    let tree = usvg::Tree::from_str(&svg, &usvg::Options::default())?;
    let scale = width as f32 / tree.size().width();
    let pixmap = tiny_skia::Pixmap::new(width, (tree.size().height() * scale).round() as u32);
    let mut pixmap = pixmap.ok_or_else(|| anyhow::anyhow!("an image {width} pixels wide is too small"))?;
    resvg::render(&tree, tiny_skia::Transform::from_scale(scale, scale), &mut pixmap.as_mut());
    Ok(pixmap.encode_png()?)
}
