//! Numbered PNG files. A frame's number is its place in a render of the whole sound.

use super::Progress;
use super::output::{Sink, check_is_free};
use crate::render::Picture;
use anyhow::{Context, Result};
use std::ops::Range;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

pub struct Sequence {
    names: Names,
    folder: PathBuf,
    staging: TempDir,
    /// Reaches past the end of the sound, unless only a part was asked for.
    wanted: Range<u64>,
    next_frame: u64,
    force: bool,
}

struct Names {
    before: String,
    digits: usize,
    after: String,
}

impl Names {
    /// `%d` or `%04d` marks the number's place. Without one, it goes before the ending.
    fn from_pattern(pattern: &Path) -> Self {
        let name = pattern.file_name().unwrap_or_default().to_string_lossy();
        let marked = name.match_indices('%').find_map(|(at, _)| {
            let (width, after) = name[at + 1..].split_once('d')?;
            let digits = match width {
                // In `50%done` the d begins a word.
                "" if !after.starts_with(char::is_alphabetic) => 1,
                _ if width.starts_with('0') => width.parse().ok().filter(|&n| n < 20)?,
                _ => return None,
            };
            Some(Self { before: name[..at].into(), digits, after: after.into() })
        });
        marked.unwrap_or_else(|| {
            let (stem, ending) = name.rsplit_once('.').unwrap_or((&name, "png"));
            Self { before: format!("{stem}-"), digits: 5, after: format!(".{ending}") }
        })
    }

    fn of(&self, frame: u64) -> String {
        format!("{}{frame:0digits$}{}", self.before, self.after, digits = self.digits)
    }

    /// Only for a name exactly as we would write it: `7.png` is no frame of `%03d.png`.
    fn frame_in(&self, file: &Path) -> Option<u64> {
        let name = file.file_name()?.to_str()?;
        let frame = name.strip_prefix(&self.before)?.strip_suffix(&self.after)?.parse().ok()?;
        (self.of(frame) == name).then_some(frame)
    }
}

fn folder_of(file: &Path) -> Result<PathBuf> {
    Ok(std::path::absolute(file)?.parent().context("no file name")?.to_owned())
}

impl Sequence {
    pub fn start(pattern: &Path, frames: Range<u64>, force: bool) -> Result<Self> {
        let (names, folder) = (Names::from_pattern(pattern), folder_of(pattern)?);
        // The folder itself is made only when there is something to put in it.
        let nearest = folder.ancestors().find(|folder| folder.is_dir()).unwrap_or(&folder);
        let staging =
            tempfile::Builder::new().prefix(".orbvox-").suffix(".partial").tempdir_in(nearest);
        let staging = staging.with_context(|| format!("cannot write in {}", nearest.display()))?;
        let sequence =
            Self { names, folder, staging, next_frame: frames.start, wanted: frames, force };
        sequence.frames_to_replace()?;
        Ok(sequence)
    }

    /// Whether a render to `pattern` could overwrite or remove `file`, or the file that it links to.
    pub fn replaces(pattern: &Path, file: &Path) -> bool {
        let names = Names::from_pattern(pattern);
        let real_folder = |file: &Path| folder_of(file).ok()?.canonicalize().ok();
        let Some(folder) = real_folder(pattern) else { return false };
        let is_frame = |file: &Path| {
            names.frame_in(file).is_some() && real_folder(file).as_ref() == Some(&folder)
        };
        is_frame(file) || file.canonicalize().is_ok_and(|target| is_frame(&target))
    }

    /// The wanted frames that exist already. It is an error if one may not be replaced.
    fn frames_to_replace(&self) -> Result<Vec<u64>> {
        let files = std::fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let frames = files.filter_map(|file| self.names.frame_in(&file.path()));
        let mut frames: Vec<_> = frames.filter(|frame| self.wanted.contains(frame)).collect();
        frames.sort_unstable();
        frames.iter().try_for_each(|&frame| check_is_free(&self.file_of(frame), self.force))?;
        Ok(frames)
    }

    fn file_of(&self, frame: u64) -> PathBuf {
        self.folder.join(self.names.of(frame))
    }
}

impl Sink for Sequence {
    fn write(&mut self, picture: &Picture) -> Result<()> {
        let name = self.names.of(self.next_frame);
        self.next_frame += 1;
        let outcome = std::fs::write(self.staging.path().join(&name), picture.to_png()?);
        outcome.with_context(|| format!("cannot write {name}"))
    }

    fn finish(self: Box<Self>, progress: &Progress) -> Result<()> {
        progress.check_is_wanted()?;
        // Another program may have taken a name in the meantime.
        let old_frames = self.frames_to_replace()?;
        let written = self.wanted.start..self.next_frame;
        // The listing misses a name in another letter case, which some disks take for the same.
        written.clone().try_for_each(|frame| check_is_free(&self.file_of(frame), self.force))?;
        std::fs::create_dir_all(&self.folder)?;
        for frame in written.clone() {
            std::fs::rename(self.staging.path().join(self.names.of(frame)), self.file_of(frame))?;
        }
        // A video editor would play the end of a longer, older sequence after the new one.
        for frame in old_frames.into_iter().filter(|frame| !written.contains(frame)) {
            let file = self.file_of(frame);
            std::fs::remove_file(&file)
                .with_context(|| format!("cannot remove the old frame {}", file.display()))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;

    const WHOLE: Range<u64> = 0..u64::MAX;

    #[test]
    fn only_a_plain_mark_is_replaced_by_the_number() {
        for (pattern, seventh) in [
            ("a.png", "a-00007.png"),
            ("%d.png", "7.png"),
            ("100%d.png", "1007.png"),
            ("a%d_b.png", "a7_b.png"),
            ("a%04db.png", "a0007b.png"),
            ("50%done.png", "50%done-00007.png"),
            ("a%db.png", "a%db-00007.png"),
            ("my%20dog.png", "my%20dog-00007.png"),
            ("a%+3d.png", "a%+3d-00007.png"),
            ("a%%.png", "a%%-00007.png"),
            ("50%done %03d.png", "50%done 007.png"),
            ("50%%03d.png", "50%007.png"),
        ] {
            assert_eq!(Names::from_pattern(pattern.as_ref()).of(7), seventh);
        }
    }

    fn draw(folder: &Path, frames: Range<u64>, count: u64, force: bool) -> Result<Box<Sequence>> {
        let mut sequence = Box::new(Sequence::start(&folder.join("%02d.png"), frames, force)?);
        let picture = Picture { size: glam::UVec2::ONE, pixels: vec![[0; 4]] };
        (0..count).try_for_each(|_| sequence.write(&picture))?;
        Ok(sequence)
    }

    /// The names in order, each with a star if a render wrote it.
    fn listing(folder: &Path) -> String {
        let files = fs::read_dir(folder).unwrap().flatten();
        let star = |file: &fs::DirEntry| if file.metadata().unwrap().len() > 0 { "*" } else { "" };
        let mut names: Vec<_> =
            files.map(|file| format!("{}{}", file.file_name().display(), star(&file))).collect();
        names.sort();
        names.join(" ").replace(".png", "")
    }

    #[test]
    fn a_finished_render_replaces_the_old_frames_of_its_range_and_no_other_file() {
        let folder = tempfile::tempdir().unwrap();
        let (folder, progress) = (folder.path(), Progress::default());
        let before = "+5 005 02 03 04 05.txt 100 5";
        for name in before.split(' ') {
            let ending = if name.contains('.') { "" } else { ".png" };
            fs::write(folder.join(format!("{name}{ending}")), "").unwrap();
        }
        let refusal = draw(folder, WHOLE, 1, false).err().unwrap().to_string();
        assert!(refusal.contains("02.png exists"), "{refusal}");
        drop(draw(folder, WHOLE, 1, true).unwrap());
        assert_eq!(listing(folder), before);

        draw(folder, 3..4, 1, true).unwrap().finish(&progress).unwrap();
        assert_eq!(listing(folder), "+5 005 02 03* 04 05.txt 100 5");
        draw(folder, WHOLE, 2, true).unwrap().finish(&progress).unwrap();
        assert_eq!(listing(folder), "+5 00* 005 01* 05.txt 5");
    }

    #[test]
    fn it_knows_which_files_it_would_replace() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name);
        fs::create_dir(path("other")).unwrap();
        fs::write(path("a-00003.png"), "").unwrap();
        assert!(Sequence::replaces(&path("other/../a.png"), &path("a-00003.png")));
        for file in ["a.png", "a-3.png", "other/a-00003.png"] {
            assert!(!Sequence::replaces(&path("a.png"), &path(file)), "{file}");
        }
        #[cfg(unix)]
        {
            std::os::unix::fs::symlink(path("a-00003.png"), path("other/voice.wav")).unwrap();
            assert!(Sequence::replaces(&path("a.png"), &path("other/voice.wav")));
        }
    }
}
