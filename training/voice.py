"""Trains the voice detector, and writes src/hearing/voice/model.weights."""

import subprocess
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax
from jax import Array
from numpy.random import Generator
from numpy.typing import NDArray

import weights
from debian import ROOT
from voice_scenes import SCENE_TICKS, Pools, compose, gather

CUES, HIDDEN, STATE, VERDICT = 105, 64, 64, 16
SCENES, STEPS, BATCH, CHUNK_TICKS = 13_000, 8_000, 48, 120
SIZES = {"cues": (CUES, HIDDEN), "input": (HIDDEN, 3 * STATE), "state": (STATE, 3 * STATE),
         "verdict": (STATE, VERDICT), "output": (VERDICT, 1)}  # fmt: skip
Model = dict[str, dict[str, Array]]
Examples = NDArray[np.float16]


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


def untrained(rng: Generator) -> Model:
    model = {
        name: {"rows": jnp.array(rng.normal(0, ins**-0.5, (ins, outs))), "bias": jnp.zeros(outs)}
        for name, (ins, outs) in SIZES.items()
    }
    # Some units start with a long memory.
    model["state"]["bias"] = (
        model["state"]["bias"].at[STATE : 2 * STATE].set(jnp.linspace(-1, 3, STATE))
    )
    return model


def listen(model: Model, cues: Array, state: Array) -> tuple[Array, Array]:
    """The log odds of a voice by tick and scene, and the last state. As in src/hearing/voice."""

    def layer(name: str, values: Array) -> Array:
        return values @ model[name]["rows"] + model[name]["bias"]

    def step(state: Array, from_input: Array) -> tuple[Array, Array]:
        new, old = jnp.split(from_input, 3, -1), jnp.split(layer("state", state), 3, -1)
        reset, kept = jax.nn.sigmoid(new[0] + old[0]), jax.nn.sigmoid(new[1] + old[1])
        candidate = jnp.tanh(new[2] + reset * old[2])
        state = candidate + kept * (state - candidate)
        return state, state

    state, states = jax.lax.scan(step, state, layer("input", jax.nn.relu(layer("cues", cues))))
    return layer("output", jax.nn.relu(layer("verdict", states)))[..., 0], state


def spread(table: Examples) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """The mean and deviation of each cue."""
    sample = table[:500, :, :CUES].astype(np.float64)
    return sample.mean((0, 1)).astype(np.float32), sample.std((0, 1)).astype(np.float32)


def train(rng: Generator, model: Model, table: Examples, steps: int) -> Model:
    mean, deviation = spread(table)
    schedule = optax.warmup_cosine_decay_schedule(0, 5e-3, 60, steps, 5e-5)
    optimiser = optax.chain(
        optax.clip_by_global_norm(0.5), optax.adamw(schedule, weight_decay=0.04)
    )

    def loss(model: Model, chunk: Array, state: Array) -> tuple[Array, Array]:
        odds, state = listen(model, (chunk[..., :CUES] - mean) / deviation, state)
        errors = optax.sigmoid_binary_cross_entropy(odds, chunk[..., CUES])
        return jnp.mean(errors * chunk[..., CUES + 1]), state

    @jax.jit
    def learn(model: Model, moments: Any, chunk: Array, state: Array) -> Any:
        chunk = chunk.astype(jnp.float32).swapaxes(0, 1)
        (error, state), slopes = jax.value_and_grad(loss, has_aux=True)(model, chunk, state)
        changes, moments = optimiser.update(slopes, moments, model)
        return optax.apply_updates(model, changes), moments, state, error

    moments, state, errors = optimiser.init(model), jnp.zeros((BATCH, STATE)), []
    chunks = SCENE_TICKS // CHUNK_TICKS
    scenes = table.reshape(len(table), chunks, CHUNK_TICKS, -1)
    chosen, parts = rng.integers(len(table), size=BATCH), np.arange(BATCH) % chunks
    for step in range(1, steps + 1):
        model, moments, state, error = learn(model, moments, scenes[chosen, parts], state)
        parts = (parts + 1) % chunks
        chosen = np.where(parts == 0, rng.integers(len(table), size=BATCH), chosen)
        # Half of the scenes start afresh. The rest teach it to run for ever.
        state = state * ((parts > 0) | (rng.random(BATCH) < 0.5))[:, None]
        errors.append(float(error))
        if step % 250 == 0:
            print(f"step {step}: loss {np.mean(errors[-250:]):.4f}")
    return model


def save(model: Model, table: Examples) -> None:
    mean, deviation = spread(table)
    first = model["cues"]["rows"] / deviation[:, None]
    layers = [weights.dense(first, model["cues"]["bias"] - mean @ first)]
    for name in list(SIZES)[1:]:
        pack = weights.gates if name in ("input", "state") else weights.dense
        layers.append(pack(model[name]["rows"], model[name]["bias"]))
    weights.write(ROOT / "src/hearing/voice/model.weights", layers)


def main() -> None:
    build = ["cargo", "xtask", "cargo", "build", "--release", "--example", "voice_cues"]
    subprocess.run(build, cwd=ROOT, check=True)
    rng = np.random.default_rng(0)
    table = examples(rng, gather(rng), SCENES)
    save(train(rng, untrained(rng), table, STEPS), table)


if __name__ == "__main__":
    main()
