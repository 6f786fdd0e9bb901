//! The page's server. It has no files, and answers only to its own name, its own page and the token in its address.

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Sender, channel};
use std::time::Duration;

use axum::extract::{Query, Request, State};
use axum::http::{HeaderMap, HeaderName, StatusCode, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use tokio::sync::{oneshot, watch};

use super::frame::Frame;
use super::player::{Command, PRESETS, Player, preset};
use super::session::Source;
use crate::document::InputError;
use crate::io::report::page::{STYLE, VIEWER};
use crate::io::scene::overridden;
use crate::solve::Scene;

/// A page that has waited so long for a new frame is sent the old one.
const PATIENCE: Duration = Duration::from_secs(10);
/// How often the flag that ends it is looked at.
const POLL: Duration = Duration::from_millis(50);
const POLICY: &str = "default-src 'none'; connect-src 'self'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'; frame-ancestors 'none'";

/// A scene that is ready to be served as a live page.
pub struct Play {
    source: Source,
    scene: Scene,
}

#[derive(Clone)]
struct Shared {
    port: u16,
    /// What every path begins with. Any user of the machine can reach the port, but only its owner is told this.
    root: Arc<str>,
    page: Arc<str>,
    commands: Sender<Command>,
    interrupt: Arc<AtomicBool>,
    frames: watch::Receiver<Frame>,
}

impl Play {
    /// Reads a scene's file or, if there is none, the preset of that name.
    pub fn load(path: &Path, overrides: &[&str]) -> Result<Self, InputError> {
        let bundled = path.to_str().filter(|_| !path.exists()).and_then(|name| preset(name, overrides));
        let source = bundled
            .unwrap_or_else(|| Ok(Source { values: overridden(path, overrides)?, path: path.into() }))?;
        Ok(Self { scene: source.build()?, source })
    }

    /// What was repaired or ignored in it.
    pub fn warnings(&self) -> &[String] {
        self.scene.warnings()
    }

    /// Serves it on a `port` of the loopback address, or on any free one if that is zero, until `stop` is set. `ready` is told the page's address.
    pub fn serve(self, port: u16, stop: &AtomicBool, ready: impl FnOnce(&str)) -> io::Result<()> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let (port, page) = (listener.local_addr()?.port(), self.page()?.into());
        listener.set_nonblocking(true)?;
        let mut token = [0; 16];
        getrandom::fill(&mut token).map_err(|error| io::Error::other(error.to_string()))?;
        let root = format!("/{:032x}/", u128::from_le_bytes(token));
        let ((commands, orders), (shown, frames)) = (channel(), watch::channel(Frame::default()));
        let (Self { source, scene }, interrupt) = (self, Arc::<AtomicBool>::default());
        let player = Player::new(source, interrupt.clone(), shown);
        let shared =
            Shared { port, root: root.as_str().into(), page, commands, interrupt: interrupt.clone(), frames };
        let routes = Router::new()
            .route(&root, get(async |State(shared): State<Shared>| Html(shared.page.to_string())))
            .route(&format!("{root}frame"), get(frame))
            .route(&format!("{root}command"), post(command))
            .route(&format!("{root}scene"), get(save))
            .layer(from_fn_with_state(shared.clone(), guard))
            .with_state(shared);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        // The solve runs on the pool, so that its tasks need no handing over.
        rayon::spawn(move || player.play(scene, &orders));
        ready(&format!("http://127.0.0.1:{port}{root}"));
        let served = runtime.block_on(async {
            let server =
                tokio::spawn(axum::serve(tokio::net::TcpListener::from_std(listener)?, routes).into_future());
            while !stop.load(Ordering::Relaxed) && !server.is_finished() {
                tokio::time::sleep(POLL).await;
            }
            Ok(())
        });
        interrupt.store(true, Ordering::Relaxed);
        runtime.shutdown_background();
        served
    }

    fn page(&self) -> io::Result<String> {
        let given_name = self.source.path.to_string_lossy();
        let context = minijinja::context! {
            given => PRESETS.iter().all(|preset| preset.name != given_name).then(|| self.scene.title()),
            presets => Vec::from_iter(PRESETS.map(|preset| preset.name)),
            style => [STYLE, include_str!("style.css")].concat(),
            script => [VIEWER, include_str!("plots.js"), include_str!("play.js")].concat(),
        };
        minijinja::Environment::new()
            .render_named_str("play.html", include_str!("play.html"), context)
            .map_err(io::Error::other)
    }
}

/// Another site can make a browser send requests here, and can give this address a name of its own.
fn is_own(headers: &HeaderMap, port: u16) -> bool {
    let text = |name: HeaderName| headers.get(name).map(|value| value.to_str().unwrap_or("?"));
    let hosts = ["127.0.0.1", "localhost"]
        .map(|name| if port == 80 { name.into() } else { format!("{name}:{port}") });
    let host = text(header::HOST).filter(|host| hosts.iter().any(|allowed| allowed == host));
    let site = text(HeaderName::from_static("sec-fetch-site"));
    let is_visit = text(HeaderName::from_static("sec-fetch-dest")) == Some("document");
    host.is_some_and(|host| {
        text(header::ORIGIN).is_none_or(|origin| origin.strip_prefix("http://") == Some(host))
    }) && (is_visit || site.is_none_or(|site| ["same-origin", "none"].contains(&site)))
}

async fn guard(State(shared): State<Shared>, request: Request, next: Next) -> Response {
    if !is_own(request.headers(), shared.port) {
        return (StatusCode::FORBIDDEN, "this server answers only its own page").into_response();
    }
    // Every byte is compared, so that the time of a refusal tells nothing.
    let (path, root) = (request.uri().path().as_bytes(), shared.root.as_bytes());
    if path.len() < root.len()
        || path.iter().zip(root).fold(0, |sum, (given, wanted)| sum | (given ^ wanted)) != 0
    {
        return (StatusCode::FORBIDDEN, "open the whole address that `selvedge play` printed")
            .into_response();
    }
    let headers = [
        (header::REFERRER_POLICY, "same-origin"),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::CACHE_CONTROL, "no-store"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    (headers, next.run(request).await).into_response()
}

/// What the page has.
#[derive(Deserialize)]
struct Seen {
    after: Option<usize>,
    stage: Option<usize>,
}

/// The newest frame, once there is one that the page has not seen. So a slow page skips frames, and holds nothing up.
async fn frame(
    State(Shared { mut frames, commands, .. }): State<Shared>,
    Query(seen): Query<Seen>,
) -> Response {
    if seen.stage.is_none() {
        let _ = commands.send(Command::Watch);
    }
    let _ = tokio::time::timeout(PATIENCE, frames.wait_for(|frame| Some(frame.number) != seen.after)).await;
    let frame = frames.borrow().clone();
    // On a pool of its own, it need not wait for a heavy step.
    let encode = move || {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().ok()?;
        Some(pool.install(|| frame.to_json(seen.stage)))
    };
    let json = tokio::task::spawn_blocking(encode).await.ok().flatten();
    json.map(Json).ok_or(StatusCode::INTERNAL_SERVER_ERROR).into_response()
}

async fn command(State(shared): State<Shared>, Json(command): Json<Command>) -> StatusCode {
    if matches!(command, Command::Reset | Command::Load(_)) {
        shared.interrupt.store(true, Ordering::Relaxed);
    }
    shared.commands.send(command).map_or(StatusCode::SERVICE_UNAVAILABLE, |()| StatusCode::NO_CONTENT)
}

/// A refusal is no failure of the request, and the page shows it.
async fn save(State(shared): State<Shared>) -> Json<serde_json::Value> {
    let (reply, text) = oneshot::channel();
    let _ = shared.commands.send(Command::Save(reply));
    Json(match text.await.unwrap_or_else(|_| Err("there is no state to save".into())) {
        Ok(text) => serde_json::json!({ "text": text }),
        Err(error) => serde_json::json!({ "error": error }),
    })
}
