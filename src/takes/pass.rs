//! A pass: the takes that were recorded at the same moment over the same stretch of the timeline.

use super::Take;
use super::label::Origin;

/// Plugins with latency shift a track's place on the timeline by less than this.
const PLACE_SECONDS: f64 = 1.0;
/// How long after another a take's writer may get to the same sound.
const MOMENT_SECONDS: f64 = 0.5;

struct Recorded<'a> {
    take: &'a Take,
    origin: &'a Origin,
}

impl<'a> Recorded<'a> {
    fn of(take: &'a Take) -> Option<Self> {
        Some(Self { take, origin: take.origin.as_ref()? })
    }

    fn is_of_one_pass_with(&self, other: &Self) -> bool {
        let [own, theirs] = [self.origin, other.origin];
        let agree = |part: fn(&Self) -> f64, seconds| (part(self) - part(other)).abs() <= seconds;
        let begin_together = |seconds| {
            agree(|one| one.take.start_seconds, PLACE_SECONDS)
                && agree(|one| one.origin.began_at, seconds)
        };
        let end_together = |seconds| {
            agree(|one| one.take.start_seconds + one.take.seconds, PLACE_SECONDS)
                && agree(|one| one.origin.ended_at.unwrap_or(f64::NAN), seconds)
        };
        if own.process == theirs.process {
            // A track may join late or leave early.
            return begin_together(MOMENT_SECONDS) || end_together(MOMENT_SECONDS);
        }
        // A host keeps a project's instances all in one process, or each in its own.
        !(own.had_company || theirs.had_company)
            && begin_together(2.0 * MOMENT_SECONDS)
            && end_together(2.0 * MOMENT_SECONDS)
    }
}

impl Take {
    /// The speakers of this take's pass: one take for each instance that had sound, in the host's
    /// order of tracks, or else of the instances' creation. It is never empty.
    pub fn pass_among<'a>(&'a self, takes: impl IntoIterator<Item = &'a Self>) -> Vec<Self> {
        let Some(own) = Recorded::of(self) else { return vec![self.clone()] };
        let others = takes.into_iter().filter_map(Recorded::of).filter(|other| {
            other.origin.instance != own.origin.instance && own.is_of_one_pass_with(other)
        });
        let mut pass = Vec::from_iter(others);
        // Several laps of a short loop may fit. The nearest is the one.
        pass.sort_by_key(|Recorded { origin, .. }| {
            let ms_away = (1e3 * (origin.began_at - own.origin.began_at)).abs() as u64;
            (&origin.instance, origin.lap.abs_diff(own.origin.lap), ms_away)
        });
        pass.dedup_by_key(|other| &other.origin.instance);
        pass.push(own);
        pass.retain(|one| one.origin.has_sound);
        pass.sort_by_key(|Recorded { origin, .. }| {
            let created_ns = (1e9 * origin.instance_created_at) as u64;
            (origin.track_number.unwrap_or(i64::MAX), created_ns, &origin.instance)
        });
        match pass.is_empty() {
            true => vec![self.clone()],
            false => pass.into_iter().map(|one| one.take.clone()).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Ten minutes of timeline, bounced in five seconds. The name's letter is the instance.
    fn take(name: &str, began_at: f64, change: impl FnOnce(&mut Take, &mut Origin)) -> Take {
        let mut origin = Origin {
            instance: name[..1].into(),
            instance_created_at: name.as_bytes()[0].into(),
            track_number: None,
            process: 1,
            had_company: true,
            lap: 0,
            began_at,
            has_sound: true,
            ended_at: Some(began_at + 5.0),
        };
        let mut take = Take {
            folder: name.into(),
            version: 2,
            id: name.into(),
            track: name.into(),
            seconds: 600.0,
            start_seconds: 0.0,
            is_being_written: false,
            origin: None,
        };
        change(&mut take, &mut origin);
        Take { origin: Some(origin), ..take }
    }

    fn plain(name: &str, began_at: f64) -> Take {
        take(name, began_at, |_, _| ())
    }

    /// The pass of each take.
    fn passes(takes: &[Take]) -> Vec<String> {
        let pass = |take: &Take| take.pass_among(takes).into_iter().map(|take| take.id).collect();
        takes.iter().map(pass).collect()
    }

    #[test]
    fn a_second_bounce_and_each_lap_of_a_loop_are_passes_of_their_own() {
        let bounces = [plain("b1", 0.1), plain("a1", 0.0), plain("a2", 7.0), plain("b2", 7.0)];
        assert_eq!(passes(&bounces), ["a1b1", "a1b1", "a2b2", "a2b2"]);
        let lap = |name, began_at, lap| take(name, began_at, |_, origin| origin.lap = lap);
        let laps = [lap("a1", 0.0, 0), lap("a2", 0.2, 1), lap("b1", 0.15, 0), lap("b2", 0.35, 1)];
        assert_eq!(passes(&laps), ["a1b1", "a2b2", "a1b1", "a2b2"]);
    }

    #[test]
    fn a_track_may_join_late_or_leave_early_but_not_play_elsewhere() {
        let late = take("b", 2.0, |take, origin| {
            (take.start_seconds, take.seconds, origin.ended_at) = (240.0, 360.0, Some(5.0));
        });
        let early = take("c", 0.0, |take, origin| (take.seconds, origin.ended_at) = (9.0, None));
        let elsewhere = take("d", 0.0, |take, _| take.start_seconds = 30.0);
        let all = passes(&[plain("a", 0.0), late, early, elsewhere]);
        assert_eq!([&all[0], &all[3]], ["abc", "d"]);
    }

    #[test]
    fn other_processes_match_only_when_each_holds_one_instance_and_both_ends_agree() {
        let hosted = |name, process, had_company, seconds| {
            take(name, 0.0, |take, origin| {
                (origin.process, origin.had_company, take.seconds) =
                    (process, had_company, seconds);
            })
        };
        let takes = [
            hosted("a", 1, true, 600.0),
            hosted("b", 1, true, 600.0),
            hosted("c", 2, true, 600.0),
            hosted("d", 3, false, 600.0),
            hosted("e", 4, false, 600.0),
            hosted("f", 5, false, 590.0),
        ];
        assert_eq!(passes(&takes), ["ab", "ab", "c", "de", "de", "f"]);
    }

    #[test]
    fn silence_and_a_copy_are_no_speakers_and_the_hosts_order_counts() {
        let numbered = |name, number| take(name, 0.0, |_, origin| origin.track_number = number);
        let silent = |name, began_at| take(name, began_at, |_, origin| origin.has_sound = false);
        let [first, second] = [numbered("b", Some(1)), numbered("a", Some(2))];
        let takes = [second.clone(), second, first, silent("c", 0.0), silent("d", 60.0)];
        assert_eq!(passes(&takes), ["ba", "ba", "ba", "ba", "d"]);
    }
}
