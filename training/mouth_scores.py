"""Measures the pitch and mouth of `orbvox analyse`, on speakers that training never hears."""

import json
import subprocess
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import parselmouth
import soundfile
import soxr
from scipy import signal

import mouth_recordings
from debian import DATA, ROOT
from mouth import labelled_speech
from mouth_labels import (
    CUE_AGE_SECONDS,
    IS_VOWEL,
    SHARES,
    VISEMES,
    VOWELS,
    Indices,
    Labelled,
    Table,
    tick_levels,
)
from mouth_recordings import Utterance, ffmpeg, output_of
from voice_recordings import RATE, TESTING, Sound, load
from voice_scenes import sped
from voice_sounds import colour, unit, white

PITCH_AGE_SECONDS = 0.014
LATE_TICKS = 2
"""A vowel is looked for this long after the ticks that it is labelled at."""


def noisy(sound: Sound) -> Sound:
    """Pink noise, 10 dB under the whole recording."""
    rng = np.random.default_rng(0)
    return sound + colour(rng, white(rng, len(sound)), -3, 0) * sound.std() * 0.316


def echoing(sound: Sound) -> Sound:
    """A room that rings for half a second, 3 dB under the direct sound."""
    echo = white(np.random.default_rng(0), RATE // 2) * np.exp(np.linspace(0, -7, RATE // 2))
    return signal.fftconvolve(sound, np.r_[1, 0.7 * echo / np.linalg.norm(echo)])[: len(sound)]


def through_opus(sound: Sound) -> Sound:
    raw = ["-v", "error", "-f", "f32le", "-ar", str(RATE), "-i", "-"]
    coded = output_of("ffmpeg", *raw, "-b:a", "12k", "-f", "opus", "-", given=sound.tobytes())
    return ffmpeg("-i", "-", given=coded)


CONDITIONS: dict[str, Callable[[Sound], Sound]] = {
    "clean": lambda sound: sound,
    "quiet": lambda sound: sound * 0.05,
    "8 kHz": lambda sound: soxr.resample(soxr.resample(sound, RATE, 8000), 8000, RATE),
    "phone": lambda sound: signal.lfilter(*signal.butter(4, [300, 3400], "band", fs=RATE), sound),
    "noise": noisy,
    "room": echoing,
    "opus": through_opus,
}


@dataclass
class Heard:
    pitches: Table
    visemes: Indices


def analyse(sound: Sound) -> Heard:
    file = DATA / "scored.wav"
    soundfile.write(file, np.pad(sound, (0, RATE // 10)), RATE, "FLOAT")
    run = subprocess.run([ROOT / "target/release/orbvox", "analyse", file], capture_output=True)
    ticks = [json.loads(line) for line in run.stdout.splitlines()]
    return Heard(
        np.array([tick["pitch"] for tick in ticks]),
        np.array([VISEMES.index(tick["mouth"]) for tick in ticks]),
    )


def one_after_another(sounds: list[Sound], condition: str) -> list[Indices]:
    padded = [np.pad(0.06 * unit(sound), (0, 3200 - len(sound) % 800)) for sound in sounds]
    heard = analyse(CONDITIONS[condition](np.concatenate(padded))).visemes
    return np.split(heard, np.cumsum([len(sound) * 60 // RATE for sound in padded]))[:-1]


def commonest(visemes: Indices) -> str:
    """The commonest vowel, if there is any."""
    counts = np.bincount(visemes, minlength=len(VISEMES))[VOWELS]
    return VISEMES[VOWELS][counts.argmax()] if counts.any() else ""


def score_syllables(speaker: str, syllables: list[Utterance]) -> None:
    """A syllable is right if its vowel is the commonest within 10 dB of its loudest tick."""

    def share(sounds: list[Sound], heard: list[Indices]) -> str:
        loud = [np.flatnonzero(tick_levels(sound) > -10) for sound in sounds]
        named = [commonest(visemes[ticks]) for visemes, ticks in zip(heard, loud, strict=True)]
        return f"{np.mean(np.array(named) == [each.text[-1] for each in syllables]):.0%}"

    sounds = [each.sound for each in syllables]
    shares = {"alone": share(sounds, [analyse(sound).visemes for sound in sounds])}
    shares |= {name: share(sounds, one_after_another(sounds, name)) for name in CONDITIONS}
    higher = [sped(sound, 1.2) for sound in sounds]
    shares["20% higher"] = share(higher, one_after_another(higher, "clean"))
    print(speaker, len(sounds), "syllables:", shares)


def score_speech(speaker: str, speech: list[Labelled]) -> None:
    """Every vowel of 50 ms or more counts, but for those between two shapes, such as ə."""
    shapes = np.where(IS_VOWEL & (SHARES.max(axis=1) >= 0.75), SHARES.argmax(axis=1), -1)
    vowels = [
        (index, run, VISEMES[shapes[each.kinds[run.start]]])
        for index, each in enumerate(speech)
        for run in each.runs()
        if len(run) >= 3 and shapes[each.kinds[run.start]] > 0
    ]
    sounds, shares = [each.utterance.sound for each in speech], {}
    for name in CONDITIONS:
        heard = one_after_another(sounds, name)
        right = [commonest(heard[at][LATE_TICKS:][run]) == vowel for at, run, vowel in vowels]
        shares[name] = f"{np.mean(right):.0%}"

    # The lateness is the shift at which most ticks agree, between ticks by a parabola.
    heard = one_after_another(sounds, "clean")
    agreeing = [
        sum((heard[at][shift:][run] == VISEMES.index(vowel)).sum() for at, run, vowel in vowels)
        for shift in range(5)
    ]
    best = int(np.clip(np.argmax(agreeing), 1, 3))
    bend, slope, _ = np.polyfit(range(best - 1, best + 2), agreeing[best - 1 : best + 2], 2)
    late_ms = 1000 * (CUE_AGE_SECONDS - slope / bend / 120)
    print(speaker, len(vowels), f"vowels, {late_ms:.0f} ms late:", shares)


def score_pitch(name: str, sounds: list[Sound]) -> None:
    """The share of Praat's voiced frames that are within a semitone."""
    joined, shares = np.concatenate([0.06 * unit(sound) for sound in sounds])[: 60 * RATE], {}
    for condition in ("clean", "phone", "noise", "room"):
        sound = CONDITIONS[condition](joined)
        praat = parselmouth.Sound(sound, RATE).to_pitch(pitch_floor=60, pitch_ceiling=800)
        ours = analyse(sound).pitches
        seconds = np.arange(1, len(ours) + 1) / 60 - PITCH_AGE_SECONDS
        theirs = np.array([praat.get_value_at_time(second) for second in seconds])
        ratios = (ours / theirs)[np.isfinite(theirs)]
        shares[condition] = f"{np.mean(np.abs(np.log2(ratios + 1e-9)) < 1 / 12):.0%}"
    print(name, "pitch:", shares)


def score(speech: list[Labelled]) -> None:
    syllables, sentences = defaultdict(list), defaultdict(list)
    for syllable in mouth_recordings.test_syllables():
        syllables[syllable.speaker].append(syllable)
    for sentence in speech:
        sentences[sentence.utterance.speaker].append(sentence)
    for speaker, spoken in syllables.items():
        score_syllables(speaker, spoken)
    for speaker, labelled in sentences.items():
        score_speech(speaker, labelled)
        score_pitch(speaker, [each.utterance.sound for each in labelled])
    for source in [*TESTING["speech"], *TESTING["singing"]]:
        score_pitch(source.package, load([source]))


if __name__ == "__main__":
    score(labelled_speech(np.random.default_rng(0))[1])
