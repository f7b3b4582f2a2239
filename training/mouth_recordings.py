"""Speech whose words are known: what the mouth learns from, and what is kept to test it."""

import ctypes
import gzip
import io
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypeVar

import numpy as np
import soundfile
import soxr

from debian import package
from voice_recordings import RATE, Sound

T = TypeVar("T")
ZHUYIN = (
    "b p m f d t n l g k h tʃ tʃ ʃ tʃ tʃ ʃ ʒ ts ts s a o ə e ai ei au ou an ən aŋ əŋ ɚ i u y"
).split()
ESPEAK_VARIANTS = "m1 m3 m7 f1 f2 f3 f4 f5 klatt klatt2 whisper".split()


@dataclass
class Utterance:
    speaker: str
    text: str
    phonemes: str
    """IPA, with spaces between words."""
    sound: Sound


@cache
def espeak() -> ctypes.CDLL:
    library = ctypes.CDLL("libespeak-ng.so.1")
    library.espeak_Initialize(2, 0, None, 0)
    library.espeak_TextToPhonemes.restype = ctypes.c_char_p
    return library


def phonemes(text: str, language: str) -> str:
    espeak().espeak_SetVoiceByName(language.encode())
    rest, clauses = ctypes.c_char_p(text.encode()), []
    while rest.value:
        clauses.append(espeak().espeak_TextToPhonemes(ctypes.byref(rest), 1, 2).decode())
    ipa = re.sub(r"\(.*?\)", "", " ".join(clauses))
    return ipa.replace("y", "ɨ") if language in ("ru", "uk") else ipa


def read(file: Path | io.BytesIO) -> Sound:
    samples, rate = soundfile.read(file, dtype="float32", always_2d=True)
    return np.asarray(soxr.resample(samples.mean(axis=1), rate, RATE, "MQ"))


def output_of(*command: str, given: bytes = b"") -> bytes:
    return subprocess.run(command, input=given, stdout=subprocess.PIPE, check=True).stdout


def ffmpeg(*source: str, given: bytes = b"") -> Sound:
    samples = output_of(
        "ffmpeg", "-v", "error", *source, "-ar", str(RATE), "-f", "f32le", "-", given=given
    )
    return np.frombuffer(samples, np.float32)


def spread(items: list[T], most: int) -> list[T]:
    return items[:: -(-len(items) // most)]


def klettres(folder: str, language: str, kinds: str = "syllab|alpha") -> Iterator[Utterance]:
    root = package("klettres-data") / "usr/share/klettres"
    pattern = rf'name="([^"]*)"\s+file="([^"]*/(?:{kinds})/[^"]*)"'
    for name, file in spread(re.findall(pattern, (root / folder / "sounds.xml").read_text()), 300):
        if (root / file).exists():
            text = name.lower()
            yield Utterance(f"klettres {folder}", text, phonemes(text, language), read(root / file))


def tuxpaint(language: str, most: int) -> Iterator[Utterance]:
    ending = f"_desc_{language}.ogg"
    for file in spread(sorted(package("tuxpaint-stamps-default").rglob("*" + ending)), most):
        names = file.with_name(file.name.replace(ending, ".txt"))
        found = names.exists() and re.search(rf"^{language}\.utf8=(.+)", names.read_text(), re.M)
        if found:
            yield Utterance(
                f"tuxpaint {language}", found[1], phonemes(found[1], language), read(file)
            )


def named_words(name: str, folder: str, language: str) -> Iterator[Utterance]:
    """Files that are named for what they say."""
    for file in sorted(package(name).rglob(f"{folder}/*.[ow]*")):
        text = file.stem.split("_")[-1]
        if text.isalpha() and len(text) < 12:
            yield Utterance(f"words {folder}", text, phonemes(text, language), read(file))


def fillets_lines(language: str) -> dict[str, str]:
    """What is said in each file of the game Fish Fillets."""
    scripts = sorted(package("fillets-ng-data").rglob(f"dialogs_{language}.lua"))
    pattern = r'dialogId\("([^"]*)", "[^"]*", "(.+)"\)(?:\s*dialogStr\("(.+)"\))?'
    found = re.findall(pattern, "\n".join(script.read_text() for script in scripts))
    return {name: translated or english for name, english, translated in found}


def fillets(language: str, most: int) -> Iterator[Utterance]:
    lines = fillets_lines(language)
    files = sorted(package(f"fillets-ng-data-{language}").rglob("*.ogg"))
    for file in spread(
        [file for file in files if len(lines.get(file.stem, "")) in range(2, 70)], most
    ):
        text = lines[file.stem]
        yield Utterance(f"fillets {language}", text, phonemes(text, language), read(file))


def asterisk(folder: str, language: str, most: int) -> Iterator[Utterance]:
    (script,) = package(f"asterisk-core-sounds-{folder}").rglob("core-sounds-*.txt.gz")
    (root,) = package(f"asterisk-core-sounds-{folder}-g722").glob("usr/share/asterisk/sounds/*")
    lines = re.findall(
        r"^([\w/-]+): ([^[(<*#\n]{2,90})$", gzip.decompress(script.read_bytes()).decode(), re.M
    )
    named = [(root / f"{name}.g722", text) for name, text in lines]
    coded = [(file.read_bytes(), text) for file, text in spread(named, most) if file.exists()]
    # G.722 has no header and two samples to a byte, so one run of ffmpeg decodes every file.
    joined = ffmpeg("-f", "g722", "-i", "-", given=b"".join(data for data, _ in coded))
    sounds = np.split(joined, np.cumsum([2 * len(data) for data, _ in coded]))
    for (_, text), sound in zip(coded, sounds, strict=False):
        yield Utterance(f"asterisk {folder}", text, phonemes(text, language), sound)


def gcin(voice: str) -> Iterator[Utterance]:
    """Mandarin syllables, in folders that are named in zhuyin."""
    for file in spread(sorted(package("gcin-voice").rglob(f"{voice}.ogg")), 300):
        letters = [ord(letter) - ord("ㄅ") for letter in file.parent.name if not letter.isdigit()]
        if letters[-1] >= ZHUYIN.index("a"):
            ipa = "".join(ZHUYIN[letter] for letter in letters).replace("ian", "ien")
            yield Utterance(f"gcin {voice}", file.parent.name, ipa.replace("uəŋ", "oŋ"), read(file))


def short_lines(language: str) -> list[str]:
    lines = fillets_lines(language).values()
    return [re.sub(r"[^\w ]", "", line) for line in lines if 25 < len(line) < 70]


def flite(voice: str, first_line: int) -> Iterator[Utterance]:
    for text in spread(short_lines("en")[first_line:], 40):
        sound = ffmpeg("-f", "lavfi", "-i", f"flite=text={text}:voice={voice}")
        yield Utterance(f"flite {voice}", text, phonemes(text, "en-us"), sound)


def espeak_voices() -> Iterator[Utterance]:
    rng = np.random.default_rng(1)
    for language in ["en", "en-us", "de", "es", "it", "fr"]:
        lines = short_lines(language[:2])
        for index in range(50):
            voice = language + (f"+{rng.choice(ESPEAK_VARIANTS)}" if index % 3 else "")
            vowels = ["ah", "ee", "oo", "aw", "eh"] if language[:2] == "en" else list("aeiou")
            syllables = [rng.choice(["", "", *"mmsptbdln"]) + rng.choice(vowels) for _ in range(5)]
            is_slow = index % 2 == 0
            text = " ".join(syllables) if is_slow else str(rng.choice(lines))
            pace, pitch = rng.integers(80, 130) if is_slow else 170, rng.integers(25, 85)
            wav = output_of("espeak-ng", f"-v{voice}", f"-s{pace}", f"-p{pitch}", "--stdout", text)
            yield Utterance("espeak", text, phonemes(text, language), read(io.BytesIO(wav)))


def training() -> Iterator[Utterance]:
    for language in ["cs", "de", "fr", "hu", "lt", "ml", "nb", "nl", "ru", "uk"]:
        yield from klettres(language, language)
    for language in ["en", "es", "fi", "nl", "sr", "sv"]:
        yield from named_words("ktuberling-data", language, language)
    for voice in ["British", "Classic", "Default", "Mobster", "Singer", "Surfer"]:
        yield from named_words("hedgewars-data", voice, "en" if voice == "British" else "en-us")
    yield from klettres("en", "en-us")
    for language in ["es", "ro", "ca", "bg", "fr", "ru", "lt"]:
        yield from tuxpaint(language, 320)
    yield from fillets("cs", 350)
    yield from fillets("nl", 200)
    for folder, language in [("en", "en-us"), ("es", "es-419"), ("fr", "fr"), ("ru", "ru")]:
        yield from asterisk(folder, language, 200)
    for voice in ["3", "5"]:
        yield from gcin(voice)
    for first_line, voice in enumerate(["awb", "rms", "slt", "kal16"]):
        yield from flite(voice, first_line)
    yield from espeak_voices()


def test_syllables() -> Iterator[Utterance]:
    """Syllables with one vowel, which their spelling gives."""
    for language in ["es", "it", "pt_BR", "tn"]:
        spoken = klettres(language, "es", "syllab")
        yield from (each for each in spoken if re.fullmatch("[^aeiou]*[aeiou]", each.text))


def test_speech() -> Iterator[Utterance]:
    yield from asterisk("it", "it", 150)
    yield from tuxpaint("el", 150)
    yield from klettres("en_GB", "en-gb")
