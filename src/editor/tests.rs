mod preview;
mod shows;
mod video;

use super::*;
use crate::lock;
use crate::settings::{Background, Param, Settings};
use crate::tap::Hub;
use egui::{Event, Key, Modifiers, PointerButton, Pos2, Role};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Mutex;

/// Also notes which gestures are open.
struct StrictHost(Arc<Hub>, Arc<Mutex<Vec<Param>>>);

impl Host for StrictHost {
    fn settings(&self) -> Settings {
        self.0.values.settings()
    }

    fn begin_gesture(&self, param: Param) {
        assert!(!lock(&self.1).contains(&param));
        lock(&self.1).push(param);
    }

    fn set(&self, param: Param, value: f32) {
        assert!(lock(&self.1).contains(&param), "an edit outside a gesture");
        self.0.values.set(param, value);
    }

    fn end_gesture(&self, param: Param) {
        lock(&self.1).retain(|&open| open != param);
    }
}

struct Rig {
    harness: Harness<'static>,
    editor: Rc<RefCell<Option<Editor>>>,
    instance: Arc<Instance>,
    open_gestures: Arc<Mutex<Vec<Param>>>,
    presets: tempfile::TempDir,
}

impl Rig {
    fn new() -> Self {
        Self::sized(DEFAULT_SIZE)
    }

    fn sized(size: Vec2) -> Self {
        let frames = std::sync::atomic::AtomicU32::new(0);
        let clock =
            move || f64::from(frames.fetch_add(1, std::sync::atomic::Ordering::Relaxed)) / 60.0;
        let (instance, presets) =
            (Arc::new(Instance::with_clock(Box::new(clock))), tempfile::tempdir().unwrap());
        let open_gestures = Arc::<Mutex<_>>::default();
        let host = Box::new(StrictHost(instance.hub.clone(), open_gestures.clone()));
        let mut parts = Some((
            instance.clone(),
            host,
            Folders {
                presets: Library { folder: presets.path().into() },
                videos: presets.path().join("videos"),
            },
        ));
        let editor = Rc::<RefCell<Option<Editor>>>::default();
        let shown = editor.clone();
        let builder = Harness::builder().with_size(size).with_step_dt(1.0 / 60.0);
        let harness = builder.build_ui(move |ui| {
            let mut editor = shown.borrow_mut();
            if let Some((instance, host, folders)) = parts.take() {
                *editor = Some(Editor::new(ui, instance, host, Graphics::default(), folders));
            }
            editor.as_mut().unwrap().show(ui, StandaloneParts::default());
        });
        let mut rig = Self { harness, editor, instance, open_gestures, presets };
        rig.wait();
        rig
    }

    fn wait(&mut self) {
        self.harness.run_steps(40);
    }

    fn settings(&self) -> Settings {
        self.instance.hub.values.settings()
    }

    fn centre(&self, label: &str) -> Pos2 {
        self.harness.get_by_label(label).rect().center()
    }

    fn button(&mut self, pos: Pos2, pressed: bool) {
        let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
        self.harness.event(Event::PointerMoved(pos));
        self.harness.event(Event::PointerButton { pos, button, pressed, modifiers });
        self.harness.step();
    }

    fn click(&mut self, label: &str) {
        self.harness.get_by_label(label).click();
        self.wait();
    }

    fn drag(&mut self, label: &str, by: Vec2) {
        let start = self.centre(label) + vec2(0.0, 6.0);
        self.button(start, true);
        self.button(start + by, false);
        self.wait();
    }

    fn enter(&mut self, text: &str) {
        self.harness.event(Event::Text(text.into()));
        self.harness.key_press(Key::Enter);
        self.wait();
    }

    /// For what another thread brings about.
    #[track_caller]
    fn wait_until(&mut self, is_so: impl Fn(&Self) -> bool) {
        let shows = (0..3000).any(|_| {
            std::thread::sleep(std::time::Duration::from_millis(10));
            self.harness.step();
            is_so(self)
        });
        assert!(shows, "it never showed");
    }

    fn shows(&self, label: &str) -> bool {
        self.harness.query_all_by_label_contains(label).next().is_some()
    }
}

#[test]
fn a_slider_drags_finely_with_shift_resets_and_takes_typing() {
    let mut rig = Rig::new();
    rig.drag("Gain", vec2(50.0, 0.0));
    let coarse = rig.settings()[Param::Gain];
    assert!((8.0..11.0).contains(&coarse), "{coarse}");

    for pressed in [true, false, true, false] {
        rig.button(rig.centre("Gain"), pressed);
    }
    rig.wait();
    assert_eq!(rig.settings()[Param::Gain], 0.0);

    rig.harness.event(Event::ModifiersChanged(Modifiers::SHIFT));
    rig.drag("Gain", vec2(50.0, 0.0));
    assert!((rig.settings()[Param::Gain] - coarse / 10.0).abs() < 0.01);

    for (typed, expected) in [("-6 dB", -6.0), ("nonsense", -6.0), ("99", 24.0)] {
        rig.click("Gain value");
        rig.enter(typed);
        assert_eq!(rig.settings()[Param::Gain], expected);
    }
    assert!(lock(&rig.open_gestures).is_empty());
}

#[test]
fn controls_follow_automation_and_explain_themselves() {
    let mut rig = Rig::new();
    rig.instance.hub.values.set(Param::Sensitivity, 0.25);
    rig.harness.get_by_label("Sensitivity").hover();
    rig.harness.run_steps(90);
    assert_eq!(
        rig.harness.get_by_label("Sensitivity").accesskit_node().numeric_value(),
        Some(0.25)
    );
    assert!(rig.shows(Param::Sensitivity.spec().help));
}

#[test]
fn the_essentials_are_in_reach_at_the_smallest_size_with_controls() {
    let rig = Rig::sized(ROOM_FOR_CONTROLS + vec2(16.0, 16.0));
    let labels =
        ["Preset", "Skin", "Redo", "Hide controls", "Voice", "Sensitivity", "Thinking", "Level"];
    let rects = labels.map(|label| rig.harness.get_by_label(label).rect());
    for (index, rect) in rects.iter().enumerate() {
        assert!(rig.harness.ctx.content_rect().contains_rect(*rect), "{}", labels[index]);
        assert!(!rects[..index].iter().any(|other| other.intersects(*rect)), "{}", labels[index]);
    }
    assert!(!Rig::sized(Vec2::ZERO).shows("Sensitivity"));
}

#[test]
fn one_click_hides_the_controls_and_one_brings_them_back() {
    let mut rig = Rig::new();
    rig.click("Hide controls");
    assert!(!rig.shows("Sensitivity") && !rig.shows("Voice"));
    rig.harness.event(Event::PointerMoved(Pos2::new(300.0, 300.0)));
    rig.harness.run_steps(2);
    rig.click("Show controls");
    assert!(rig.shows("Sensitivity"));
}

#[test]
fn axes_move_together_until_they_are_split() {
    let mut rig = Rig::new();
    rig.click("Shape");
    rig.click("Spikes value");
    rig.enter("3");
    assert_eq!(rig.settings().vector(Param::SPIKES).to_array(), [3.0; 3]);
    rig.click("Link Spikes");
    rig.click("Spikes Y value");
    rig.enter("5");
    assert_eq!(rig.settings().vector(Param::SPIKES).to_array(), [3.0, 5.0, 3.0]);
}

#[test]
fn skin_state_and_colour_are_picked_by_mouse() {
    let mut rig = Rig::new();
    rig.click("Skin");
    rig.harness.get_by_label("Matte").scroll_to_me();
    (0..10).for_each(|_| rig.wait());
    for label in ["Matte", "Thinking", "Look", "Colour 1"] {
        rig.click(label);
    }
    assert_eq!((rig.settings()[Param::Skin], rig.settings()[Param::State]), (9.0, 3.0));
    assert!(!rig.shows("Colour 2"), "matte has one colour");
    rig.click("Hues");
    assert!((rig.settings()[Param::Color1Hue] - 180.0).abs() < 1.0);
    rig.click("Hex value");
    rig.enter("#ff8000");
    assert!((rig.settings()[Param::Color1Hue] - 30.0).abs() < 0.5);
}

#[test]
fn undo_and_redo_step_through_whole_gestures() {
    let mut rig = Rig::new();
    let mut history = vec![rig.settings()];
    for label in ["Randomise", "Next preset", "Auto level"] {
        rig.click(label);
        assert!(!history.contains(&rig.settings()));
        history.push(rig.settings());
    }
    for expected in history.iter().rev().skip(1) {
        rig.click("Undo");
        assert_eq!(rig.settings(), *expected);
    }
    rig.click("Redo");
    assert_eq!(rig.settings(), history[1]);
}

#[test]
fn a_look_is_saved_and_loaded_and_a_damaged_file_is_named() {
    let mut rig = Rig::new();
    std::fs::write(rig.presets.path().join("broken.toml"), "version = 1\nglow = 9").unwrap();
    rig.click("Randomise");
    let mine = rig.settings();
    rig.click("Preset");
    assert!(rig.shows("broken.toml: line 2"));
    rig.harness.get_by_role(Role::TextInput).click();
    rig.wait();
    rig.enter("Mine");
    assert!(rig.presets.path().join("Mine.toml").exists() && rig.shows("Replace"));

    rig.instance.hub.values.set(Param::Sensitivity, 0.2);
    rig.click("Ember");
    assert_eq!(rig.settings()[Param::Skin], 7.0);
    rig.harness.get_by_label("Mine").scroll_to_me();
    rig.wait();
    rig.click("Mine");
    assert_eq!(rig.settings(), mine.with([(Param::Sensitivity, 0.2)]));
}

#[test]
fn the_mouse_turns_scales_and_dents_the_body() {
    let mut rig = Rig::new();
    let facing = |rig: &Rig| {
        crate::body::sphere::rotation_from_degrees(rig.settings().vector(Param::ROTATION))
    };
    let before = facing(&rig);
    rig.drag("Picture", vec2(100.0, 0.0));
    let front = facing(&rig) * before.inverse() * glam::Vec3::Z;
    assert!(front.x > 0.5 && front.y.abs() < 1e-3, "the front went to {front}");

    let (unit, phase) = (egui::MouseWheelUnit::Line, egui::TouchPhase::Move);
    let (delta, modifiers, source) =
        (vec2(0.0, 3.0), Modifiers::NONE, egui::MouseWheelSource::Unknown);
    rig.harness.event(Event::MouseWheel { unit, delta, phase, modifiers, source });
    rig.wait();
    assert!(rig.settings()[Param::Scale] > 1.1);

    for param in Param::AMPLITUDE {
        rig.instance.hub.values.set(param, 0.0);
    }
    rig.harness.run_steps(60);
    rig.harness.get_by_label("Picture").click();
    rig.harness.run_steps(8);
    let frame = rig.instance.show.viewer().advance().frame;
    let sphere = frame.speakers[0].sphere().unwrap();
    let slots = (0..=180).flat_map(|row| (0..=180).map(move |column| (row, column)));
    let positions = slots.map(|(row, column)| sphere.mesh.vertex(row, column).0);
    let deepest = positions.min_by(|a, b| a.length().total_cmp(&b.length())).unwrap();
    assert!(deepest.length() < 0.9 && (sphere.world_from_body * deepest).normalize().z > 0.99);
}

#[test]
fn the_browser_source_shows_its_address_or_that_its_port_is_in_use() {
    let mut rig = Rig::new();
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap();
    rig.click("Live");
    rig.click("Port value");
    rig.enter(&address.port().to_string());
    rig.click("Browser source");
    assert!(rig.shows("is in use by another program"));

    drop(taken);
    rig.click("Browser source");
    assert!(std::net::TcpStream::connect(address).is_err());
    rig.click("Browser source");
    rig.harness.get_by_label("Copy").click();
    rig.harness.step();
    let copied = egui::OutputCommand::CopyText(format!("http://{address}/"));
    assert!(rig.harness.output().platform_output.commands.contains(&copied));
    assert!(std::net::TcpStream::connect(address).is_ok());
}

#[test]
fn another_body_shows_only_its_own_controls_and_leaves_the_spheres_settings_alone() {
    let mut rig = Rig::new();
    for label in ["Shape", "Black hole"] {
        rig.click(label);
    }
    rig.drag("Picture", vec2(100.0, 0.0));
    for (tab, gone, kept) in [
        ("Motion", "Drift", "Transition"),
        ("Look", "Wireframe", "Colour 3"),
        ("Stage", "Rotation", "Scale"),
        ("Shape", "Spikes", "Iris"),
    ] {
        rig.click(tab);
        assert!(!rig.shows(gone) && rig.shows(kept), "{tab}");
    }
    rig.click("Sphere");
    assert_eq!(rig.settings(), Settings::default());
}

#[test]
fn a_background_set_by_hand_outlasts_presets_until_it_is_released() {
    let mut rig = Rig::new();
    for label in ["Randomise", "Next preset"] {
        let before = rig.settings()[Param::BackdropHue];
        rig.click(label);
        assert_ne!(rig.settings()[Param::BackdropHue], before);
    }
    for label in ["Stage", "Transparent", "Next preset", "Randomise", "Next preset"] {
        rig.click(label);
    }
    assert_eq!(rig.settings().background(), Background::Transparent);
    rig.click("Follow the preset");
    let released = rig.settings();
    rig.click("Next preset");
    assert_eq!(released.background(), Background::Gradient);
    assert_ne!(rig.settings()[Param::BackdropHue], released[Param::BackdropHue]);
}

#[test]
fn sound_with_no_voice_is_pointed_out_and_one_click_lets_it_move_the_body() {
    let mut rig = Rig::new();
    let (mut tap, mut rng) = (rig.instance.hub.new_tap(1), fastrand::Rng::with_seed(22));
    for frame in 0..300 {
        assert!(frame > 100 || !rig.shows("but no voice"));
        // A drum, five times a second.
        let drum = [(); 800].map(|()| (rng.f32() - 0.5) * 0.7f32.powi(frame % 12));
        let (voices, transport) = (&[[&drum[..]; 2]], crate::tap::Transport::Free);
        tap.write(crate::tap::Block { voices, sample_rate: 48_000.0, transport });
        rig.harness.step();
    }
    rig.click("Move to anything");
    assert!(rig.settings().hears().id() == "anything" && !rig.shows("but no voice"));
}
