"""Measures the voice detector on recordings that it was not trained on: voice_measure.py ORBVOX"""

import json
import subprocess
import sys
import tempfile

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray

import voice_sounds as made
from voice_recordings import RATE, TESTING, Sound, load
from voice_scenes import add, amplitude

Ticks = NDArray[np.bool_]
RNG = np.random.default_rng(99)


def active(sound: Sound, hears: str = "voice") -> Ticks:
    """Whether the body is active at each tick, with the sound in a room at -70 dBFS."""
    room = amplitude(-70) * made.white(np.random.default_rng(0), len(sound))
    with tempfile.NamedTemporaryFile(suffix=".wav") as file:
        soundfile.write(file.name, soxr.resample(sound + room, RATE, 48_000, "LQ"), 48_000, "FLOAT")
        lines = subprocess.check_output([sys.argv[1], "analyse", file.name, f"--set=hears={hears}"])
    return np.array([json.loads(line)["active"] for line in lines.splitlines()])


def at(db: float, sound: Sound) -> Sound:
    return made.unit(sound) * amplitude(db)


def scattered(clips: list[Sound], gap_seconds: float) -> Sound:
    track, start = np.zeros(60 * RATE, np.float32), RATE
    while start < len(track):
        clip = clips[RNG.integers(len(clips))]
        add(track, made.unit(clip), start)
        start += int(RNG.uniform(0.5, 1.5) * gap_seconds * RATE) + len(clip) // 4
    return track


def phrases(clips: list[Sound]) -> Sound:
    """With 1.5 s of silence before each."""
    return np.concatenate([np.pad(at(-30, clip), (3 * RATE // 2, 0)) for clip in clips])


def loud_ticks(sound: Sound, ticks: int) -> Ticks:
    """Those within 10 dB of the level that a tenth of the ticks reach."""
    # The analyser's window is centred a tick before the newest.
    starts = np.arange(len(sound) * 60 // RATE) * RATE // 60
    power = np.resize(np.roll(np.add.reduceat(sound**2, starts), 1), ticks)
    return power > np.percentile(power, 90) / 10


def describe_onsets(now: Ticks, before: Ticks, loud: Ticks) -> str:
    """How much later than with `hears=anything` each run of activity with loud speech starts."""
    firsts: list[int] = []
    others: list[int] = []
    starts = np.flatnonzero(before[1:] & ~before[:-1]) + 1
    spoken_until = -999
    for start in starts.tolist():
        end = start + int(np.argmin(np.r_[before[start:], False]))
        if loud[start:end].any():
            delay = int(np.argmax(np.r_[now[start:end], True]))
            (firsts if start - spoken_until > 24 else others).append(delay)
            spoken_until = end
    return (
        f"{np.mean(np.array(firsts) <= 2):.1%} of {len(firsts)} phrases within 2 ticks "
        f"(median {np.median(firsts):.0f}), "
        f"{np.mean(np.array(others) == 0):.1%} of {len(others)} later onsets not late"
    )


def main() -> None:
    others: dict[str, list[Sound]] = {}
    for kind, gap_seconds in [("keys", 0.08), ("knocks", 1), ("music", 0)]:
        for source in TESTING[kind]:
            clips = load([source])
            sounds = [scattered(clips, gap_seconds)] if gap_seconds else clips
            shares = [active(at(db, each)).mean() for each in sounds for db in (-40, -24)]
            print(f"{kind}, {source.package}: {np.mean(shares):.1%}, at worst {max(shares):.1%}")
            others.setdefault(kind, []).extend(made.unit(each[: 10 * RATE]) for each in sounds)

    voices = {f"{kind}, {each.package}": load([each])
              for kind in ("speech", "singing") for each in TESTING[kind]}  # fmt: skip
    spoken = load(TESTING["speech"])[::5]
    voices["made whispers"] = [made.revoiced(RNG, clip, is_sung=False) for clip in spoken]
    for name, clips in voices.items():
        sound = phrases(clips)
        now, before = active(sound), active(sound, "anything")
        loud = loud_ticks(sound, len(now))
        print(f"{name}: {now[loud].mean():.1%} kept; {describe_onsets(now, before, loud)}")
        for kind, sounds in others.items():
            behind = np.resize(np.concatenate(sounds), len(sound))
            kept = [active(sound + at(db, behind))[loud].mean() for db in (-40, -35)]
            print(f"    {kept[0]:.1%} and {kept[1]:.1%} kept at 10 and 5 dB over {kind}", end="")
        print()


if __name__ == "__main__":
    main()
