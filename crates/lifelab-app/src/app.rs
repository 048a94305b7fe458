//! One frame of the app.

use egui::{Context, Popup, Ui, ViewportCommand};
use lifelab_session::{Client, Link};

use crate::{
    Platform,
    bars::{banners, tools, top, transport},
    canvas::{self, Canvas},
    dialogs::Forms,
    double_click::{DoubleClickGuard, Scene},
    lab::{Lab, Launch, Screen},
    layout::Regions,
    library::Gallery,
    panels::Panels,
    start, theme, widgets,
};

/// The whole interface.
pub struct App {
    lab: Lab,
    canvas: Canvas,
    gallery: Gallery,
    panels: Panels,
    forms: Forms,
    was_typing: bool,
    /// The screen of the last frame, and whether a pattern floated in it.
    shown: (Screen, bool),
    /// The window's title, and when it was set.
    title: (String, f64),
}

impl App {
    /// An app that shows the session at the other end of `link`, which must ask `ctx` for a repaint when it has
    /// events. Call it before the first frame, since it installs the fonts.
    pub fn new(
        ctx: &Context,
        platform: impl Platform + 'static,
        link: impl Link + 'static,
        launch: Launch,
    ) -> Self {
        theme::install(ctx);
        ctx.add_plugin(DoubleClickGuard::default());
        let lab = Lab::new(ctx, Box::new(platform), link, launch);
        let (canvas, gallery, panels, forms, title) = Default::default();
        Self { lab, canvas, gallery, panels, forms, was_typing: false, shown: (Screen::Start, false), title }
    }

    /// What the app knows of its session.
    pub fn client(&self) -> &Client {
        &self.lab.doc.client
    }

    /// Whether it shows a world, and not the start screen.
    pub fn shows_world(&self) -> bool {
        self.lab.window.screen == Screen::World
    }

    /// Does a whole frame in `ui`, for a host other than eframe.
    pub fn update(&mut self, ui: &mut Ui) {
        self.lab.poll();
        self.show(ui);
    }

    fn show(&mut self, ui: &mut Ui) {
        let (ctx, lab) = (ui.ctx().clone(), &mut self.lab);
        lab.take_keys(self.was_typing);
        lab.take_dropped_files();
        let is_covered = lab.is_asking() || Popup::is_any_open(&ctx);

        let regions = Regions::of(ui.max_rect(), lab.window.panel.is_some());
        let projection = canvas::resize(&ctx, lab, regions.canvas);
        lab.begin();
        ui.painter().rect_filled(ctx.viewport_rect(), 0, theme::GROUND);
        let (screen, is_placing) = (lab.window.screen, lab.doc.client.floating().is_some());
        // The clicks of this frame were aimed at what the last one showed.
        let is_new = std::mem::replace(&mut self.shown, (screen, is_placing)) != (screen, is_placing);
        match screen {
            Screen::Start => start::show(ui, lab, &mut self.gallery),
            Screen::World => {
                self.canvas.show(ui, lab, projection, is_covered || is_new);
                top::show(ui, lab, &regions);
                tools::show(ui, lab, &regions);
                transport::show(ui, lab, &regions);
                self.panels.show(ui, lab, &mut self.gallery, &regions);
            }
        }
        let stage = if lab.window.screen == Screen::World { regions.canvas } else { ui.max_rect() };
        banners::show(&ctx, lab, stage);
        self.forms.show(&ctx, lab);

        lab.end_frame();
        let scene = Scene { screen, is_covered, is_placing, rows: lab.recovery.drawings.len() };
        ctx.with_plugin(|guard: &mut DoubleClickGuard| guard.shown = Some((scene, regions.canvas)));
        self.was_typing = ctx.text_edit_focused();
        self.retitle(&ctx);
    }

    fn retitle(&mut self, ctx: &Context) {
        /// Window managers are slow to draw titles.
        const MIN_SECONDS: f64 = 0.09;
        let (lab, now) = (&self.lab, ctx.time());
        let frame = lab.doc.client.frame().filter(|_| lab.window.screen == Screen::World);
        let title = match frame.map(|frame| widgets::figure(frame.generation.clone(), 15)) {
            Some(generation) => format!("{} - Generation {generation} - lifelab", lab.doc.name()),
            None => "lifelab".to_owned(),
        };
        if title != self.title.0 && (!lab.doc.is_busy() || now - self.title.1 > MIN_SECONDS) {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = (title, now);
        }
    }
}

impl eframe::App for App {
    fn logic(&mut self, _: &Context, _: &mut eframe::Frame) {
        self.lab.poll();
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }
}
