//! The app on its canvas.

use std::time::Duration;

use eframe::{
    Frame, WebOptions, WebRunner,
    egui::{Context, FullOutput, Ui, ViewportCommand, ViewportId},
    web_sys::HtmlCanvasElement,
};
use lifelab_app::{App, Launch};
use lifelab_session::{Command, Setting, Source};
use wasm_bindgen::prelude::*;

use crate::{
    host::{self, Host},
    inspection,
};

/// Shows the app, with the pattern of a share link if there is one.
#[wasm_bindgen]
pub async fn start(
    host: Host,
    canvas: HtmlCanvasElement,
    link: Option<String>,
    is_inspected: bool,
) -> Result<(), JsValue> {
    let commands =
        link.map(|link| Command::Open(Source::Link(link), Setting::default())).into_iter().collect();
    let create = move |creation: &eframe::CreationContext| -> Result<Box<dyn eframe::App>, _> {
        let ctx = &creation.egui_ctx;
        if is_inspected {
            ctx.enable_accesskit();
            // On a busy machine, a test's click can take seconds.
            ctx.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
        }
        let (platform, link) = host::connect(&host, ctx);
        let app = App::new(ctx, platform, link, Launch { commands, ..Launch::default() });
        Ok(Box::new(Page { app, host }))
    };
    let options = WebOptions { dithering: false, ..WebOptions::default() };
    WebRunner::new().start(canvas, options, Box::new(create)).await
}

/// Tells the host what eframe does not.
struct Page {
    app: App,
    host: Host,
}

impl eframe::App for Page {
    fn logic(&mut self, ctx: &Context, frame: &mut Frame) {
        self.app.logic(ctx, frame);
    }

    fn ui(&mut self, ui: &mut Ui, frame: &mut Frame) {
        self.app.ui(ui, frame);
    }

    fn output_hook(&mut self, _: &Context, output: &mut FullOutput) {
        let mut next = Duration::MAX;
        if let Some(viewport) = output.viewport_output.get(&ViewportId::ROOT) {
            next = viewport.repaint_delay;
            for command in &viewport.commands {
                if let ViewportCommand::Title(title) = command {
                    self.host.retitle(title);
                }
            }
        }
        let client = self.app.client();
        self.host.end_frame(
            next.as_secs_f64() * 1000.0,
            client.may_have_unsaved_work(),
            self.app.shows_world(),
        );
        if let Some(tree) = &output.platform_output.accesskit_update {
            self.host.inspect(&inspection::describe(client, tree).to_string());
        }
    }
}
