"""Finds when each phoneme of an utterance sounds, and so what the mouth should show.

A small network learns to name phonemes from a rough alignment, and aligns again, several times.
"""

import struct
import subprocess
from dataclasses import dataclass
from functools import cache
from typing import Any

import jax
import numpy as np
import optax
from jax import Array
from numpy.random import Generator
from numpy.typing import NDArray

import recurrent
from debian import ROOT
from mouth_recordings import Utterance
from voice_recordings import RATE, Sound

VISEMES = ["rest", "a", "e", "i", "o", "u", "m", "s"]
VOWELS = slice(1, 6)
BANDS, CUES = 40, 44
PERIODICITY = BANDS + 1
CUE_AGE_SECONDS = 0.0145
"""How long before a tick's end the middle of its window lies."""
CUE_PROGRAM = ROOT / "target/release/examples/mouth_cues"
Table = NDArray[np.float32]
Indices = NDArray[np.int64]


@dataclass(frozen=True)
class Kind:
    """Phonemes that sound alike. The first alignment knows only how loud and periodic they are."""

    letters: str
    shares: dict[str, float]
    """What is left of 1 goes to the nearest vowel."""
    db: float = -4
    periodicity: float = 0.95
    fewest_ticks: int = 2


KINDS = [
    Kind(" ", {"rest": 1}, -45, 0.3, 1),
    Kind("aɑ", {"a": 1}),
    Kind("eɛ", {"e": 1}),
    Kind("i", {"i": 1}),
    Kind("oɔ", {"o": 1}),
    Kind("u", {"u": 1}),
    Kind("ɐʌ", {"a": 0.8, "e": 0.1, "o": 0.1}),
    Kind("æ", {"a": 0.75, "e": 0.25}),
    Kind("ɪ", {"i": 0.8, "e": 0.2}),
    Kind("ʊ", {"u": 0.75, "o": 0.25}),
    Kind("ɒ", {"o": 0.65, "a": 0.35}),
    Kind("əɜɚ", {"a": 0.45, "e": 0.3, "o": 0.25}),
    Kind("ɨᵻ", {"i": 0.6, "e": 0.3, "u": 0.1}),
    Kind("y", {"u": 0.7, "i": 0.3}),
    Kind("øœɵ", {"o": 0.65, "e": 0.35}),
    Kind("m", {"m": 1}, -10),
    Kind("nŋɲɳ", {"m": 0.95}, -10),
    Kind("s", {"s": 1}, -18, 0.3),
    Kind("ʃʂɕç", {"s": 1}, -14, 0.3),
    Kind("zʒʑʐ", {"s": 0.9}, -14, 0.7),
    Kind("fθ", {"s": 0.5, "rest": 0.5}, -28, 0.3),
    Kind("p", {"m": 0.3, "rest": 0.7}, -28, 0.4),
    Kind("tʈkc", {"rest": 0.85}, -26, 0.4),
    Kind("bβ", {"m": 0.75, "rest": 0.15}, -16, 0.8),
    Kind("dɖɡgɟ", {"rest": 0.7}, -16, 0.8),
    Kind("vʋðɣ", {"rest": 0.7}, -14, 0.8, 1),
    Kind("lɭɫʎ", {"rest": 0.6}, -8),
    Kind("rɾɹʁ", {"rest": 0.55}, -10, 0.8, 1),
    Kind("hx", {"rest": 0.5}, -22, 0.4),
    Kind("jʝ", {"i": 0.75}, -7, 0.95, 1),
    Kind("w", {"u": 0.8}, -7, 0.95, 1),
]
KIND_OF = {letter: index for index, kind in enumerate(KINDS) for letter in kind.letters}
SHARES = np.array([[kind.shares.get(name, 0) for name in VISEMES] for kind in KINDS], np.float32)
IS_VOWEL = SHARES[:, VOWELS].sum(axis=1) > 0.99


@dataclass
class Labelled:
    utterance: Utterance
    kinds: Indices
    """For each tick."""

    def mouths(self) -> Table:
        """The right blend for each tick."""
        vowel_ticks = np.flatnonzero(IS_VOWEL[self.kinds])
        # Lips prepare the coming vowel more than they keep the last.
        distances = np.abs(vowel_ticks - np.arange(len(self.kinds))[:, None] - 2)
        nearest = SHARES[self.kinds[vowel_ticks[distances.argmin(axis=1)]]]
        own = SHARES[self.kinds]
        return own + (1 - own.sum(axis=1, keepdims=True)) * nearest

    def runs(self) -> list[range]:
        """The ticks of each phoneme."""
        edges = np.flatnonzero(np.diff(self.kinds, prepend=-1, append=-1))
        return [range(start, end) for start, end in zip(edges, edges[1:], strict=False)]


@cache
def cue_program() -> subprocess.Popen[bytes]:
    return subprocess.Popen([CUE_PROGRAM], stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def cues(sound: Sound) -> Table:
    program, ticks = cue_program(), len(sound) * 60 // RATE
    assert program.stdin and program.stdout
    program.stdin.write(struct.pack("<I", ticks))
    program.stdin.write(sound[: ticks * RATE // 60].astype(np.float32).tobytes())
    program.stdin.flush()
    return np.frombuffer(program.stdout.read(4 * CUES * ticks), np.float32).reshape(-1, CUES)


def tick_levels(sound: Sound) -> Table:
    """In dB under the loudest tick."""
    starts = np.arange(len(sound) * 60 // RATE + 1) * RATE // 60
    power = np.add.reduceat(np.append(sound - sound.mean(), 0) ** 2, starts)[:-1]
    return (10 * np.log10(power / power.max() + 1e-5)).astype(np.float32)


def chain(phonemes: str) -> Indices:
    """The kinds in order, each as often as its fewest ticks. A silence may last no time at all."""
    words = ["".join(filter(KIND_OF.__contains__, word)) for word in phonemes.split()]
    kinds = [KIND_OF[letter] for letter in f" {' '.join(filter(None, words))} "]
    return np.repeat(kinds, [KINDS[kind].fewest_ticks for kind in kinds])


def align(scores: Table, states: Indices) -> Indices:
    """The likeliest kind at each tick, among the paths that go through the states in order."""
    by_state = scores[:, states]
    skips = np.where(np.roll(states, 1) == 0, 0, -np.inf)
    best = np.full((len(scores) + 1, len(states) + 2), -np.inf)
    best[0, 2] = 0
    for before, now, score in zip(best, best[1:], by_state, strict=False):
        now[2:] = np.maximum(np.maximum(before[2:], before[1:-1]), before[:-2] + skips) + score
    state, path = len(states) - 1 - int(best[-1, -2] > best[-1, -1]), []
    for before in best[-2::-1]:
        path.append(state)
        ways = [before[state + 2], before[state + 1], before[state] + skips[state]]
        state -= ways.index(max(ways))
    return states[path[::-1]]


def learn_kinds(rng: Generator, model: recurrent.Model, heard: Table, kinds: Indices) -> Any:
    """Returns the better model, and for each tick the log likelihood of each kind."""

    def odds(model: recurrent.Model, heard: Array) -> Array:
        for name in ("first", "second"):
            heard = jax.nn.relu(recurrent.layer(model, name, heard))
        return recurrent.layer(model, "output", heard)

    def loss(model: recurrent.Model, heard: Array, kinds: Array) -> tuple[Array, None]:
        errors = optax.softmax_cross_entropy_with_integer_labels(odds(model, heard), kinds)
        return errors.mean(), None

    steps = 2000
    learner = recurrent.Learner(model, loss, steps)
    for chosen in rng.integers(len(kinds), size=(steps, 256)):
        learner.step(heard[chosen], kinds[chosen])
    commonness = np.log(np.bincount(kinds, minlength=len(KINDS)) + 100)
    scores = jax.nn.log_softmax(odds(learner.model, heard)) - 0.7 * commonness
    return learner.model, np.asarray(scores)


def label(rng: Generator, utterances: list[Utterance]) -> list[Labelled]:
    """Leaves out the utterances that fit their words worst, of which many say something else."""
    utterances = [
        each
        for each in utterances
        if IS_VOWEL[chain(each.phonemes)].any()
        and len(chain(each.phonemes)) < len(each.sound) * 60 / RATE < 600
    ]
    tables = [np.c_[cues(each.sound), tick_levels(each.sound)] for each in utterances]
    lengths = [len(table) for table in tables]
    table, ends = np.concatenate(tables), np.cumsum(lengths)[:-1]
    scores = -(((table[:, -1:] - [kind.db for kind in KINDS]) / 10) ** 2)
    scores -= ((table[:, [PERIODICITY]] - [kind.periodicity for kind in KINDS]) / 0.4) ** 2

    # Unlike the mouth, the aligner may know each speaker's usual sound.
    speakers = np.repeat([each.speaker for each in utterances], lengths)
    for speaker in np.unique(speakers):
        own = speakers == speaker
        table[own, :BANDS] -= table[own & (table[:, -1] > -15), :BANDS].mean(axis=0)
    table = (table - table.mean(axis=0)) / table.std(axis=0)
    heard = np.hstack([np.roll(table, shift, axis=0) for shift in (-1, 0, 1)])
    sizes = {"first": (heard.shape[1], 128), "second": (128, 96), "output": (96, len(KINDS))}
    model, chains = recurrent.untrained(rng, sizes), [chain(each.phonemes) for each in utterances]
    paths = list(map(align, np.split(scores, ends), chains))
    for _ in range(5):
        model, scores = learn_kinds(rng, model, heard, np.concatenate(paths))
        paths = list(map(align, np.split(scores, ends), chains))

    misfits = np.array(
        [
            (own.max(axis=1) - own[np.arange(len(path)), path]).sum() / (path > 0).sum()
            for own, path in zip(np.split(scores, ends), paths, strict=True)
        ]
    )
    fits = misfits < np.percentile(misfits, 93)
    return [Labelled(utterances[index], paths[index]) for index in np.flatnonzero(fits)]
