"""The real recordings that the voice detector learns from, and those kept to test it."""

import pickle
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray

from debian import DATA, package

RATE = 16_000
Sound = NDArray[np.float32]


@dataclass(frozen=True)
class Source:
    package: str
    patterns: str
    """Globs, with spaces between. Each may match at any depth."""
    most_files: int = 1000
    most_seconds: float = 8
    """Of a longer file, this much is taken from the middle."""

    def files(self) -> list[Path]:
        folder = package(self.package)
        found = sorted({file for each in self.patterns.split() for file in folder.rglob(each)})
        return found[:: -(-len(found) // self.most_files)]

    def clips(self) -> Iterator[Sound]:
        for file in self.files():
            with soundfile.SoundFile(file) as opened:
                frames = int(self.most_seconds * opened.samplerate)
                opened.seek(max(0, opened.frames - frames) // 2)
                mono = opened.read(frames, dtype="float32", always_2d=True).mean(axis=1)
                clip = soxr.resample(mono, opened.samplerate, RATE, "MQ")
            if len(clip) > RATE // 50 and np.abs(clip).max() > 1e-3:
                yield clip - clip.mean()


TRAINING = {
    "speech": [
        Source("klettres-data", "*.ogg", 700),
        Source("ktuberling-data", "*.ogg *.wav *.opus", 700),
        Source("tuxpaint-stamps-default", "*_desc*.ogg", 1000),
        Source("fillets-ng-data-cs", "cs/*.ogg", 600),
        Source("hedgewars-data", "voices/*/*.ogg", 450),
        Source("asterisk-core-sounds-es-wav", "es_MX*/*.wav", 100),
        Source("asterisk-core-sounds-ru-wav", "ru_RU*/*.wav", 100),
    ],
    "singing": [
        Source("scratch", "Singer1.wav Doy-* Hey-* Got-* Ya.wav"),
        Source("hedgewars-data", "Singer/*.ogg"),
    ],
    "music": [
        Source("hedgewars-data", "Music/*.ogg", most_seconds=50),
        Source("supertux-data", "music/*/*.ogg", most_seconds=35),
        Source("wesnoth-1.16-music", "*.ogg", most_seconds=35),
        Source("drascula-music", "drascula/audio/*.ogg", most_seconds=40),
        Source("fillets-ng-data", "music/*.ogg", most_seconds=40),
        Source("xmoto-data", "Musics/*.ogg", most_seconds=50),
        Source("extremetuxracer-data", "music/*.ogg", most_seconds=40),
        Source("scratch", "*Loops/[A-GJ-Zx]*.mp3"),
        Source("sonic-pi-samples", "loop_*.flac guit_*.flac"),
        Source("lmms-common", "beats/*.ogg latin/*.ogg"),
    ],
    "keys": [Source("bucklespring-data", "?[0-9]-?.wav")],
    "knocks": [
        Source("minetest-data", "default_*.ogg doors_*.ogg tnt_*.ogg fire_*.ogg env_*.ogg"),
        Source("sonic-pi-samples", "bd_* drum_* elec_* perc_* sn_* tabla_* glitch_p* vinyl_h*"),
        Source(
            "scratch", "Cough-* FingerSnap* Footsteps* Percussion/* Instruments/* Effects/[B-S]*"
        ),
        Source("tuxpaint-stamps-default", "Washing-machine.ogg kettle.ogg vacuum_cleaner.ogg"),
    ],
}

TESTING = {
    "speech": [
        Source("fillets-ng-data-nl", "nl/*.ogg", 60),
        Source("asterisk-core-sounds-fr-wav", "fr_CA*/*.wav", 40),
        Source("asterisk-core-sounds-it-wav", "it_IT*/*.wav", 40),
        Source("codec2-examples", "big_dog.wav cross.wav ?orig.wav hts*.wav mmt1.wav wia_*.wav"),
    ],
    "singing": [Source("scratch", "Singer2.wav Come-* Sing-me* Oooo-* Join-*")],
    "music": [
        Source("asterisk-moh-opsound-wav", "*.wav", most_seconds=40),
        Source("singularity-music", "music/*.ogg", most_seconds=20),
        Source("hyperrogue-music", "music/*.ogg", most_seconds=20),
        Source("lincity-ng-data", "music/*/*.ogg", most_seconds=40),
    ],
    "keys": [Source("bucklespring-data", "?[a-f]-?.wav"), Source("scratch", "Typing.mp3")],
    "knocks": [
        Source("hyperrogue-music", "click.ogg *gate.ogg hit-[ac]* hit-sword* explosion* trapdoor*")
    ],
}


def load(sources: list[Source]) -> list[Sound]:
    """Every clip at 16 kHz. Decoding is slow, so it is done once."""
    clips: list[Sound] = []
    for source in sources:
        cache = DATA / "decoded" / repr(source).replace("/", "|")
        if not cache.exists():
            cache.parent.mkdir(parents=True, exist_ok=True)
            cache.write_bytes(pickle.dumps(list(source.clips())))
        clips += pickle.loads(cache.read_bytes())
    return clips
