//! How the plugin's instances in one process find each other. It needs no thread, and the audio
//! thread has no part in it but to show its transport.

use crate::lock;
use crate::takes::{Recorder, Relation, Seat, Status};
use crate::tap::Hub;
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

/// Oldest first. Its lock is never held while a recorder is used.
static LINKED: Mutex<Vec<Arc<Link>>> = Mutex::new(Vec::new());

/// The part of an instance that the others can reach.
pub struct Link {
    pub seat: Arc<Seat>,
    hub: Arc<Hub>,
    recorder: Mutex<Recorder>,
    /// The instance whose Record button armed this one last.
    lead: Mutex<Arc<Seat>>,
}

impl Link {
    pub fn new(hub: Arc<Hub>) -> Self {
        let seat = Arc::<Seat>::default();
        let recorder = Mutex::new(Recorder::new(hub.clone(), seat.clone()));
        Self { recorder, lead: Mutex::new(seat.clone()), seat, hub }
    }

    pub fn join(self: &Arc<Self>) {
        change_linked(|linked| linked.push(self.clone()));
    }

    /// Waits until the take is written. The others record on.
    pub fn leave(&self) {
        change_linked(|linked| linked.retain(|link| !self.is(link)));
        lock(&self.recorder).finish();
    }

    fn is(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }

    fn others(&self) -> Vec<Arc<Self>> {
        let linked = lock(&LINKED);
        let has_joined = linked.iter().any(|link| self.is(link));
        linked.iter().filter(|link| has_joined && !self.is(link)).cloned().collect()
    }

    /// An instance counts until its transport shows otherwise: a voice that is left out is lost,
    /// and a stranger that is armed costs nothing.
    fn peers(&self) -> Vec<Arc<Self>> {
        self.others().into_iter().filter(|other| !are_apart(&self.seat, &other.seat)).collect()
    }

    pub fn peer_hubs(&self) -> Vec<Arc<Hub>> {
        self.peers().iter().map(|peer| peer.hub.clone()).collect()
    }

    fn lead(&self) -> Arc<Seat> {
        lock(&self.lead).clone()
    }

    fn was_armed_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.lead(), &other.lead())
    }

    /// With its editor closed, an instance has only ever been compared with its lead.
    fn may_record_with(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|link| [link.seat.clone(), link.lead()]);
        ours.iter().all(|own| theirs.iter().all(|their| !are_apart(own, their)))
    }

    /// A peer that is recording already carries on.
    pub fn arm_project(&self, folder: &Path) {
        for link in self.peers().iter().map(Arc::as_ref).chain([self]) {
            let mut recorder = lock(&link.recorder);
            if !recorder.is_armed() {
                *lock(&link.lead) = self.seat.clone();
                recorder.arm(folder, &self.seat);
            }
        }
    }

    pub fn disarm_project(&self) {
        let mut others = self.others();
        others.retain(|other| self.was_armed_with(other) || self.may_record_with(other));
        for link in others.iter().map(Arc::as_ref).chain([self]) {
            lock(&link.recorder).disarm();
        }
    }

    pub fn own_status(&self) -> Status {
        lock(&self.recorder).status()
    }

    /// It also tells of trouble on a track whose editor is closed.
    pub fn status(&self) -> Status {
        let mut status = self.own_status();
        for peer in &self.peers() {
            let Status { is_armed, problem, .. } = peer.own_status();
            status.armed_peers += usize::from(is_armed);
            let problem = problem.filter(|_| self.was_armed_with(peer));
            status.problem = status.problem.or(problem.map(|problem| {
                match lock(&peer.seat.track).name.as_str() {
                    "" => format!("Another track: {problem}"),
                    name => format!("{name}: {problem}"),
                }
            }));
        }
        status
    }
}

fn are_apart(first: &Seat, second: &Seat) -> bool {
    first.beacon.relation_to(&second.beacon) == Relation::Apart
}

fn change_linked(change: impl FnOnce(&mut Vec<Arc<Link>>)) {
    let mut linked = lock(&LINKED);
    change(&mut linked);
    linked.iter().for_each(|link| link.seat.has_company.store(linked.len() > 1, Relaxed));
    // Nothing frees a static when the host unloads the library.
    linked.shrink_to_fit();
}
