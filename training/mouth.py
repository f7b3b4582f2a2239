"""Trains the mouth's network, and writes src/hearing/articulation/model.weights."""

import subprocess

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from numpy.random import Generator

import mouth_recordings
import recurrent
from debian import ROOT
from mouth_labels import CUES, VISEMES, Labelled, label
from mouth_scenes import Scenes

HIDDEN, STATE, VERDICT = 96, 56, 32
SCENES, STEPS = 6_000, 8_000
IMPORTANCE = np.array([0.55, 0.8, 1, 0.95, 1.4, 1.1, 1, 0.5])
"""Of each viseme. Vowels matter most, and the rare ones must not lose to the common."""
STEADINESS = 0.3


def error(odds: Array, mouths: Array) -> Array:
    wrongness = -(mouths * IMPORTANCE * jax.nn.log_softmax(odds)).sum(-1)
    holds = (mouths[1:] == mouths[:-1]).all(-1)
    flicker = (jnp.diff(jax.nn.softmax(odds), axis=0) ** 2).sum(-1) * holds
    return wrongness.mean() + STEADINESS * flicker.mean()


def examples(rng: Generator, speech: list[Labelled], count: int) -> recurrent.Examples:
    scenes = Scenes(rng, speech)
    return np.stack([scenes.example().astype(np.float16) for _ in range(count)])


def train(rng: Generator, table: recurrent.Examples, steps: int) -> None:
    model = recurrent.network(rng, CUES, HIDDEN, STATE, VERDICT, len(VISEMES))
    model = recurrent.train(rng, model, table, error, steps)
    recurrent.save(model, ROOT / "src/hearing/articulation/model.weights")


def labelled_speech(rng: Generator) -> tuple[list[Labelled], list[Labelled]]:
    """For training and for testing. One aligner labels both."""
    build = ["cargo", "xtask", "cargo", "build", "--release", "--example", "mouth_cues"]
    subprocess.run(build, cwd=ROOT, check=True)
    kept_back = list(mouth_recordings.test_speech())
    testers = {each.speaker for each in kept_back}
    speech = label(rng, [*mouth_recordings.training(), *kept_back])
    return (
        [each for each in speech if each.utterance.speaker not in testers],
        [each for each in speech if each.utterance.speaker in testers],
    )


def main() -> None:
    speech, _ = labelled_speech(np.random.default_rng(0))
    rng = np.random.default_rng(0)
    train(rng, examples(rng, speech, SCENES), STEPS)


if __name__ == "__main__":
    main()
