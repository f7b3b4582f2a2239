"""Trains the voice detector, and writes src/hearing/voice/model.weights."""

import subprocess

import numpy as np
import optax
from jax import Array
from numpy.random import Generator

import recurrent
from debian import ROOT
from recurrent import Examples
from voice_scenes import SCENE_TICKS, Pools, compose, gather

CUES, HIDDEN, STATE, VERDICT = 105, 64, 64, 16
SCENES, STEPS = 13_000, 8_000


def examples(rng: Generator, pools: Pools, count: int) -> Examples:
    """For each scene and tick: the cues, the right answer and its weight."""
    table = np.empty((count, SCENE_TICKS, CUES + 2), np.float16)
    command = [str(ROOT / "target/release/examples/voice_cues"), str(SCENE_TICKS)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as program:
        assert program.stdin and program.stdout
        for rows in table:
            scene = compose(rng, pools)
            program.stdin.write(scene.sound.astype(np.float32).tobytes())
            program.stdin.flush()
            cues = np.frombuffer(program.stdout.read(4 * CUES * SCENE_TICKS), np.float32)
            rows[:] = np.c_[cues.reshape(-1, CUES), scene.is_voice, scene.weights]
    return table


def error(odds: Array, answers: Array) -> Array:
    wrongness = optax.sigmoid_binary_cross_entropy(odds[..., 0], answers[..., 0])
    return (wrongness * answers[..., 1]).mean()


def main() -> None:
    build = ["cargo", "xtask", "cargo", "build", "--release", "--example", "voice_cues"]
    subprocess.run(build, cwd=ROOT, check=True)
    rng = np.random.default_rng(0)
    table = examples(rng, gather(rng), SCENES)
    model = recurrent.network(rng, CUES, HIDDEN, STATE, VERDICT, 1)
    model = recurrent.train(rng, model, table, error, STEPS)
    recurrent.save(model, ROOT / "src/hearing/voice/model.weights")


if __name__ == "__main__":
    main()
