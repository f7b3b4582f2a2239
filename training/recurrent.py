"""Trains the kind of network that src/hearing has: a dense layer, a GRU, and two more layers."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax
from jax import Array
from numpy.random import Generator
from numpy.typing import NDArray

import weights

BATCH, CHUNK_TICKS = 48, 120
Model = dict[str, dict[str, Array]]
Examples = NDArray[np.float16]
"""For each scene and tick: the cues, and then the answers."""


def untrained(rng: Generator, sizes: dict[str, tuple[int, int]]) -> Model:
    return {
        name: {"rows": jnp.array(rng.normal(0, ins**-0.5, (ins, outs))), "bias": jnp.zeros(outs)}
        for name, (ins, outs) in sizes.items()
    }


def network(rng: Generator, cues: int, hidden: int, state: int, verdict: int, odds: int) -> Model:
    sizes = {"cues": (cues, hidden), "input": (hidden, 3 * state), "state": (state, 3 * state),
             "verdict": (state, verdict), "output": (verdict, odds)}  # fmt: skip
    model = untrained(rng, sizes)
    # Some units start with a long memory.
    memory = jnp.linspace(-1, 3, state)
    model["state"]["bias"] = model["state"]["bias"].at[state : 2 * state].set(memory)
    return model


def layer(model: Model, name: str, values: Array) -> Array:
    return values @ model[name]["rows"] + model[name]["bias"]


def listen(model: Model, cues: Array, state: Array) -> tuple[Array, Array]:
    """The log odds by tick and scene, and the last state."""

    def step(state: Array, from_input: Array) -> tuple[Array, Array]:
        new, old = jnp.split(from_input, 3, -1), jnp.split(layer(model, "state", state), 3, -1)
        reset, kept = jax.nn.sigmoid(new[0] + old[0]), jax.nn.sigmoid(new[1] + old[1])
        candidate = jnp.tanh(new[2] + reset * old[2])
        state = candidate + kept * (state - candidate)
        return state, state

    hidden = jax.nn.relu(layer(model, "cues", cues))
    state, states = jax.lax.scan(step, state, layer(model, "input", hidden))
    return layer(model, "output", jax.nn.relu(layer(model, "verdict", states))), state


class Learner:
    """Lowers a loss in so many steps. The loss takes the model, and returns a second value too."""

    def __init__(self, model: Model, loss: Callable[..., tuple[Array, Any]], steps: int) -> None:
        schedule = optax.warmup_cosine_decay_schedule(0, 5e-3, 60, steps, 5e-5)
        optimiser = optax.chain(
            optax.clip_by_global_norm(0.5), optax.adamw(schedule, weight_decay=0.04)
        )

        def learn(model: Model, moments: Any, *given: Array) -> Any:
            (error, second), slopes = jax.value_and_grad(loss, has_aux=True)(model, *given)
            changes, moments = optimiser.update(slopes, moments, model)
            return optax.apply_updates(model, changes), moments, error, second

        self.model, self.moments, self.learn = model, optimiser.init(model), jax.jit(learn)
        self.errors: list[float] = []

    def step(self, *given: Any) -> Any:
        self.model, self.moments, error, second = self.learn(self.model, self.moments, *given)
        self.errors.append(float(error))
        if len(self.errors) % 500 == 0:
            print(f"step {len(self.errors)}: loss {np.mean(self.errors[-500:]):.4f}")
        return second


def train(
    rng: Generator,
    model: Model,
    table: Examples,
    error: Callable[[Array, Array], Array],
    steps: int,
) -> Model:
    """`error` takes the log odds and the answers. The trained model takes cues as they come."""
    cues, units = len(model["cues"]["rows"]), len(model["state"]["rows"])
    sample = table[:500, :, :cues].astype(np.float64)
    mean, deviation = sample.mean((0, 1)), sample.std((0, 1))

    def loss(model: Model, chunk: Array, state: Array) -> tuple[Array, Array]:
        chunk = chunk.astype(jnp.float32).swapaxes(0, 1)
        odds, state = listen(model, (chunk[..., :cues] - mean) / deviation, state)
        return error(odds, chunk[..., cues:]), state

    learner, state = Learner(model, loss, steps), jnp.zeros((BATCH, units))
    chunks = table.shape[1] // CHUNK_TICKS
    scenes = table.reshape(len(table), chunks, CHUNK_TICKS, -1)
    chosen, parts = rng.integers(len(table), size=BATCH), np.arange(BATCH) % chunks
    for _ in range(steps):
        state = learner.step(scenes[chosen, parts], state)
        parts = (parts + 1) % chunks
        chosen = np.where(parts == 0, rng.integers(len(table), size=BATCH), chosen)
        # Half of the scenes start afresh. The rest teach it to run for ever.
        state = state * ((parts > 0) | (rng.random(BATCH) < 0.5))[:, None]

    first = learner.model["cues"]
    rows = first["rows"] / deviation[:, None]
    return learner.model | {"cues": {"rows": rows, "bias": first["bias"] - mean @ rows}}


def save(model: Model, file: Path) -> None:
    packs = {"cues": weights.dense, "input": weights.gates, "state": weights.gates,
             "verdict": weights.dense, "output": weights.dense}  # fmt: skip
    weights.write(
        file,
        (pack(*(model[name][part] for part in ("rows", "bias"))) for name, pack in packs.items()),
    )
