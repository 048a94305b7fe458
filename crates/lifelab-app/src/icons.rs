//! Icons, drawn as strokes on a square of 24 units, so that they are sharp at any scale.

use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, Vec2, vec2};

#[derive(Clone, Copy)]
pub struct Icon(&'static [Part]);

/// Points are x and y in turn.
enum Part {
    Line(&'static [i8]),
    Loop(&'static [i8]),
    /// A convex shape.
    Solid(&'static [i8]),
    /// A centre and a radius, and the degrees from and to which it runs clockwise.
    Arc([i8; 3], i16, i16),
    Dot([i8; 3]),
}

use Part::{Arc, Dot, Line, Loop, Solid};

pub const PLAY: Icon = Icon(&[Solid(&[7, 4, 20, 12, 7, 20])]);
pub const PAUSE: Icon = Icon(&[Solid(&[6, 5, 10, 5, 10, 19, 6, 19]), Solid(&[14, 5, 18, 5, 18, 19, 14, 19])]);
pub const STEP: Icon = Icon(&[Solid(&[6, 5, 16, 12, 6, 19]), Line(&[18, 5, 18, 19])]);
pub const STEP_BACK: Icon = Icon(&[Solid(&[18, 5, 18, 19, 8, 12]), Line(&[6, 5, 6, 19])]);
pub const RESET: Icon = Icon(&[Arc([12, 12, 8], -155, 165), Line(&[4, 3, 4, 9, 10, 9])]);
pub const FINISH: Icon = Icon(&[Line(&[6, 21, 6, 4, 19, 4, 16, 9, 19, 14, 6, 14])]);
pub const PENCIL: Icon = Icon(&[Loop(&[4, 20, 5, 15, 16, 4, 20, 8, 9, 19]), Line(&[13, 7, 17, 11])]);
pub const ERASER: Icon =
    Icon(&[Loop(&[8, 20, 3, 15, 14, 4, 21, 11, 12, 20]), Line(&[8, 10, 15, 17]), Line(&[12, 20, 21, 20])]);
pub const SELECT: Icon = Icon(&[
    Line(&[4, 8, 4, 4, 8, 4]),
    Line(&[16, 4, 20, 4, 20, 8]),
    Line(&[20, 16, 20, 20, 16, 20]),
    Line(&[8, 20, 4, 20, 4, 16]),
    Line(&[10, 4, 14, 4]),
    Line(&[10, 20, 14, 20]),
    Line(&[4, 10, 4, 14]),
    Line(&[20, 10, 20, 14]),
]);
pub const MOVE: Icon = Icon(&[
    Line(&[12, 3, 12, 21]),
    Line(&[3, 12, 21, 12]),
    Line(&[9, 6, 12, 3, 15, 6]),
    Line(&[9, 18, 12, 21, 15, 18]),
    Line(&[6, 9, 3, 12, 6, 15]),
    Line(&[18, 9, 21, 12, 18, 15]),
]);
pub const STAMP: Icon =
    Icon(&[Loop(&[4, 17, 4, 12, 10, 12, 9, 3, 15, 3, 14, 12, 20, 12, 20, 17]), Line(&[5, 21, 19, 21])]);
pub const PLUS: Icon = Icon(&[Line(&[12, 5, 12, 19]), Line(&[5, 12, 19, 12])]);
pub const MINUS: Icon = Icon(&[Line(&[5, 12, 19, 12])]);
pub const FIT: Icon = Icon(&[
    Line(&[14, 4, 20, 4, 20, 10]),
    Line(&[20, 4, 14, 10]),
    Line(&[10, 20, 4, 20, 4, 14]),
    Line(&[4, 20, 10, 14]),
]);
pub const FOLLOW: Icon = Icon(&[
    Arc([12, 12, 7], 0, 360),
    Dot([12, 12, 2]),
    Line(&[12, 1, 12, 5]),
    Line(&[12, 19, 12, 23]),
    Line(&[1, 12, 5, 12]),
    Line(&[19, 12, 23, 12]),
]);
pub const UNDO: Icon = Icon(&[
    Line(&[9, 4, 4, 9, 9, 14]),
    Line(&[4, 9, 15, 9]),
    Arc([15, 14, 5], -90, 90),
    Line(&[15, 19, 10, 19]),
]);
pub const REDO: Icon = Icon(&[
    Line(&[15, 4, 20, 9, 15, 14]),
    Line(&[20, 9, 9, 9]),
    Arc([9, 14, 5], 90, 270),
    Line(&[9, 19, 14, 19]),
]);
pub const MENU: Icon = Icon(&[Line(&[4, 6, 20, 6]), Line(&[4, 12, 20, 12]), Line(&[4, 18, 20, 18])]);
pub const CLOSE: Icon = Icon(&[Line(&[6, 6, 18, 18]), Line(&[18, 6, 6, 18])]);
pub const TICK: Icon = Icon(&[Line(&[5, 13, 10, 18, 19, 7])]);
pub const BACK: Icon = Icon(&[Line(&[11, 5, 4, 12, 11, 19]), Line(&[4, 12, 20, 12])]);
pub const HELP: Icon =
    Icon(&[Arc([12, 12, 10], 0, 360), Arc([12, 10, 3], -180, 90), Line(&[12, 12, 12, 14]), Dot([12, 17, 1])]);
pub const RULE: Icon = Icon(&[
    Line(&[3, 7, 12, 7]),
    Arc([15, 7, 3], 0, 360),
    Line(&[18, 7, 21, 7]),
    Line(&[3, 17, 6, 17]),
    Arc([9, 17, 3], 0, 360),
    Line(&[12, 17, 21, 17]),
]);
pub const LOOK: Icon =
    Icon(&[Arc([12, 12, 9], 0, 360), Solid(&[12, 3, 17, 5, 20, 8, 21, 12, 20, 16, 17, 19, 12, 21])]);
pub const GRAPH: Icon = Icon(&[Line(&[4, 4, 4, 20, 21, 20]), Line(&[7, 15, 11, 9, 15, 13, 20, 6])]);
pub const DICE: Icon =
    Icon(&[Loop(&[3, 3, 21, 3, 21, 21, 3, 21]), Dot([8, 8, 2]), Dot([12, 12, 2]), Dot([16, 16, 2])]);
pub const FOLDER: Icon = Icon(&[Loop(&[3, 5, 9, 5, 12, 8, 21, 8, 21, 19, 3, 19])]);
/// A glider.
pub const LOGO: Icon =
    Icon(&[Dot([12, 5, 3]), Dot([19, 12, 3]), Dot([5, 19, 3]), Dot([12, 19, 3]), Dot([19, 19, 3])]);

impl Icon {
    pub fn paint(self, painter: &Painter, centre: Pos2, side: f32, colour: Color32) {
        let (unit, corner) = (side / 24.0, Rect::from_center_size(centre, Vec2::splat(side)).min);
        let stroke = Stroke::new(1.9 * unit, colour);
        let at = |x: i8, y: i8| corner + vec2(x.into(), y.into()) * unit;
        let points = |numbers: &[i8]| numbers.chunks(2).map(|pair| at(pair[0], pair[1])).collect();
        painter.extend(self.0.iter().map(|part| match *part {
            Line(numbers) => Shape::line(points(numbers), stroke),
            Loop(numbers) => Shape::closed_line(points(numbers), stroke),
            Solid(numbers) => Shape::convex_polygon(points(numbers), colour, Stroke::NONE),
            Dot([x, y, radius]) => Shape::circle_filled(at(x, y), f32::from(radius) * unit, colour),
            Arc([x, y, radius], from, to) => {
                let ray =
                    |degrees: i16| Vec2::angled(f32::from(degrees).to_radians()) * f32::from(radius) * unit;
                Shape::line((from..=to).step_by(10).map(|degrees| at(x, y) + ray(degrees)).collect(), stroke)
            }
        }));
    }
}
