"""Recordings from Debian's packages, which are unpacked and never installed."""

import os
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DATA = Path(os.environ.get("ORBVOX_TRAINING_DATA", ROOT / "target" / "training"))


def package(name: str) -> Path:
    """The folder that holds this package's files. The first call downloads it."""
    folder = DATA / name
    if not folder.exists():
        DATA.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=DATA) as scratch:
            subprocess.run(["apt-get", "download", name], cwd=scratch, check=True)
            (archive,) = Path(scratch).glob("*.deb")
            subprocess.run(["dpkg", "-x", archive, "files"], cwd=scratch, check=True)
            Path(scratch, "files").rename(folder)
    return folder
