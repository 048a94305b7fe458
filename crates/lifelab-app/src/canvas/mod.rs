//! The cells: the session's latest picture, with the pointer's marks on top.

mod gestures;
mod overlay;

use egui::{
    Color32, ColorImage, Context, Painter, Pos2, Rect, Role, Sense, TextureHandle, TextureOptions, Ui, Vec2,
    WidgetInfo, pos2, vec2,
};
use lifelab_core::{Point, render::Camera};
use lifelab_session::Command;

use crate::{lab::Lab, theme};

pub struct Canvas {
    glass: Glass,
    texture: Option<TextureHandle>,
    /// The number of the frame that the texture holds.
    frame: u64,
    gestures: gestures::Gestures,
}

/// Converts between the points of the screen and the pixels of a camera.
#[derive(Clone, Copy)]
pub struct Glass {
    pub rect: Rect,
    /// Pixels to a point.
    pub sharpness: f32,
}

impl Glass {
    pub fn pixel(self, point: Pos2) -> [f64; 2] {
        self.pixels(point - self.rect.min)
    }

    pub fn pixels(self, points: Vec2) -> [f64; 2] {
        [points.x, points.y].map(|length| (length * self.sharpness).into())
    }

    pub fn point(self, [x, y]: [f64; 2]) -> Pos2 {
        self.rect.min + vec2(x as f32, y as f32) / self.sharpness
    }

    pub fn cell(self, camera: &Camera, point: Pos2) -> Point {
        camera.cell_at(self.pixel(point))
    }
}

impl Default for Canvas {
    fn default() -> Self {
        let glass = Glass { rect: Rect::ZERO, sharpness: 1.0 };
        Self { glass, texture: None, frame: 0, gestures: Default::default() }
    }
}

impl Canvas {
    /// A larger picture would take much of a frame just to copy, so it is drawn coarser and magnified.
    const MOST_PIXELS: f32 = 4.5e6;

    pub fn resize(&mut self, ctx: &Context, lab: &mut Lab, rect: Rect) {
        let native = rect.size().max(Vec2::splat(1.0)) * ctx.pixels_per_point();
        let longest = ctx.input(|input| input.max_texture_side) as f32;
        let coarseness =
            (native.x * native.y / Self::MOST_PIXELS).sqrt().max(native.max_elem() / longest).ceil();
        let sharpness = ctx.pixels_per_point() / coarseness;
        let size = (native / coarseness).ceil();
        let camera = &mut lab.client.view.camera;
        if lab.has_world && sharpness != self.glass.sharpness {
            camera.zoom =
                (camera.zoom + f64::from(sharpness / self.glass.sharpness).log2()).min(Camera::NEAREST);
        }
        (self.glass, lab.sharpness) = (Glass { rect, sharpness }, sharpness);
        if (camera.width, camera.height) != (size.x as u32, size.y as u32) {
            (camera.width, camera.height) = (size.x as u32, size.y as u32);
            if lab.is_fitted || lab.is_opening {
                lab.send(Command::Fit(None));
            }
        }
    }

    /// While a menu or a dialog covers it, it takes no input.
    pub fn show(&mut self, ui: &mut Ui, lab: &mut Lab, is_covered: bool) {
        let response =
            ui.interact(self.glass.rect, ui.make_persistent_id("cells"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Cells"));
        let pointer = self.gestures.follow(ui, lab, self.glass, is_covered);

        let painter = ui.painter_at(self.glass.rect);
        let colours = lab.client.view.style.look.theme(&lab.client.subject().rule);
        painter.rect_filled(self.glass.rect, 0, theme::colour(colours.ground));
        self.paint_picture(&painter, lab);
        overlay::paint(&painter, lab, self.glass, &colours, pointer);
    }

    fn paint_picture(&mut self, painter: &Painter, lab: &Lab) {
        let Some(frame) = lab.client.frame().filter(|_| lab.has_world) else { return };
        let (drawn, wanted) = (&frame.camera, lab.camera());
        if self.frame != lab.client.frame_count() {
            self.frame = lab.client.frame_count();
            let size = [drawn.width as usize, drawn.height as usize];
            let image = ColorImage::new(size, bytemuck::pod_collect_to_vec(&frame.pixels));
            match &mut self.texture {
                Some(texture) => texture.set(image, TextureOptions::NEAREST),
                None => {
                    self.texture = Some(painter.ctx().load_texture("cells", image, TextureOptions::NEAREST))
                }
            }
        }
        let Some(texture) = &self.texture else { return };

        // Until the session catches up with the camera, its last picture is moved and scaled into place.
        let scale = (wanted.zoom - drawn.zoom).exp2();
        let (was, is) = (drawn.position(&drawn.centre), wanted.position(&drawn.centre));
        let corner = [0, 1].map(|axis| is[axis] - was[axis] * scale);
        let size = vec2(drawn.width as f32, drawn.height as f32) * scale as f32 / self.glass.sharpness;
        let place = Rect::from_min_size(self.glass.point(corner), size);
        if place.is_finite() {
            painter.image(
                texture.id(),
                place,
                Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
                Color32::WHITE,
            );
        }
    }
}
