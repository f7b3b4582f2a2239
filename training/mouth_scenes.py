"""Puts labelled speech and held sounds into rooms, noise and bad lines, with the right mouths."""

import io
from dataclasses import dataclass

import numpy as np
import parselmouth
from numpy.random import Generator
from scipy import fft

import voice_sounds as made
from mouth_labels import BANDS, CUE_AGE_SECONDS, VISEMES, Labelled, Table, cues, tick_levels
from mouth_recordings import ESPEAK_VARIANTS, output_of, read
from voice_recordings import RATE, Sound
from voice_scenes import SCENE_TICKS, add, amplitude, line, pick, pick_kind, room, sped
from voice_sounds import SCENE_SAMPLES, between, unit

DELAY_SECONDS = 0.03
"""The network names the sound of this long before the tick's end. Later is surer."""
SHAPES: dict[str, Table] = dict(zip(VISEMES, np.eye(len(VISEMES), dtype=np.float32), strict=True))
FORMANTS_HZ = {
    "a": [(730, 1090, 2440), (750, 1250, 2550), (800, 1200, 2600), (700, 1220, 2600)],
    "e": [(530, 1840, 2480), (450, 1950, 2600), (500, 1750, 2500), (420, 2050, 2650)],
    "i": [(270, 2290, 3010), (300, 2200, 2950), (260, 2100, 3000), (320, 2300, 2900)],
    "o": [(570, 840, 2410), (450, 800, 2600), (500, 900, 2450), (480, 850, 2500)],
    "u": [(300, 870, 2240), (320, 750, 2400), (290, 650, 2300), (340, 850, 2300)],
}
"""A man's."""
HELD_PHONEMES = {"a": ["A:", "a:"], "i": ["i:"], "u": ["u:"], "m": ["m", "m:"], "s": ["s", "s:"]}
CLIP_SHARES = {"speech": 46, "repitched": 23, "child": 18, "whisper": 2, "formants": 9, "espeak": 2}


@dataclass
class Clip:
    sound: Sound
    mouths: Table
    """For each tick."""


def held(sound: Sound, mouth: Table) -> Clip:
    return Clip(sound, np.tile(mouth, (len(sound) * 60 // RATE, 1)))


def spoken(labelled: Labelled) -> Clip:
    """With little of the silence around it, and at an RMS near 1 while it sounds."""
    sounding = np.flatnonzero(labelled.kinds)
    start, end = max(0, sounding[0] - 3), sounding[-1] + 8
    sound = labelled.utterance.sound[start * RATE // 60 : end * RATE // 60]
    return Clip(unit(sound - sound.mean()) * 0.8, labelled.mouths()[start:end])


def repitched(rng: Generator, clip: Clip, is_child: bool) -> Clip:
    """At another pitch and often slower, as when one calls out or spells."""
    table, slowness = cues(clip.sound), rng.choice([1, between(rng, 1, 2.5)])
    own_hz = 180 * 2 ** np.median(np.append(table[table[:, -2] > 0, -1], 0))
    hz, speed = min(own_hz * between(rng, 0.75, 1.5), 440), 1.0
    if is_child:
        hz, speed = between(rng, 230, 420), rng.uniform(1.1, 1.35) * (1.13 if own_hz < 165 else 1)
    changes = [1, hz, rng.uniform(0.3, 1.2) / speed, slowness * speed]
    original = parselmouth.Sound(np.pad(sped(clip.sound, speed), (0, 1000)), RATE)
    try:
        sound = parselmouth.praat.call(original, "Change gender", 70, 700, *changes).values[0]
    except parselmouth.PraatError:
        # It finds no usable pitch in a few clips.
        return clip
    ticks = (np.arange(int(len(clip.mouths) * slowness)) / slowness).astype(int)
    return Clip(0.8 * unit(sound), clip.mouths[ticks])


def espeak_held(rng: Generator) -> Clip:
    shape = str(rng.choice(list("aiummms")))
    phoneme = str(rng.choice(HELD_PHONEMES[shape]))
    voice = rng.choice(["en", "en-us", "de"]) + rng.choice(["", "+" + rng.choice(ESPEAK_VARIANTS)])
    options = [f"-v{voice}", f"-s{rng.integers(80, 175)}", f"-p{rng.integers(30, 80)}", "--stdout"]
    sound = read(
        io.BytesIO(output_of("espeak-ng", *options, f"[[{phoneme * int(rng.integers(2, 7))}]]"))
    )
    ticks = np.flatnonzero(tick_levels(sound) > -25)
    return held(unit(sound[ticks[0] * RATE // 60 : (ticks[-1] + 1) * RATE // 60]), SHAPES[shape])


def formants(rng: Generator) -> Clip:
    """A held vowel, hum or hiss, as the many kinds of plain synthesiser make it."""
    shape, length = str(rng.choice(list("aeioumsaiu"))), RATE // rng.choice([1, 2, 4])
    hz = fft.rfftfreq(length, 1 / RATE) + 1
    pitch = made.sung_pitch(rng, rng.choice([160, 240, 340]))[:length]
    if rng.random() < 0.4:
        pitch = np.linspace(pitch[0], pitch[0] * rng.choice([1, 1, 0.85, 1.2]), length)
    size = float(
        np.clip(pitch[0] / 120, 1, 2.4) ** rng.uniform(0.05, 0.35) * rng.uniform(0.96, 1.06)
    )
    source = made.buzz(pitch, np.arange(1.0, 130) ** -rng.uniform(-0.3, 1.8))
    source += between(rng, 0.001, 0.03) * made.white(rng, length)

    def resonance(centre_hz: float, width_hz: float) -> Table:
        return 1 / (1 - (hz / centre_hz) ** 2 + 1j * hz * width_hz / centre_hz**2)

    if shape == "s":
        source = made.white(rng, length)
        gains = 1 / (1 + (rng.uniform(2500, 6000) / hz) ** rng.uniform(1.5, 8))
    elif shape == "m":
        source = made.closed_lips(rng, pitch) if rng.random() < 0.3 else source
        gains = resonance(rng.uniform(220, 300) * size, rng.uniform(50, 130))
        if rng.random() < 0.6:
            for centre in (rng.uniform(950, 1400), rng.uniform(2000, 2500)):
                gains = gains * resonance(centre * size, rng.uniform(200, 500))
    else:
        centres = FORMANTS_HZ[shape][rng.integers(4)] + (3400, 4300)[: rng.integers(3)]
        centres = np.array(centres) * size * rng.normal(1, 0.035, len(centres))
        widths = (50 + centres / 35) * between(rng, 0.7, 1.5) * rng.uniform(0.8, 1.2, len(centres))
        each = np.array(list(map(resonance, centres, widths)))
        gains = each.prod(axis=0)
        if rng.random() < 0.3:
            heights = rng.uniform(0.4, 1) ** np.arange(len(centres)) * widths / centres**2
            gains = (np.abs(each) if rng.random() < 0.5 else each).T @ heights * hz
            # An equaliser's peaks let the rest of the buzz through.
            gains += rng.choice([0, between(rng, 0.02, 0.2)]) / (1 + (hz / 3500) ** 2)
    fade = np.minimum(np.arange(length), np.arange(length)[::-1]) / between(rng, 10, 500)
    return held(unit(fft.irfft(fft.rfft(source) * gains)) * fade.clip(0, 1), SHAPES[shape])


class Scenes:
    def __init__(self, rng: Generator, speech: list[Labelled]) -> None:
        self.rng = rng
        self.speakers: dict[str, list[Clip]] = {}
        for each in speech:
            self.speakers.setdefault(each.utterance.speaker, []).append(spoken(each))
        # One who says much counts for more, but not in proportion. Lone syllables are scarce.
        self.speaker_shares = {
            name: int(len(own) ** 0.5 * (2 if "klettres" in name else 1))
            for name, own in self.speakers.items()
        }
        said = [own[rng.integers(len(own))] for own in (self.speaker() for _ in range(3300))]
        self.made = {
            "repitched": [repitched(rng, each, False) for each in said[:1800]],
            "child": [repitched(rng, each, True) for each in said[1800:]],
            "espeak": [espeak_held(rng) for _ in range(200)],
            "whisper": [
                Clip(made.revoiced(rng, each.sound, False), each.mouths) for each in said[:200]
            ],
            "formants": [formants(rng) for _ in range(4000)],
        }
        self.noises = [made.noise(rng) for _ in range(80)] + [made.mains(rng) for _ in range(10)]

    def speaker(self) -> list[Clip]:
        return self.speakers[pick_kind(self.rng, self.speaker_shares)]

    def dry(self) -> Clip:
        rng, start = self.rng, 0
        scene = held(np.zeros(SCENE_SAMPLES, np.float32), SHAPES["rest"])
        heard_seconds = np.arange(1, SCENE_TICKS + 1) / 60 - DELAY_SECONDS
        while start < SCENE_SAMPLES:
            if start == 0 or rng.random() < 0.35:
                kind = pick_kind(rng, CLIP_SHARES)
                clips = self.made.get(kind) or self.speaker()
                # Faster is a shorter throat and a higher voice, up to a child's.
                speed = rng.triangular(0.86, 1, 1.2) if kind in ("speech", "repitched") else 1.0
                gain = amplitude(rng.normal(0, 4))
            clip = clips[rng.integers(len(clips))]
            sound = sped(clip.sound, speed)
            add(scene.sound, sound * gain, start)
            ticks = ((heard_seconds - start / RATE) * speed + CUE_AGE_SECONDS) * 60 - 1
            inside = (ticks > -0.5) & (ticks < len(clip.mouths) - 0.5)
            scene.mouths[inside] = clip.mouths[ticks[inside].round().astype(int)]
            start += len(sound) + int(between(rng, 0.005, 0.5) * RATE)
        return scene

    def example(self) -> Table:
        """For each tick, the cues and the right mouth."""
        rng, scene = self.rng, self.dry()
        sound = room(rng, scene.sound) if rng.random() < 0.7 else scene.sound
        if rng.random() < 0.4:
            sound = made.colour(rng, sound, rng.normal(-1, 2), 2) * sound.std()
        if rng.random() < 0.6:
            sound = sound + pick(rng, self.noises) * amplitude(rng.uniform(-50, -8))
        sound = line(rng, sound) * amplitude(rng.uniform(-55, -10))
        table = np.c_[cues(sound), scene.mouths]
        if rng.random() < 0.15:
            # Noise removal deepens all that is faint.
            bands, knee = table[:, :BANDS], rng.uniform(-4.5, -2.5)
            bands[:] = np.maximum(bands + np.minimum(bands - knee, 0), bands.min())
        return table[drawn_out(rng, scene.mouths)]


def drawn_out(rng: Generator, mouths: Table) -> list[int]:
    """An order of ticks that now and then holds a sound, by going to and fro inside it."""
    order: list[int] = []
    edges = np.flatnonzero(np.diff(mouths, axis=0, prepend=-1, append=-1).any(axis=1))
    for start, end in zip(edges, edges[1:], strict=False):
        order += range(start, (start + end) // 2)
        if end - start >= 8 and mouths[start, 1:].max() == 1 and rng.random() < 0.06:
            reach = (end - start) // 4
            swing = np.abs((np.arange(rng.integers(15, 100)) + reach) % (2 * reach) - reach)
            order += list((start + end) // 2 - swing)
        order += range((start + end) // 2, end)
    return order[:SCENE_TICKS]
