//! The digits and letters of a diagram as strokes, so that it looks the same with no font at hand.

/// Each is drawn in a box 5 wide, with its baseline at 10.
const DIGITS: [&str; 10] = [
    "M0 3a2.5 3 0 0 1 5 0v4a2.5 3 0 0 1-5 0z",
    "M1 2l2-2v10",
    "M0 2.5a2.5 2.5 0 1 1 4.4 1.6L0 10h5",
    "M.3 1.4a2.3 2.3 0 1 1 2.1 3.2 2.7 2.7 0 1 1-2.5 3.8",
    "M4 10V0L0 7h5.5",
    "M4.7 0H.7L.3 4.6a2.9 3 0 1 1-.2 4.4",
    "M4 0Q0 2 0 7.3a2.5 2.7 0 0 0 5 0 2.5 2.7 0 0 0-5 0",
    "M0 0h5L1.5 10",
    "M2.5 4.6a2.2 2.3 0 0 1 0-4.6 2.2 2.3 0 0 1 0 4.6 2.5 2.7 0 0 0 0 5.4 2.5 2.7 0 0 0 0-5.4",
    "M1 10Q5 8 5 2.7a2.5 2.7 0 0 0-5 0 2.5 2.7 0 0 0 5 0",
];
const BOWL: &str = "M5 6.75a2.5 3.25 0 0 0-5 0 2.5 3.25 0 0 0 5 0";
const ARCH: &str = "M0 6a2.5 2.5 0 0 1 5 0v4";
/// The files of the widest board, `a` to `t`.
const LETTERS: [[&str; 2]; 20] = [
    [BOWL, "M5 3.5V10"],
    [BOWL, "M0 0v10"],
    ["M4.7 4.4a2.8 3.25 0 1 0 0 4.7", ""],
    [BOWL, "M5 0v10"],
    ["M0 6.7h5a2.5 3.25 0 1 0-.6 2.2", ""],
    ["M4.5 0Q2 0 2 2.5V10M0 4h4", ""],
    [BOWL, "M5 3.5V11a2.5 2 0 0 1-4.6 1"],
    [ARCH, "M0 0v10"],
    ["M2.5 4v6M2.5 1v.2", ""],
    ["M3 4v7q0 2-2.5 2M3 1v.2", ""],
    ["M0 0v10M4.5 3.5L0 7.5m1.7-1.4L5 10", ""],
    ["M2.5 0v10", ""],
    ["M-1 3.5V10M-1 5.3a1.75 1.75 0 0 1 3.5 0V10m0-4.7a1.75 1.75 0 0 1 3.5 0V10", ""],
    [ARCH, "M0 3.5V10"],
    [BOWL, ""],
    [BOWL, "M0 3.5V13"],
    [BOWL, "M5 3.5V13"],
    ["M1 3.5V10M1 7q0-3.5 3.5-3.5", ""],
    ["M4.5 4.2C0 2-.8 6 2.5 6.7s2.5 4.8-2.3 2.6", ""],
    ["M2 1v7q0 2 2.5 2M0 4h4.5", ""],
];
const ADVANCE: f64 = 7.0;

/// SVG for a label centred on a point, with digits `height` tall.
pub fn label(text: &str, (x, y): (f64, f64), height: f64, colour: &str) -> String {
    let strokes = text.bytes().enumerate().map(|(place, byte)| {
        let path = match byte {
            b'0'..=b'9' => DIGITS[usize::from(byte - b'0')].to_owned(),
            _ => LETTERS
                .get(usize::from(byte.wrapping_sub(b'a')))
                .map(|parts| parts.concat())
                .unwrap_or_default(),
        };
        format!(
            r#"<path transform="translate({} -5)" d="{path}"/>"#,
            ADVANCE * (place as f64 - text.len() as f64 / 2.0) + 1.0
        )
    });
    let (scale, strokes) = (height / 10.0, strokes.collect::<String>());
    format!(
        r#"<g transform="translate({x} {y}) scale({scale})" fill="none" stroke="{colour}" stroke-width="1.2">{strokes}</g>"#
    )
}
