//! A virtual X screen, windows on it, and screenshots.

use super::{Running, succeeds};
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    ClientMessageEvent, ConnectionExt, CreateWindowAux, EventMask, ImageFormat, PropMode,
    SELECTION_NOTIFY_EVENT, SelectionNotifyEvent, WindowClass,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

pub struct Server {
    pub display: String,
    process: Running,
}

impl Server {
    pub fn start() -> Self {
        let mut command = Command::new("Xvfb");
        command.args(["-displayfd", "1", "-screen", "0", "2200x1400x24", "-nolisten", "tcp"]);
        command.arg("-noreset").stdout(Stdio::piped()).stderr(Stdio::null());
        let mut process = Running::start(&mut command);
        let mut number = String::new();
        BufReader::new(process.0.stdout.take().unwrap()).read_line(&mut number).unwrap();
        Self { display: format!(":{}", number.trim()), process }
    }
}

impl Drop for Server {
    /// A polite stop lets it remove its socket.
    fn drop(&mut self) {
        self.process.signal("TERM");
        self.process.wait();
    }
}

/// Left, top, width and height, in pixels of the screen.
pub type Area = [u16; 4];

/// Parts of an editor of the default size, at the screen's corner.
pub const PICTURE: Area = [100, 60, 560, 460];
pub const NOTICE: Area = [100, 555, 560, 20];
pub const SENSITIVITY: Area = [14, 604, 300, 34];

pub struct Screen {
    pub x11: RustConnection,
    display: String,
}

impl Screen {
    pub fn connect(display: &str) -> Self {
        Self { x11: RustConnection::connect(Some(display)).unwrap().0, display: display.into() }
    }

    pub fn from_environment() -> Self {
        Self::connect(&std::env::var("DISPLAY").unwrap())
    }

    pub fn root(&self) -> u32 {
        self.x11.setup().roots[0].root
    }

    pub fn window(&self, [left, top, width, height]: Area) -> u32 {
        let id = self.x11.generate_id().unwrap();
        let options = CreateWindowAux::new().background_pixel(0).event_mask(EventMask::KEY_PRESS);
        let (left, top, class) = (left as i16, top as i16, WindowClass::INPUT_OUTPUT);
        self.x11
            .create_window(0, id, self.root(), left, top, width, height, 0, class, 0, &options)
            .unwrap();
        self.x11.map_window(id).unwrap().check().unwrap();
        id
    }

    pub fn child_of(&self, window: u32) -> u32 {
        self.x11.query_tree(window).unwrap().reply().unwrap().children[0]
    }

    pub fn size_of(&self, window: u32) -> [u32; 2] {
        let geometry = self.x11.get_geometry(window).unwrap().reply().unwrap();
        [geometry.width.into(), geometry.height.into()]
    }

    pub fn shot(&self, [left, top, width, height]: Area) -> Shot {
        let (left, top) = (left as i16, top as i16);
        let image =
            self.x11.get_image(ImageFormat::Z_PIXMAP, self.root(), left, top, width, height, !0);
        let data = image.unwrap().reply().unwrap().data;
        Shot(data.as_chunks().0.iter().map(|&[blue, green, red, _]| [red, green, blue]).collect())
    }

    /// Runs xdotool with these words.
    pub fn input(&self, words: &str) {
        succeeds(Command::new("xdotool").args(words.split(' ')).env("DISPLAY", &self.display));
    }

    pub fn click(&self, x: u32, y: u32) {
        self.input(&format!("mousemove {x} {y} sleep 0.3 click 1 sleep 0.3"));
    }
}

#[derive(Clone, PartialEq)]
pub struct Shot(pub Vec<[u8; 3]>);

impl Shot {
    /// The share of pixels that plainly differ.
    pub fn difference(&self, other: &Self) -> f64 {
        let differs =
            |(a, b): &(&[u8; 3], &[u8; 3])| (0..3).any(|part| a[part].abs_diff(b[part]) > 16);
        self.0.iter().zip(&other.0).filter(differs).count() as f64 / self.0.len() as f64
    }

    /// The share of pixels that are bright.
    pub fn lit(&self) -> f64 {
        let is_lit = |pixel: &&[u8; 3]| pixel.iter().any(|&part| part > 110);
        self.0.iter().filter(is_lit).count() as f64 / self.0.len() as f64
    }
}

/// The picture, once it shows a body and has stopped changing. `idle` runs between looks.
pub fn settled_shot(screen: &Screen, area: Area, mut idle: impl FnMut()) -> Shot {
    let (mut last, mut same) = (screen.shot(area), 0);
    super::wait_until("the picture settles", || {
        idle();
        let shot = screen.shot(area);
        same = if shot.lit() > 0.02 && shot.difference(&last) == 0.0 { same + 1 } else { 0 };
        last = shot;
        same >= 40
    });
    last
}

pub fn wait_for_a_moving_body(screen: &Screen) {
    super::wait_until("it draws", || screen.shot(PICTURE).lit() > 0.05);
    let first = screen.shot(PICTURE);
    super::wait_until("it moves", || screen.shot(PICTURE).difference(&first) > 0.03);
}

/// Buttons of an editor of the default size.
pub const VIDEO_TAB: (u32, u32) = (950, 22);
pub const RECORD: (u32, u32) = (890, 92);
pub const PREVIEW: (u32, u32) = (800, 290);
pub const EXPORT: (u32, u32) = (890, 290);

impl Screen {
    pub fn press(&self, buttons: &[(u32, u32)]) {
        buttons.iter().for_each(|&(x, y)| self.click(x, y));
    }

    /// Plays a file manager's part in the XDND protocol.
    pub fn drop_file(&self, target: u32, file: &std::path::Path) {
        let atom = |name: &str| {
            self.x11.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom
        };
        let (source, uri_list) = (self.window([2100, 0, 8, 8]), atom("text/uri-list"));
        self.x11.set_selection_owner(source, atom("XdndSelection"), 0_u32).unwrap();
        let send = |name, data: [u32; 5]| {
            let message = ClientMessageEvent::new(32, target, atom(name), data);
            self.x11
                .send_event(false, target, EventMask::NO_EVENT, message)
                .unwrap()
                .check()
                .unwrap();
        };
        send("XdndEnter", [source, 5 << 24, uri_list, 0, 0]);
        send("XdndPosition", [source, 0, 300 << 16 | 300, 0, atom("XdndActionCopy")]);
        let request = loop {
            if let Event::SelectionRequest(request) = self.x11.wait_for_event().unwrap() {
                break request;
            }
        };
        let (requestor, property, uri) =
            (request.requestor, request.property, format!("file://{}\r\n", file.display()));
        self.x11
            .change_property8(PropMode::REPLACE, requestor, property, uri_list, uri.as_bytes())
            .unwrap();
        let reply = SelectionNotifyEvent {
            response_type: SELECTION_NOTIFY_EVENT,
            selection: request.selection,
            target: uri_list,
            requestor,
            property,
            ..Default::default()
        };
        self.x11.send_event(false, requestor, EventMask::NO_EVENT, reply).unwrap();
        std::thread::sleep(std::time::Duration::from_millis(300));
        send("XdndDrop", [source, 0, 0, 0, 0]);
    }

    pub fn window_of_size(&self, size: [u32; 2]) -> u32 {
        let windows = self.x11.query_tree(self.root()).unwrap().reply().unwrap().children;
        windows.into_iter().find(|&window| self.size_of(window) == size).unwrap()
    }
}
