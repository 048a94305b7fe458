//! Toggling cells in the terminal, with the mouse or with a cursor.

use std::{io::Write, sync::mpsc::Receiver};

use crossterm::event::{KeyCode, MouseButton, MouseEvent, MouseEventKind};
use lifelab_core::{Point, Rect, format::Format, render::Camera, wording::name_of};
use lifelab_session::{Client, Command, Event, Export, Ink, Response};

use super::screen::Input;
use crate::Failure;

/// The rows of the screen above the picture.
pub const HEADING_ROWS: u16 = 2;

/// A character is two pixels high, so it can only point at a cell that is too.
const LEAST_SCALE: f64 = 2.0;

#[derive(Default)]
pub struct Pen {
    /// The cell that the keys toggle, while they do.
    pub cursor: Option<Point>,
    is_down: bool,
    has_drawn: bool,
}

impl Pen {
    /// Shows the cursor in the middle of the view, or hides it.
    pub fn switch_cursor(&mut self, client: &mut Client) {
        if self.cursor.take().is_none() {
            let camera = &mut client.view.camera;
            camera.set_scale(camera.scale().max(LEAST_SCALE));
            let (middle, space) = (camera.cell_at(middle(camera)), client.properties().space);
            self.cursor = Some(if space.holds(&Rect::new(middle.clone(), 1u8, 1u8)) {
                middle
            } else {
                Point::default()
            });
            self.keep_in_view(client);
        }
    }

    /// Moves the cursor or toggles its cell, and says whether the key was for that.
    pub fn press(&mut self, key: KeyCode, client: &mut Client) -> bool {
        let Some(cell) = self.cursor.clone() else { return false };
        let moved = match key {
            KeyCode::Left => cell.offset(-1, 0),
            KeyCode::Right => cell.offset(1, 0),
            KeyCode::Up => cell.offset(0, -1),
            KeyCode::Down => cell.offset(0, 1),
            KeyCode::Char(' ') => {
                self.put_down(cell.clone(), client);
                self.lift(client);
                cell
            }
            _ => return false,
        };
        if client.properties().space.holds(&Rect::new(moved.clone(), 1u8, 1u8)) {
            self.cursor = Some(moved);
        }
        self.keep_in_view(client);
        true
    }

    /// A click toggles a cell, and a drag gives others the same state. Returns why it cannot, if so.
    pub fn point(
        &mut self,
        MouseEvent { kind, column, row, .. }: MouseEvent,
        client: &mut Client,
    ) -> Option<&'static str> {
        let camera = client.frame().map_or(&client.view.camera, |frame| &frame.camera);
        let pixel = [f64::from(column) + 0.5, 2.0 * (f64::from(row) - f64::from(HEADING_ROWS)) + 0.5];
        let cell = (0.0..f64::from(camera.height)).contains(&pixel[1]).then(|| camera.cell_at(pixel));
        match (kind, cell) {
            (MouseEventKind::Down(MouseButton::Left), Some(_)) if camera.scale() < LEAST_SCALE => {
                return Some("The cells are too small to click. Zoom in with ].");
            }
            (MouseEventKind::Down(MouseButton::Left), Some(cell)) => self.put_down(cell, client),
            (MouseEventKind::Drag(MouseButton::Left), Some(cell)) if self.is_down => {
                _ = client.send(Command::PenTo(cell))
            }
            (MouseEventKind::Up(_), _) => self.lift(client),
            _ => {}
        }
        None
    }

    /// Ends any stroke. A run waits for that, and a terminal may not report a release outside its window.
    pub fn lift(&mut self, client: &mut Client) {
        if std::mem::take(&mut self.is_down) {
            client.send(Command::PenUp);
        }
    }

    fn put_down(&mut self, cell: Point, client: &mut Client) {
        self.lift(client);
        (self.is_down, self.has_drawn) = (true, true);
        client.send(Command::PenDown(cell, Ink::Toggle(1)));
    }

    /// The column and row of the screen at which the cursor is, if it is in view.
    pub fn place(&self, camera: &Camera) -> Option<[u16; 2]> {
        let corners = camera.outline(self.cursor.as_ref()?);
        let [x, y] = [0, 1]
            .map(|axis| corners.iter().map(|corner| corner[axis]).sum::<f64>() / corners.len() as f64 - 0.25);
        let is_in_view =
            (0.0..f64::from(camera.width)).contains(&x) && (0.0..f64::from(camera.height)).contains(&y);
        is_in_view.then(|| [x as u16, y as u16 / 2 + HEADING_ROWS])
    }

    fn keep_in_view(&self, client: &mut Client) {
        if let Some(cell) = self.cursor.clone().filter(|_| self.place(&client.view.camera).is_none()) {
            client.view.camera.centre_on(&Rect::new(cell, 1u8, 1u8));
            client.send(Command::Follow(None));
        }
    }

    /// Saves the cells as they were when last drawn on, if that would be lost, and says where.
    pub fn save(&mut self, client: &mut Client, inputs: &Receiver<Input>) -> Result<String, Failure> {
        self.lift(client);
        if !self.has_drawn || !client.may_have_unsaved_work() {
            return Ok(String::new());
        }
        client.send(Command::SeekDrawing);
        let export = client.send(Command::Export(Export::Pattern(Format::default()), None));
        loop {
            for event in client.poll() {
                match event {
                    Event::Result(id, Ok(Response::Exported(exported))) if id == export => {
                        let file =
                            tempfile::Builder::new().prefix("lifelab-drawing-").suffix(".rle").tempfile()?;
                        let (file, path) = file.keep().map_err(|error| error.error)?;
                        let mut sink = std::io::BufWriter::new(file);
                        exported.contents.write(&mut sink)?;
                        sink.flush()?;
                        return Ok(format!("What you drew is saved in {}\n", name_of(path)));
                    }
                    Event::Result(id, Err(cause)) if id == export => return Err(Failure::new(cause)),
                    _ => {}
                }
            }
            inputs.recv().map_err(Failure::new)?;
        }
    }
}

fn middle(camera: &Camera) -> [f64; 2] {
    [camera.width, camera.height].map(|side| f64::from(side / 2))
}
