//! A position as a diagram: a list of shapes, which becomes SVG or PNG.

mod png;
mod svg;

use crate::game::picture::{Picture, Pictured, Piece, Place};
use crate::game::{AnyGame, Described, Game, Move, Notation};

/// Red, green, blue and opacity, a byte each.
#[derive(Clone, Copy)]
pub struct Colour(u32);

const CELL: f32 = 40.0;
const MARGIN: f32 = 24.0;
const LABEL_SIZE: f32 = 13.7;
/// From the middle of a digit to its baseline.
const LABEL_DROP: f32 = 5.0;
const FRAME: Colour = Colour(0x4a35_24ff);
const HOLLOW: Colour = Colour(0x4a35_2459);
const LIGHT: Colour = Colour(0xf0df_c0ff);
const DARK: Colour = Colour(0xa97c_50ff);
const LABEL: Colour = Colour(0xf5ea_d6ff);
const RIM: Colour = Colour(0x1512_0fff);
/// Blue and orange, which stay apart in every kind of colour blindness.
pub const GOOD_ARROW: Colour = Colour(0x0a63_c9ff);
pub const BAD_ARROW: Colour = Colour(0xe859_0cff);
const CROWN: [Point; 7] =
    [(-8.0, 6.0), (-10.0, -5.0), (-4.0, 0.0), (0.0, -8.0), (4.0, 0.0), (10.0, -5.0), (8.0, 6.0)];
const ARROW_HEAD: [Point; 3] = [(3.0, 0.0), (-15.0, -10.0), (-15.0, 10.0)];

type Point = (f32, f32);

enum Shape {
    Rectangle {
        corner: Point,
        size: Point,
    },
    Circle {
        centre: Point,
        radius: f32,
    },
    /// A polygon if it is filled. The points are from `origin`.
    Lines {
        origin: Point,
        points: Vec<Point>,
    },
    /// The name of a square, a file or a rank, and the middle of its baseline.
    Label(String, Point),
}

struct Mark {
    shape: Shape,
    fill: Option<Colour>,
    /// With its width.
    stroke: Option<(Colour, f32)>,
}

pub struct Diagram {
    title: String,
    size: Point,
    marks: Vec<Mark>,
}

impl Diagram {
    pub fn new(position: &AnyGame, is_flipped: bool, arrows: &[(Move, Colour)]) -> Self {
        let mut picture = position.picture();
        if is_flipped {
            picture.flip();
        }
        let board = (CELL * picture.width as f32, CELL * picture.height as f32);
        let size = (board.0 + 2.0 * MARGIN, board.1 + 2.0 * MARGIN);
        let mut diagram = Self { title: position.position_text(), size, marks: Vec::new() };
        diagram.fill(Shape::Rectangle { corner: (0.0, 0.0), size }, FRAME);
        let ground = if picture.is_chequered() { LIGHT } else { DARK };
        diagram.fill(Shape::Rectangle { corner: (MARGIN, MARGIN), size: board }, ground);
        for place in &picture.places {
            diagram.place(&picture, place);
            if let Some(piece) = place.piece {
                diagram.piece(centre(place), piece, position.is_white(piece.owner));
            }
        }
        for &(mv, colour) in arrows {
            let route = &position.gesture(mv).routes[0];
            diagram.arrow(route.iter().map(|&place| centre(&picture.places[place])).collect(), colour);
        }
        let mover = Colour(if position.is_white(position.turn()) { 0xffff_ffff } else { 0xff });
        let shape = Shape::Circle { centre: (size.0 - MARGIN / 2.0, size.1 - MARGIN / 2.0), radius: 6.0 };
        diagram.marks.push(Mark { shape, fill: Some(mover), stroke: Some((LABEL, 1.0)) });
        diagram
    }

    fn fill(&mut self, shape: Shape, colour: Colour) {
        self.marks.push(Mark { shape, fill: Some(colour), stroke: None });
    }

    fn stroke(&mut self, shape: Shape, colour: Colour, width: f32) {
        self.marks.push(Mark { shape, fill: None, stroke: Some((colour, width)) });
    }

    /// Its square or hollow, and its name in the frame if it is at an edge.
    fn place(&mut self, picture: &Picture, place: &Place) {
        let (x, y) = centre(place);
        let reach = (CELL + MARGIN) / 2.0;
        let [left, right, top, bottom] = if picture.is_chequered() {
            self.fill(
                Shape::Rectangle { corner: (x - CELL / 2.0, y - CELL / 2.0), size: (CELL, CELL) },
                DARK,
            );
            [Some(&*place.name); 4]
        } else {
            self.fill(Shape::Circle { centre: (x, y), radius: 9.0 }, HOLLOW);
            let (file, rank) = place.name.split_at(1);
            [Some(rank), None, None, Some(file)]
        };
        for (name, is_at_edge, (x, y)) in [
            (left, place.column == 0, (x - reach, y)),
            (right, place.column + 1 == picture.width, (x + reach, y)),
            (top, place.row == 0, (x, y - reach)),
            (bottom, place.row + 1 == picture.height, (x, y + reach - 1.0)),
        ] {
            if let Some(name) = name.filter(|_| is_at_edge) {
                self.fill(Shape::Label(name.to_owned(), (x, y + LABEL_DROP)), LABEL);
            }
        }
    }

    fn piece(&mut self, centre: Point, piece: Piece, is_white: bool) {
        let (fill, ink) =
            if is_white { (Colour(0xfbf7_eeff), Colour(0x2b26_22ff)) } else { (Colour(0x2622_1fff), LABEL) };
        self.marks.push(Mark {
            shape: Shape::Circle { centre, radius: 16.0 },
            fill: Some(fill),
            stroke: Some((RIM, 1.2)),
        });
        if piece.is_king {
            self.fill(Shape::Lines { origin: centre, points: CROWN.to_vec() }, ink);
        }
    }

    /// A removal has one point, and gets a ring.
    fn arrow(&mut self, mut points: Vec<Point>, colour: Colour) {
        let [.., from, (x, y)] = points[..] else {
            return self.stroke(Shape::Circle { centre: points[0], radius: 17.0 }, colour, 5.0);
        };
        let (sine, cosine) = (y - from.1).atan2(x - from.0).sin_cos();
        points.pop();
        points.push((x - 12.0 * cosine, y - 12.0 * sine));
        self.stroke(Shape::Lines { origin: (0.0, 0.0), points }, colour, 6.0);
        let turned = |&(x, y): &Point| (x * cosine - y * sine, x * sine + y * cosine);
        self.fill(Shape::Lines { origin: (x, y), points: ARROW_HEAD.iter().map(turned).collect() }, colour);
    }
}

fn centre(place: &Place) -> Point {
    (MARGIN + CELL * (place.column as f32 + 0.5), MARGIN + CELL * (place.row as f32 + 0.5))
}
