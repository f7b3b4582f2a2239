//! Draws for all viewers of one instance, on one thread and one device. Both exist only while
//! frames are asked for. No other thread of the server ever waits for the device.

use super::IDLE_TIMEOUT;
use crate::lock;
use crate::playhead::{SharedShow, Viewer};
use crate::render::{Alpha, Offscreen, Picture, WarmUp};
use crate::threads::finish_within;
use anyhow::{Result, anyhow, bail};
use glam::UVec2;
use std::collections::{HashMap, HashSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Condvar, Mutex, Weak};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

const FRAME_PERIOD: Duration = Duration::from_nanos(1_000_000_000 / 60);
const CHECK_FOR_STOP_EVERY: Duration = Duration::from_millis(20);
const WAIT_FOR_THE_DEVICE: Duration = Duration::from_secs(2);

pub struct Camera {
    show: Arc<SharedShow>,
    queue: Mutex<Queue>,
    queue_changed: Condvar,
}

#[derive(Default)]
struct Queue {
    orders: Vec<Order>,
    /// Whether the thread will look at the orders again.
    is_served: bool,
    is_closed: bool,
    thread: Option<JoinHandle<()>>,
}

struct Order {
    size: UVec2,
    reply: mpsc::Sender<Result<Arc<Picture>>>,
}

impl Camera {
    pub fn new(show: Arc<SharedShow>) -> Self {
        Self { show, queue: Mutex::default(), queue_changed: Condvar::new() }
    }

    /// Waits for the next frame, unless `stop` is set first. The target for its size is kept for as
    /// long as the picture is.
    pub fn shoot(self: &Arc<Self>, size: UVec2, stop: &AtomicBool) -> Result<Arc<Picture>> {
        let (reply, replies) = mpsc::channel();
        self.place(Order { size, reply })?;
        while !stop.load(Ordering::SeqCst) {
            match replies.recv_timeout(CHECK_FOR_STOP_EVERY) {
                Ok(outcome) => return outcome,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        bail!("the browser source was switched off")
    }

    /// For good. A device that has stalled is left behind.
    pub fn close(&self) {
        let mut queue = lock(&self.queue);
        queue.is_closed = true;
        let thread = queue.thread.take();
        drop(queue);
        self.queue_changed.notify_one();
        thread.and_then(|thread| finish_within(thread, WAIT_FOR_THE_DEVICE));
    }

    fn place(self: &Arc<Self>, order: Order) -> Result<()> {
        let mut queue = lock(&self.queue);
        if !queue.is_served {
            // The last thread has only to return.
            queue.thread.take().and_then(|thread| finish_within(thread, WAIT_FOR_THE_DEVICE));
            let (camera, thread) =
                (self.clone(), thread::Builder::new().name("page camera".into()));
            queue.thread = Some(thread.spawn(move || camera.serve())?);
            queue.is_served = true;
        }
        queue.orders.push(order);
        self.queue_changed.notify_one();
        Ok(())
    }

    fn serve(&self) {
        loop {
            // On a lost device, some of wgpu's calls panic.
            _ = catch_unwind(AssertUnwindSafe(|| self.draw_while_asked()));
            let mut queue = lock(&self.queue);
            queue.is_served = !queue.is_closed && !queue.orders.is_empty();
            if !queue.is_served {
                return;
            }
        }
    }

    /// The device outlasts a short gap, so that a viewer who reconnects finds it ready.
    fn draw_while_asked(&self) {
        let (viewer, mut studio, mut due) = (self.show.viewer(), None, Instant::now());
        while let Some(orders) = self.next_orders(due) {
            due = (due + FRAME_PERIOD).max(Instant::now());
            let outcome = Studio::fill(&mut studio, &viewer, &orders);
            if let Err(error) = outcome {
                tracing::error!("Orbvox cannot draw for the browser source: {error:#}");
                orders.iter().for_each(|order| _ = order.reply.send(Err(anyhow!("{error:#}"))));
                return;
            }
        }
    }

    /// `None` once the last viewer has gone.
    fn next_orders(&self, due: Instant) -> Option<Vec<Order>> {
        thread::sleep(due.saturating_duration_since(Instant::now()));
        let is_idle = |queue: &mut Queue| queue.orders.is_empty() && !queue.is_closed;
        let waited =
            self.queue_changed.wait_timeout_while(lock(&self.queue), IDLE_TIMEOUT, is_idle);
        let (mut queue, _) = waited.ok()?;
        let orders = std::mem::take(&mut queue.orders);
        (!queue.is_closed && !orders.is_empty()).then_some(orders)
    }
}

/// The device, with a target for each size in use.
struct Studio {
    _warm_up: WarmUp,
    /// Draws nothing itself. The others share its device and shaders.
    first: Offscreen,
    targets: HashMap<UVec2, Target>,
}

struct Target {
    offscreen: Offscreen,
    latest: Weak<Picture>,
}

impl Studio {
    fn open() -> Result<Self> {
        let first = Offscreen::new(UVec2::ONE, Alpha::Straight)?;
        Ok(Self { _warm_up: first.warm_up(), first, targets: HashMap::new() })
    }

    /// Draws each size once, for all who asked for it.
    fn fill(slot: &mut Option<Self>, viewer: &Viewer, orders: &[Order]) -> Result<()> {
        let Self { first, targets, .. } = match slot {
            Some(studio) => studio,
            None => slot.insert(Self::open()?),
        };
        let frame = viewer.advance().frame;
        targets.retain(|_, target| target.latest.strong_count() > 0);
        for size in HashSet::<UVec2>::from_iter(orders.iter().map(|order| order.size)) {
            let old = targets.remove(&size);
            let mut offscreen = old.map_or_else(|| first.sibling(size), |old| Ok(old.offscreen))?;
            let picture = Arc::new(offscreen.draw(&frame)?);
            targets.insert(size, Target { offscreen, latest: Arc::downgrade(&picture) });
            for order in orders.iter().filter(|order| order.size == size) {
                _ = order.reply.send(Ok(picture.clone()));
            }
        }
        Ok(())
    }
}
