"""Writes the weights files that src/hearing/network.rs reads."""

import struct
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike


def dense(weights: ArrayLike, bias: ArrayLike) -> bytes:
    """A layer whose weights have a row for each input. Each row is 16-bit, with its own step."""
    rows = np.vstack([np.asarray(weights), np.asarray(bias)])
    packed = struct.pack("<HH", len(rows) - 1, rows.shape[1])
    for row in rows:
        step = max(float(np.abs(row).max()), 1e-9) / 32767
        packed += struct.pack("<f", step) + np.round(row / step).astype("<i2").tobytes()
    return packed


def gates(weights: ArrayLike, bias: ArrayLike) -> bytes:
    """Half of a GRU: reset, update and candidate side by side. The input's half comes first."""
    parts = zip(np.hsplit(np.asarray(weights), 3), np.hsplit(np.asarray(bias), 3), strict=True)
    return b"".join(dense(*part) for part in parts)


def write(file: Path, layers: Iterable[bytes]) -> None:
    file.write_bytes(b"".join(layers))
