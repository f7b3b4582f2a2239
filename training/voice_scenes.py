"""Mixes voices and other sounds into scenes, and says at which ticks a voice is heard."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import soxr
from numpy.random import Generator
from scipy import fft, ndimage

import voice_sounds as made
from voice_recordings import RATE, TRAINING, Sound, load
from voice_sounds import SCENE_SAMPLES, SECONDS, between, unit

SCENE_TICKS = 60 * SCENE_SAMPLES // RATE
TICK_STARTS = np.arange(SCENE_TICKS) * RATE // 60
Pools = dict[str, list[Sound]]
VOICE_SHARES = {"speech": 54, "synthesised": 5, "whisper": 7, "sung": 11, "singing": 4, "vowel": 9,
                "hum": 10}  # fmt: skip
OTHER_SHARES = {"music": 40, "instruments": 19, "chords": 5, "keys": 8, "knocks": 11, "click": 7,
                "noise": 5, "mains": 3, "rectified mains": 2}  # fmt: skip
STEADY_KINDS = ("noise", "mains", "rectified mains")


@dataclass
class Scene:
    sound: Sound
    is_voice: Sound
    weights: Sound
    """How much each tick counts. It is 0 where either answer will do."""


def gather(rng: Generator) -> Pools:
    pools = {kind: load(sources) for kind, sources in TRAINING.items()}

    def revoiced(is_sung: bool) -> Callable[[Generator], Sound]:
        return lambda rng: made.revoiced(rng, pick(rng, pools["speech"]), is_sung)

    for kind, make, count in [
        ("whisper", revoiced(is_sung=False), 500),
        ("sung", revoiced(is_sung=True), 1000),
        ("synthesised", made.synthesised, 250),
        ("vowel", made.vowel, 800),
        ("hum", made.hum, 800),
        ("level hum", made.level_hum, 200),
        ("instruments", made.instruments, 900),
        ("chords", made.chords, 300),
        ("click", made.click, 600),
        ("noise", made.noise, 200),
        ("mains", made.mains, 150),
        ("rectified mains", lambda rng: made.mains(rng, (100, 120)), 100),
    ]:
        pools[kind] = [make(rng) for _ in range(count)]
    # A track is drawn as often as its length deserves.
    pools["music"] = [
        clip for clip in pools["music"] for _ in range(1 + len(clip) // SCENE_SAMPLES)
    ]
    return pools


def pick(rng: Generator, clips: list[Sound]) -> Sound:
    return clips[rng.integers(len(clips))]


def pick_kind(rng: Generator, shares: dict[str, int]) -> str:
    return str(rng.choice(list(shares), p=np.array(list(shares.values())) / sum(shares.values())))


def sped(clip: Sound, speed: float) -> Sound:
    return np.asarray(soxr.resample(clip, RATE * speed, RATE, "QQ"))


def amplitude(db: float) -> float:
    return float(10 ** (db / 20))


def tick_db(sound: Sound) -> Sound:
    return np.asarray(10 * np.log10(np.add.reduceat(sound**2, TICK_STARTS) * 60 / RATE + 1e-14))


def add(track: Sound, clip: Sound, start: int) -> None:
    track[start : start + len(clip)] += clip[: len(track) - start]


def room(rng: Generator, sound: Sound) -> Sound:
    """A microphone's colour, and often a room's echo. The level stays."""
    size = 2**17 + 2**13
    octaves = np.log2(np.arange(size // 2 + 1, dtype=np.float32) / 500 + 1)
    bends = rng.normal(0, 3, 9) + rng.normal(0, 1.2) * np.arange(9)
    gains = np.interp(octaves, np.arange(9), 10 ** (bends / 20)).astype(np.float32)
    spectrum = fft.rfft(sound, size) * gains
    if rng.random() < 0.45:
        echo = made.white(rng, 8000) * np.exp(-7 * SECONDS[:8000] / between(rng, 0.12, 0.9))
        echo *= amplitude(rng.uniform(-18, 3)) / np.linalg.norm(echo)
        echo[0] = 1
        spectrum *= fft.rfft(echo.astype(np.float32), size)
    return unit(fft.irfft(spectrum, size)[:SCENE_SAMPLES]) * np.sqrt(np.mean(sound**2))


def line(rng: Generator, sound: Sound) -> Sound:
    """A telephone, a codec's narrow band or an overdriven input."""
    if rng.random() < 0.3:
        hz = fft.rfftfreq(SCENE_SAMPLES, 1 / RATE).astype(np.float32) + 1
        low, high = between(rng, 60, 400), rng.choice([3400, 3800, 3800, 5000, 6500])
        gains = 1 / (1 + (low / hz) ** 4) / (1 + (hz / np.float32(high)) ** 30)
        sound = fft.irfft(fft.rfft(sound) * gains)
    if rng.random() < 0.08:
        limit = np.abs(sound).max() * rng.uniform(0.15, 0.7) + 1e-9
        sound = limit * np.tanh(sound / limit)
    return sound.astype(np.float32)


def other(rng: Generator, pools: Pools, kind: str) -> Sound:
    """A scene's length of something that is no voice, at an RMS near 1."""
    if kind in ("keys", "knocks", "click"):
        track = np.zeros(SCENE_SAMPLES, np.float32)
        gap, speed = between(rng, 0.06, 0.3 if kind == "keys" else 2), between(rng, 0.5, 1.5)
        clips = [
            pick(rng, pools[kind]) for _ in range(20 if kind == "keys" else rng.integers(1, 5))
        ]
        clips = [unit(sped(clip, speed)) for clip in clips]
        start = rng.uniform(0, 1.5)
        while start < 8:
            clip = pick(rng, clips)
            add(track, clip * amplitude(rng.normal(0, 4)), int(start * RATE))
            start += gap * rng.uniform(0.4, 1.6) + (rng.random() < 0.05) + len(clip) / RATE / 4
        return unit(track) * 0.6
    clip = pick(rng, pools[kind])
    if kind in STEADY_KINDS:
        return clip
    first = rng.integers(max(1, len(clip) - SCENE_SAMPLES))
    clip = sped(clip[first : first + 3 * SCENE_SAMPLES // 2], between(rng, 0.75, 1.33))
    return unit(np.resize(clip, SCENE_SAMPLES))


def voices(rng: Generator, pools: Pools) -> Scene:
    """Phrases and pauses, at an RMS near 1 while they sound."""
    scene = Scene(*(np.zeros(size, np.float32) for size in (SCENE_SAMPLES, *[SCENE_TICKS] * 2)))
    scene.weights[:] = 1
    start = 0 if rng.random() < 0.25 else int(rng.uniform(0, 3.5) * RATE)
    kind = pick_kind(rng, VOICE_SHARES)
    while start < SCENE_SAMPLES - RATE // 4:
        clip = sped(pick(rng, pools[kind]), between(rng, 0.82, 1.22))
        if start == 0 and rng.random() < 0.6:
            clip = clip[rng.integers(len(clip) // 2) :]
        is_held = kind in ("vowel", "hum", "level hum")
        if is_held and rng.random() < 0.4 or kind == "speech" and rng.random() < 0.15:
            clip = clip[: int(rng.uniform(0.3, 4) * RATE)]
        alone = np.zeros(SCENE_SAMPLES, np.float32)
        add(alone, clip, start)
        end = min(start + len(clip), SCENE_SAMPLES)
        ticks = slice(start * 60 // RATE, end * 60 // RATE + 1)
        levels = tick_db(alone)[ticks]
        loud = levels.max()
        quiet = -np.inf if is_held else min(np.percentile(levels, 8) + 8, loud - 12)
        sounding = levels > max(loud - 28, quiet)
        mean_db = 10 * np.log10(np.mean(10 ** (levels[sounding] / 10)))
        scene.sound += alone * amplitude(rng.normal(0, 3) - mean_db - 15 * (rng.random() < 0.06))
        scene.is_voice[ticks] = np.maximum(scene.is_voice[ticks], sounding)
        scene.weights[ticks] = 0
        if kind == "speech" and rng.random() < 0.14:
            last = ticks.start + np.flatnonzero(sounding)[-1]
            kind, start = "level hum", int((last / 60 + between(rng, 0.01, 0.4)) * RATE)
            if rng.random() < 0.6:
                continue
            # Any other sound that follows as closely is no voice.
            follower = rng.choice([each for each in OTHER_SHARES if each != "rectified mains"])
            add(
                scene.sound,
                other(rng, pools, follower) * amplitude(rng.uniform(-10, 4)),
                min(start, SCENE_SAMPLES),
            )
            scene.weights[last + 14 :] = 1
            break
        start = end + int(between(rng, 0.03, 3) * RATE)
        if kind == "level hum" or rng.random() < 0.25:
            kind = pick_kind(rng, VOICE_SHARES)
    return scene


def since(happened: Sound) -> Sound:
    """How many ticks ago it last did."""
    ticks = np.arange(len(happened))
    return np.asarray(ticks - np.maximum.accumulate(np.where(happened > 0, ticks, -999)))


def compose(rng: Generator, pools: Pools) -> Scene:
    has_voice = rng.random() < 0.55
    behind = np.zeros(SCENE_SAMPLES, np.float32)
    for _ in range(rng.choice([0, 1, 1, 1, 2] if has_voice else [1, 1, 1, 1, 2])):
        kind = pick_kind(rng, OTHER_SHARES)
        db = rng.uniform(-26, 0) if has_voice else rng.uniform(-8, 0)
        if kind in ("knocks", "click") and rng.random() < 0.2:
            db += 12
        is_like_a_hum = has_voice and kind == "rectified mains" and db > -15
        start = rng.integers(5 * RATE) * (rng.random() < 0.4 and not is_like_a_hum)
        add(behind, other(rng, pools, kind) * amplitude(db), int(start))
    if behind.any():
        behind = room(rng, behind)
    if rng.random() < 0.7:
        behind += pick(rng, pools["noise"]) * amplitude(rng.uniform(-55, -14))

    scene = Scene(behind, np.zeros(SCENE_TICKS, np.float32), np.ones(SCENE_TICKS, np.float32))
    if has_voice:
        scene = voices(rng, pools)
        scene.sound = room(rng, scene.sound)
        heard = scene.is_voice * (tick_db(scene.sound) > tick_db(behind) - 6)
        # The gaps inside a phrase belong to it, and its end may ring on.
        phrase = np.maximum(heard, ndimage.binary_closing(heard, np.ones(14)))
        age = since(1 - phrase)
        urgency = np.select([age <= 1, age == 2, age <= 7], [0.5, 2, 4], 1)
        unsure = (since(scene.is_voice) < 14) | (scene.weights == 0)
        scene.weights = np.where(phrase > 0, urgency * (0.4 + 0.6 * heard), ~unsure)
        scene.is_voice = phrase
        scene.sound = scene.sound + behind
    scene.sound = line(rng, scene.sound) * np.float32(amplitude(rng.uniform(-57, -6)))
    if rng.random() < 0.5:
        scene.sound = np.round(scene.sound.clip(-1, 1) * 32768) / 32768
    return scene
