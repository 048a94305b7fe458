//! The cells: the session's latest picture, with the pointer's marks on top.

mod gestures;
mod overlay;

use egui::{
    Color32, Context, Painter, Pos2, Rect, Role, Sense, TextureHandle, TextureOptions, Ui, Vec2, WidgetInfo,
    pos2, vec2,
};
use lifelab_core::{Point, render::Camera};
use lifelab_session::Command;

use crate::{lab::Lab, theme, widgets};

/// A larger picture would take much of a frame just to copy, so it is drawn coarser and magnified.
const MAX_PIXELS: f32 = 4.5e6;

#[derive(Default)]
pub struct Canvas {
    texture: Option<TextureHandle>,
    /// The number of the frame that the texture holds.
    frame: u64,
    gestures: gestures::Gestures,
}

/// Converts between the points of the screen and the pixels of a camera.
#[derive(Clone, Copy)]
pub struct Projection {
    pub rect: Rect,
    /// Pixels to a point.
    pub pixels_per_point: f32,
}

impl Projection {
    pub fn pixel(self, point: Pos2) -> [f64; 2] {
        self.pixels(point - self.rect.min)
    }

    pub fn pixels(self, points: Vec2) -> [f64; 2] {
        [points.x, points.y].map(|length| (length * self.pixels_per_point).into())
    }

    pub fn point(self, [x, y]: [f64; 2]) -> Pos2 {
        self.rect.min + vec2(x as f32, y as f32) / self.pixels_per_point
    }

    pub fn cell(self, camera: &Camera, point: Pos2) -> Point {
        camera.cell_at(self.pixel(point))
    }
}

/// Gives the camera the size of `rect`.
pub fn resize(ctx: &Context, lab: &mut Lab, rect: Rect) -> Projection {
    let native = rect.size().max(Vec2::splat(1.0)) * ctx.pixels_per_point();
    let longest = ctx.input(|input| input.max_texture_side) as f32;
    let coarseness = (native.x * native.y / MAX_PIXELS).sqrt().max(native.max_elem() / longest).ceil();
    let (pixels_per_point, size) = (ctx.pixels_per_point() / coarseness, (native / coarseness).ceil());
    let before = std::mem::replace(&mut lab.doc.framing.pixels_per_point, pixels_per_point);
    let camera = &mut lab.doc.client.view.camera;
    if lab.doc.has_world && pixels_per_point != before {
        camera.zoom = (camera.zoom + f64::from(pixels_per_point / before).log2()).min(Camera::NEAREST);
    }
    if (camera.width, camera.height) != (size.x as u32, size.y as u32) {
        (camera.width, camera.height) = (size.x as u32, size.y as u32);
        if lab.doc.framing.is_fitted || lab.doc.is_opening() {
            lab.doc.send(Command::Fit(None));
        }
    }
    Projection { rect, pixels_per_point }
}

impl Canvas {
    /// While a menu or a dialog covers it, it takes no input.
    pub fn show(&mut self, ui: &mut Ui, lab: &mut Lab, projection: Projection, is_covered: bool) {
        let response =
            ui.interact(projection.rect, ui.make_persistent_id("cells"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Cells"));
        let pointer = self.gestures.follow(ui, lab, projection, is_covered);

        let painter = ui.painter_at(projection.rect);
        let colours = lab.doc.client.view.style.look.theme(&lab.doc.client.properties().rule);
        painter.rect_filled(projection.rect, 0, theme::colour(colours.ground));
        self.paint_picture(&painter, lab, projection);
        overlay::paint(&painter, lab, projection, &colours, pointer);
    }

    fn paint_picture(&mut self, painter: &Painter, lab: &Lab, projection: Projection) {
        let Some(frame) = lab.doc.client.frame().filter(|_| lab.doc.has_world) else { return };
        let (drawn, wanted) = (&frame.camera, lab.doc.camera());
        let image = || widgets::image([drawn.width, drawn.height], &frame.pixels);
        let (ctx, options) = (painter.ctx(), TextureOptions::NEAREST);
        let texture = self.texture.get_or_insert_with(|| ctx.load_texture("cells", image(), options));
        if std::mem::replace(&mut self.frame, lab.doc.client.frame_count()) != self.frame {
            texture.set(image(), options);
        }

        // Until the session catches up with the camera, its last picture is moved and scaled into place.
        let scale = (wanted.zoom - drawn.zoom).exp2();
        let (was, is) = (drawn.position(&drawn.centre), wanted.position(&drawn.centre));
        let corner = [0, 1].map(|axis| is[axis] - was[axis] * scale);
        let size = vec2(drawn.width as f32, drawn.height as f32) * scale as f32 / projection.pixels_per_point;
        let place = Rect::from_min_size(projection.point(corner), size);
        if place.is_finite() {
            let whole = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
            painter.image(texture.id(), place, whole, Color32::WHITE);
        }
    }
}
