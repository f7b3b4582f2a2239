"""Made-up sounds of the kinds that Debian has few recordings of. Each call gives a new one."""

import functools
import io
import subprocess
from typing import Any

import numpy as np
import soundfile
import soxr
import tinysoundfont
from numpy.random import Generator
from numpy.typing import ArrayLike
from scipy import fft, ndimage, signal

from debian import package
from voice_recordings import RATE, Sound

SCENE_SAMPLES = 8 * RATE
SECONDS = np.arange(SCENE_SAMPLES) / RATE
VOWEL_FORMANTS_HZ = [(730, 1150, 2600), (520, 1800, 2500), (300, 2200, 2900), (500, 880, 2500),
                     (330, 800, 2300), (660, 1650, 2450), (600, 1250, 2600)]  # fmt: skip


def unit(sound: ArrayLike) -> Sound:
    """The same at an RMS of 1."""
    samples = np.asarray(sound, np.float32)
    return samples / np.float32(np.sqrt(np.mean(samples**2)) + 1e-12)


def between(rng: Generator, low: float, high: float) -> float:
    """Evenly spread on a scale of ratios."""
    return float(low * (high / low) ** rng.random())


def white(rng: Generator, length: int = SCENE_SAMPLES) -> Sound:
    return rng.standard_normal(length, np.float32)


def wander(rng: Generator, hz: float) -> Sound:
    """A random line that turns about this often in a second."""
    points = rng.standard_normal(int(8 * hz) + 2)
    return np.interp(SECONDS * hz, np.arange(len(points)), points).astype(np.float32)


def resonate(sound: ArrayLike, hz: float, width_hz: float) -> Sound:
    decay = np.exp(-np.pi * width_hz / RATE)
    poles = [1, -2 * decay * np.cos(2 * np.pi * hz / RATE), decay**2]
    return unit(signal.lfilter([1], poles, sound))


def colour(rng: Generator, sound: Sound, tilt_db: float, ripple_db: float) -> Sound:
    """Tilts the spectrum by so much an octave, and bends it at random."""
    size = fft.next_fast_len(len(sound), real=True)
    octaves = np.log2(fft.rfftfreq(size, 1 / RATE) / 40 + 1)
    gain_db = tilt_db * octaves + np.interp(
        octaves, np.arange(17) / 2, rng.normal(0, ripple_db, 17)
    )
    return unit(fft.irfft(fft.rfft(sound, size) * 10 ** (gain_db / 20), size)[: len(sound)])


def buzz(hz: ArrayLike, heights: ArrayLike) -> Sound:
    """Harmonics of these heights, on a pitch that is given for each sample."""
    pitch = np.asarray(hz)
    table = fft.irfft(np.r_[0, np.asarray(heights)[: int(7900 / pitch.max())]] * -1j, 4096)
    return unit(table[(np.cumsum(pitch) * (4096 / RATE)).astype(int) % 4096])


def sung_pitch(rng: Generator, highest_hz: float) -> Sound:
    """A held note or a tune, with the vibrato, drift and slides of a throat."""
    notes = rng.integers(-5, 6, 60) * (rng.random() < 0.6)
    starts = np.cumsum(rng.uniform(0.5, 1.5, 60) * between(rng, 0.3, 1.5))
    tune = notes[np.searchsorted(starts, SECONDS)].astype(float)
    tune = ndimage.uniform_filter1d(tune, int(between(rng, 0.01, 0.2) * RATE))
    depth = between(rng, 0.15, 1.2) * (rng.random() < 0.65)
    looseness = rng.uniform(0.5, 1.8) * (depth < 0.2 or rng.random() < 0.7)
    turns = rng.uniform(4.3, 7) * SECONDS + 0.1 * looseness * wander(rng, 2)
    drift = 0.2 * wander(rng, 2) + 0.1 * wander(rng, 12) + 0.1 * wander(rng, 70)
    semitones = tune + depth * np.sin(2 * np.pi * turns) + looseness * drift
    return np.asarray(between(rng, 90, highest_hz) * 2 ** (semitones / 12), np.float32)


def swell(rng: Generator, sound: Sound) -> Sound:
    attack = np.minimum(1, SECONDS / between(rng, 0.01, 0.2))
    return unit(sound * attack * np.exp(rng.uniform(0, 0.25) * wander(rng, 3)))


def vowel(rng: Generator) -> Sound:
    """A held or sung vowel, from a buzz and resonances."""
    is_cascade = rng.random() < 0.6
    slope = rng.uniform(0.9, 1.7 if is_cascade else 1.2)
    sound = buzz(sung_pitch(rng, 520), np.arange(1.0, 100) ** -slope)
    sound += between(rng, 0.001, 0.04) * white(rng)
    size = rng.uniform(0.9, 1.25)
    for hz in (*VOWEL_FORMANTS_HZ[rng.integers(len(VOWEL_FORMANTS_HZ))], 3500):
        centre, width = hz * size * rng.uniform(0.92, 1.08), rng.uniform(50, 130) + hz / 30
        if is_cascade:
            sound = resonate(sound, centre, width)
        else:
            peak = signal.lfilter(*signal.iirpeak(centre, centre / width, RATE), sound)
            sound = sound + rng.uniform(2, 7) * peak
    return swell(rng, colour(rng, sound, rng.uniform(-2, 1), 1))


def closed_lips(rng: Generator, hz: ArrayLike) -> Sound:
    heights = np.arange(1.0, 30) ** -rng.uniform(1.2, 3) * 10 ** rng.normal(0, 0.2, 29)
    return buzz(hz, heights[: rng.choice([3, 4, 6, 12, 29, 29])])


def hum(rng: Generator) -> Sound:
    sound = closed_lips(rng, sung_pitch(rng, 330))
    return swell(rng, resonate(sound, 280, 200) if rng.random() < 0.5 else sound)


def level_hum(rng: Generator) -> Sound:
    """Only the speech just before it tells this from a machine."""
    hz = np.full(SCENE_SAMPLES, between(rng, 90, 240))
    return (
        buzz(hz, [1, rng.uniform(0.2, 0.8), 0.2 * rng.random()])
        if rng.random() < 0.4
        else closed_lips(rng, hz)
    )


def revoiced(rng: Generator, speech: Sound, is_sung: bool) -> Sound:
    """Real speech's resonances, on a whisper or drawn out on a tune."""
    frames = functools.partial(signal.stft, nperseg=512, noverlap=384)
    power = np.abs(frames(np.pad(speech, (0, 512)))[2]) ** 2
    cepstrum = fft.irfft(np.log(ndimage.uniform_filter1d(power, 7, axis=0).clip(1e-14)), axis=0)
    cepstrum[30:-29] = 0
    outline = np.exp(fft.rfft(cepstrum, axis=0).real / 2)
    if is_sung:
        loudness = np.sqrt(power[:100].sum(axis=0))
        dwell = 1 + between(rng, 2, 60) * (loudness / loudness.max()) ** 3
        outline = ndimage.uniform_filter1d(np.repeat(outline, dwell.astype(int), 1), 7, axis=1)
        source = buzz(sung_pitch(rng, 480), np.ones(99)) + between(rng, 0.02, 0.3) * white(rng)
    else:
        hz = np.arange(257)[:, None] * RATE / 512
        outline = outline / (1 + (rng.uniform(400, 1100) / (hz + 1)) ** 3)
        source = white(rng)
    outline = outline[:, : SCENE_SAMPLES // 128]
    shaped = frames(source[: 128 * outline.shape[1]])[2][:, : outline.shape[1]] * outline
    return unit(signal.istft(shaped, nperseg=512, noverlap=384)[1])


def synthesised(rng: Generator) -> Sound:
    language = rng.choice(["en", "en-us", "de", "es", "fr", "ru", "hi", "cmn", "sw", "fi", "tr"])
    variant = rng.choice(
        ["m1", "m3", "m7", "f1", "f2", "f4", "klatt", "klatt2", "klatt3", "whisper"]
    )
    sounds = [list("bdfghklmnprstvw") + [""], list("aeiou"), list("nlrst") + [""] * 4, ["", " "]]
    text = "".join(rng.choice(each) for _ in range(rng.integers(2, 14)) for each in sounds)
    options = [
        f"-v{language}+{variant}",
        f"-s{rng.integers(110, 230)}",
        f"-p{rng.integers(20, 85)}",
    ]
    wave = subprocess.check_output(["espeak-ng", *options, "--stdout", text])
    samples, rate = soundfile.read(io.BytesIO(wave), dtype="float32")
    return unit(soxr.resample(samples, rate, RATE))


def noise(rng: Generator) -> Sound:
    """Hiss, a fan or wind."""
    sound = colour(rng, white(rng), rng.uniform(-8, 2), rng.uniform(0, 5))
    if rng.random() < 0.25:
        sound += between(rng, 0.03, 1) * buzz(np.full(len(sound), between(rng, 40, 600)), [1, 0.4])
    return unit(sound * np.exp(rng.choice([0, 0, 0.3]) * wander(rng, between(rng, 0.3, 3))))


def mains(rng: Generator, pitches_hz: tuple[int, ...] = (50, 60)) -> Sound:
    heights = np.arange(1.0, 150) ** -rng.uniform(0, 2) * 10 ** rng.normal(0, rng.random() / 2, 149)
    heights[1::2] *= rng.choice([1, 1, 0.1])
    hz = np.full(SCENE_SAMPLES, rng.choice(pitches_hz) * rng.uniform(0.995, 1.005))
    return buzz(hz, heights[: rng.choice([1, 3, 8, 30, 149])])


def click(rng: Generator) -> Sound:
    """A click, knock or bang, or noise that is switched on and off."""
    decay = between(rng, 0.002, 0.35)
    seconds = SECONDS[: int(RATE * (0.02 + 6 * decay))]
    sound = colour(rng, white(rng, len(seconds)), rng.uniform(-6, 2), rng.uniform(0, 5))
    if decay < 0.06 and rng.random() < 0.5:
        for _ in range(rng.integers(1, 5)):
            sound += 2 * rng.random() * np.sin(2 * np.pi * between(rng, 70, 3000) * seconds)
    return unit(sound * np.exp(-seconds / decay * (rng.random() < 0.85)))


def chords(rng: Generator) -> Sound:
    """A plain synthesiser, or beeps."""
    step = between(rng, 0.12, 2)
    heights = np.arange(1.0, 100) ** -rng.choice([1, 1, 2, 9])
    heights[1::2] *= rng.choice([0, 1, 1])
    roots = rng.integers(-7, 8, 70)[(SECONDS / step).astype(int)] * (rng.random() < 0.7)
    hz = between(rng, 80, 900) * 2 ** (roots / 12)
    shape = [[0], [0, 7], [0, 4, 7], [0, 3, 7], [0, 3, 7, 10]][rng.integers(5)]
    sound = sum(buzz(hz * 2 ** (note / 12), heights) for note in shape)
    return unit(sound * np.exp(-between(rng, 0.5, 12) * (SECONDS % step) * (rng.random() < 0.8)))


@functools.cache
def sampler(name: str) -> Any:
    """A synthesiser that has loaded this package's sound font, as its first."""
    synth = tinysoundfont.Synth(samplerate=RATE)
    synth.sfload(str(max(package(name).rglob("*.sf2"), key=lambda file: file.lstat().st_size)))
    return synth


def instruments(rng: Generator) -> Sound:
    """One to three sampled instruments, which play at random."""
    synth = sampler(rng.choice(["timgm6mb-soundfont", "fluid-soundfont-gm"]))
    synth.sounds_off()
    synth.generate_simple(RATE // 4)
    choirs = {52, 53, 54, 85, 91}
    programs = [
        each
        for each in [*range(120), *range(8), *range(24, 32), *range(40, 44)]
        if each not in choirs
    ]
    keys = rng.integers(40, 80, rng.choice([1, 1, 2, 3]))
    for channel in range(len(keys)):
        synth.program_select(channel, 0, 0, int(rng.choice(programs)))
    step, parts = int(RATE * between(rng, 0.1, 0.7)), []
    for beat in range(SCENE_SAMPLES // step + 1):
        for channel, key in enumerate(keys):
            if beat == 0 or rng.random() < 0.55:
                synth.notes_off(channel)
                for _ in range(rng.choice([1, 1, 1, 1, 1, 0, 2]) if beat else 1):
                    synth.noteon(
                        channel, int(key + rng.integers(-6, 7)), int(rng.integers(60, 120))
                    )
        parts.append(np.frombuffer(synth.generate_simple(step), np.float32)[::2].copy())
    return unit(np.concatenate(parts)[:SCENE_SAMPLES])
