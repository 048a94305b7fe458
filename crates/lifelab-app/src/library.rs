//! The searchable gallery of built-in patterns and of the user's own, to open or to stamp.

use std::{collections::HashMap, path::PathBuf};

use egui::{CornerRadius, Image, Rect, ScrollArea, TextureHandle, TextureOptions, Ui, Vec2, vec2};
use lifelab_core::{
    library::{self, Entry},
    render::{self, Look},
};
use lifelab_session::{Command, Source};

use crate::{
    Request, icons,
    lab::Lab,
    theme::{self, ACCENT, MUTED, TEXT},
    widgets::{self, Button},
};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Section {
    #[default]
    Highlights,
    All,
    Kinds(&'static [&'static str]),
    Own,
}

const SECTIONS: [(Section, &str); 8] = [
    (Section::Highlights, "Highlights"),
    (Section::Kinds(&["still life"]), "Still lifes"),
    (Section::Kinds(&["oscillator"]), "Oscillators"),
    (Section::Kinds(&["spaceship"]), "Spaceships"),
    (Section::Kinds(&["gun", "puffer", "spacefiller"]), "Guns and puffers"),
    (Section::Kinds(&["methuselah"]), "Long-lived"),
    (Section::All, "Everything"),
    (Section::Own, "My patterns"),
];

const HIGHLIGHTS: &str = "gosper-glider-gun glider pulsar r-pentomino copperhead max koks-galaxy puffer-train \
    hexagonal-glider triangular-glider wireworld-clock bosco-bug lwss diehard acorn sir-robin";

const TOP_CORNERS: CornerRadius = CornerRadius { nw: 11, ne: 11, sw: 0, se: 0 };

/// A longer list of files is cut off, and can be narrowed by a search.
const MAX_FILES: usize = 200;

#[derive(Default)]
pub struct Gallery {
    query: String,
    section: Section,
    /// The entries that match, until the query or the section changes.
    found: Option<Vec<&'static Entry>>,
    thumbnails: HashMap<(&'static str, Look, [u32; 2]), TextureHandle>,
    /// The last pass in which a thumbnail was drawn.
    drawn_in: Option<u64>,
}

impl Gallery {
    /// Cards with descriptions, which open their patterns.
    pub fn show(&mut self, ui: &mut Ui, lab: &mut Lab) {
        self.choose(ui, lab, lab.folder().is_some());
        if self.section == Section::Own {
            return self.own_files(ui, lab);
        }
        let is_narrow = ui.available_width() < 500.0;
        let picture = if is_narrow { vec2(152.0, 92.0) } else { vec2(208.0, 112.0) };
        let least = vec2(if is_narrow { 160.0 } else { 225.0 }, picture.y + 112.0);
        for (entry, rect) in self.cards(ui, least, picture, |source| lab.open(source)) {
            let mut words = rect.shrink2(vec2(12.0, 10.0));
            let period =
                entry.period.filter(|&period| period > 1).map(|period| format!(" · period {period}"));
            let kind = widgets::sentence(entry.kind) + &period.unwrap_or_default();
            words.min.y +=
                widgets::paint_text(ui, words, &widgets::title(entry.name), theme::bold(14.5), TEXT, 1) + 1.0;
            words.min.y += widgets::paint_text(ui, words, &kind, theme::regular(12.0), ACCENT, 1) + 4.0;
            widgets::paint_text(ui, words, entry.description, theme::regular(12.5), MUTED, 3);
        }
    }

    /// Small cards, which float their patterns to be stamped.
    pub fn show_stamps(&mut self, ui: &mut Ui, lab: &mut Lab) {
        if self.section == Section::Own {
            (self.section, self.found) = Default::default();
        }
        self.choose(ui, lab, false);
        let stamp = |source| lab.doc.float(Command::Paste(source), true);
        for (entry, rect) in self.cards(ui, vec2(90.0, 104.0), vec2(84.0, 56.0), stamp) {
            let words = rect.shrink2(vec2(7.0, 5.0));
            widgets::paint_text(ui, words, &widgets::title(entry.name), theme::regular(11.5), TEXT, 2);
        }
    }

    /// A little picture in a look.
    pub fn paint_sample(&mut self, ui: &Ui, rect: Rect, look: Look) {
        if let Some(entry) = library::find("lwss") {
            self.paint_thumbnail(ui, rect, rect.size() - Vec2::splat(6.0), entry, look, 6.into());
        }
    }

    fn choose(&mut self, ui: &mut Ui, lab: &mut Lab, has_own: bool) {
        let hint = format!("Search {} patterns", library::entries().len());
        let hint = if self.section == Section::Own { "Search your files" } else { &hint };
        if widgets::field(ui, "Search", &mut self.query, hint, f32::INFINITY).changed() {
            self.found = None;
            if self.section != Section::Own {
                self.section = Section::All;
            }
        }
        let sections = SECTIONS.into_iter().filter(|(section, _)| has_own || *section != Section::Own);
        let chosen = if lab.ctx.content_rect().width() < 500.0 {
            let strip = ScrollArea::horizontal()
                .scroll_bar_visibility(egui::scroll_area::ScrollBarVisibility::AlwaysHidden);
            let row = |ui: &mut Ui| {
                ui.set_max_width(2000.0);
                widgets::chips(ui, &self.section, sections)
            };
            strip.show(ui, row).inner
        } else {
            widgets::chips(ui, &self.section, sections)
        };
        if let Some(section) = chosen {
            (self.section, self.found) = (section, None);
            self.query.clear();
            if section == Section::Own {
                lab.list_folder();
            }
        }
        ui.add_space(4.0);
    }

    /// Shows a card with a picture for each entry that matches. Gives those in view, with the room for their words.
    fn cards(
        &mut self,
        ui: &mut Ui,
        least: Vec2,
        picture: Vec2,
        mut pick: impl FnMut(Source),
    ) -> Vec<(&'static Entry, Rect)> {
        let found = self.found.get_or_insert_with(|| match self.section {
            Section::Highlights => HIGHLIGHTS.split(' ').filter_map(library::find).collect(),
            Section::Kinds(kinds) => {
                library::entries().iter().filter(|entry| kinds.contains(&entry.kind)).collect()
            }
            _ => {
                let mut found = library::search(&self.query);
                let (named, word) = (library::find(&self.query), self.query.trim().to_lowercase());
                found.sort_by_key(|&entry| (Some(entry) != named, !entry.name.contains(&word)));
                if found.is_empty() { library::nearest(&self.query).into_iter().collect() } else { found }
            }
        });
        if found.is_empty() {
            ui.label(theme::muted("No pattern matches. Try part of a name, or a kind such as gun."));
        }
        let gap = if least.x > 200.0 { 14.0 } else { 8.0 };
        let columns = ((ui.available_width() + gap) / (least.x + gap)).floor().max(1.0);
        let size = vec2(((ui.available_width() + gap) / columns - gap).floor(), least.y);
        ui.spacing_mut().item_spacing = Vec2::splat(gap);
        let mut visible = Vec::new();
        for row in found.chunks(columns as usize) {
            ui.horizontal(|ui| {
                for &entry in row {
                    let card = widgets::card(ui, &widgets::title(entry.name), size, false);
                    let card = card.on_hover_ui(|ui| {
                        ui.label(entry.description);
                        entry.credit().map(|credit| ui.label(theme::muted(credit)));
                    });
                    if card.clicked() {
                        pick(Source::Library(entry.name.to_owned()));
                    }
                    visible.extend(ui.is_rect_visible(card.rect).then_some((entry, card.rect)));
                }
            });
        }
        for (entry, rect) in &mut visible {
            let (top, bottom) = rect.shrink(1.0).split_top_bottom_at_y(rect.top() + picture.y + 8.0);
            self.paint_thumbnail(ui, top, picture, entry, Look::Dark, TOP_CORNERS);
            *rect = bottom;
        }
        visible
    }

    /// Paints a picture of a fixed size on its ground, so that resizing the window draws no new ones.
    fn paint_thumbnail(
        &mut self,
        ui: &Ui,
        rect: Rect,
        size: Vec2,
        entry: &'static Entry,
        look: Look,
        corners: CornerRadius,
    ) {
        let pixels = [size.x, size.y].map(|side| (side * ui.pixels_per_point()).round() as u32);
        let (key, pass) = ((entry.name, look, pixels), ui.ctx().cumulative_pass_nr());
        // One a frame keeps the frames short.
        if !self.thumbnails.contains_key(&key) && self.drawn_in.replace(pass) != Some(pass) {
            let image = render::thumbnail(&entry.document().snapshot, None, pixels[0], pixels[1], look);
            let image = widgets::image(pixels, image.bytes());
            self.thumbnails.insert(key, ui.ctx().load_texture(entry.name, image, TextureOptions::LINEAR));
        }
        let Some(texture) = self.thumbnails.get(&key) else { return ui.ctx().request_repaint() };
        // Beyond its edges a texture repeats its outermost pixels.
        let region = Rect::from_center_size(egui::pos2(0.5, 0.5), rect.size() / size);
        Image::new(texture).uv(region).corner_radius(corners).paint_at(ui, rect);
    }

    fn own_files(&self, ui: &mut Ui, lab: &mut Lab) {
        let Some(folder) = lab.folder() else { return };
        ui.horizontal_wrapped(|ui| {
            if ui.add(Button::new("Choose another folder…").icon(icons::FOLDER)).clicked() {
                lab.platform.request(Request::PickFolder);
            }
            ui.label(theme::muted(folder.to_string_lossy()));
        });
        let query = self.query.trim().to_lowercase();
        let name = |file: &PathBuf| file.strip_prefix(&folder).unwrap_or(file).to_string_lossy().into_owned();
        let files = lab.files.own.iter().map(|file| (name(file), file));
        let files = Vec::from_iter(files.filter(|(name, _)| name.to_lowercase().contains(&query)));
        if files.is_empty() {
            ui.label("No pattern files here. Choose “Save to My patterns” when you save, or pick a folder that has some.");
        }
        ui.spacing_mut().item_spacing.y = 4.0;
        for (name, file) in files.iter().take(MAX_FILES) {
            let card = widgets::card(ui, name, vec2(ui.available_width(), 40.0), false);
            widgets::paint_text(ui, card.rect.shrink2(vec2(14.0, 11.0)), name, theme::regular(14.0), TEXT, 1);
            if card.clicked() {
                lab.platform.request(Request::Read(file.to_path_buf()));
            }
        }
        if files.len() > MAX_FILES {
            let more = files.len() - MAX_FILES;
            ui.label(theme::muted(format!("{more} more files are not shown. Search to find them.")));
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_highlight_is_in_the_library() {
        for name in super::HIGHLIGHTS.split(' ') {
            assert!(lifelab_core::library::find(name).is_some(), "{name}");
        }
    }
}
