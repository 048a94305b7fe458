//! A static host of the plainest kind: on this computer only, under a sub-path, and with no special headers.

use std::{
    fs::File,
    path::{Component, Path},
};

use anyhow::{Result, anyhow};
use tiny_http::{Header, Request, Response};

const SUB_PATH: &str = "/lifelab/";

/// It serves until the process ends.
pub struct Server {
    pub address: String,
}

impl Server {
    /// Port 0 is any that is free.
    pub fn start(folder: &Path, port: u16) -> Result<Self> {
        let server = tiny_http::Server::http(("127.0.0.1", port))
            .map_err(|error| anyhow!("cannot serve on port {port}: {error}"))?;
        let (address, folder) = (format!("http://{}{SUB_PATH}", server.server_addr()), folder.to_owned());
        std::thread::spawn(move || server.incoming_requests().for_each(|request| answer(request, &folder)));
        Ok(Self { address })
    }
}

fn answer(request: Request, folder: &Path) {
    let path = request.url().split('?').next().and_then(|path| path.strip_prefix(SUB_PATH));
    let path = path.map(|path| Path::new(if path.is_empty() { "index.html" } else { path }));
    let path = path.filter(|path| path.components().all(|part| matches!(part, Component::Normal(_))));
    let kind = match path.and_then(|path| path.extension()?.to_str()) {
        Some("html") => "text/html",
        Some("js") => "text/javascript",
        Some("css") => "text/css",
        Some("json") => "application/json",
        Some("png") => "image/png",
        Some("svg") => "image/svg+xml",
        _ => "application/octet-stream",
    };
    let kind = Header::from_bytes("Content-Type", kind).expect("the header is ASCII");
    // A browser may hang up at any time.
    let _ = match path.and_then(|path| File::open(folder.join(path)).ok()) {
        Some(file) => request.respond(Response::from_file(file).with_header(kind)),
        None => request.respond(Response::empty(404)),
    };
}
