"""Encryption with a passphrase: a line with the salt, then an age stream.

The stream is addressed to a key that scrypt derives from the passphrase. pyrage's own passphrase mode cannot stream,
and takes 512 MB or more for its scrypt, which a small host does not have."""

import hashlib
import os
import unicodedata
from pathlib import Path
from typing import IO, Any

import pyrage

from bot.domain.errors import BrokenFile, SoireeError

from .archive import DAMAGED, NEWER
from .progress import Report, Step, Watched

MARK = b"soiree-sealed "
_VERSION = b"1"
_HEADER = 256
# One of OWASP's settings. It takes 64 MB.
_SCRYPT = {"n": 1 << 16, "r": 8, "p": 2, "maxmem": 80 << 20}
_BECH32 = "qpzry9x8gf2tvdw0s3jn54khce6mua7l"
_PREFIX = "age-secret-key-"


def is_sealed(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(MARK)) == MARK


def seal(plain: Path, into: Path, passphrase: str, report: Report) -> None:
    salt = os.urandom(16).hex().encode()
    recipient = _identity(passphrase, salt).to_public()
    with plain.open("rb") as source, into.open("wb") as target:
        target.write(MARK + _VERSION + b" " + salt + b"\n")
        with _Pump(source, target, Step(report, "Encrypting", plain.stat().st_size)) as pump:
            pyrage.encrypt_io(pump, pump, [recipient])


def unseal(sealed: Path, into: Path, passphrase: str, report: Report) -> None:
    with sealed.open("rb") as source, into.open("wb") as target:
        version, _, salt = source.readline(_HEADER).removeprefix(MARK).strip().partition(b" ")
        if version.isdigit() and int(version) > int(_VERSION):
            raise BrokenFile(sealed.name, NEWER)
        with _Pump(source, target, Step(report, "Decrypting", sealed.stat().st_size)) as pump:
            try:
                pyrage.decrypt_io(pump, pump, [_identity(passphrase, salt)])
            except (pyrage.DecryptError, OSError) as error:
                if "No matching keys" in str(error):
                    raise SoireeError(
                        f"That is not the passphrase of {sealed.name}. Give the one that was set when it was made."
                    ) from None
                raise BrokenFile(sealed.name, DAMAGED) from None


class _Pump:
    """pyrage turns whatever its files raise into an error of its own, so the true one is kept and raised again."""

    def __init__(self, source: IO[bytes], target: IO[bytes], step: Step) -> None:
        self._source, self._target = Watched(source, step), target
        self._error: BaseException | None = None

    def read(self, size: int = -1) -> Any:
        return self._guarded(self._source.read, size)

    def write(self, data: bytes) -> Any:
        return self._guarded(self._target.write, data)

    def flush(self) -> None:
        self._guarded(self._target.flush)

    def _guarded(self, call: Any, *arguments: object) -> Any:
        try:
            return call(*arguments)
        except BaseException as error:
            self._error = self._error or error
            raise

    def __enter__(self) -> "_Pump":
        return self

    def __exit__(self, *_: object) -> None:
        if self._error:
            raise self._error from None


def _identity(passphrase: str, salt: bytes) -> Any:
    # Keyboards and systems differ in how they spell an accent.
    spelled = unicodedata.normalize("NFKC", passphrase.strip()).encode(errors="surrogateescape")
    return pyrage.x25519.Identity.from_str(_bech32(hashlib.scrypt(spelled, salt=salt, dklen=32, **_SCRYPT)))


def _bech32(key: bytes) -> str:
    """The only form in which pyrage takes a key (BIP 173)."""
    digits = [int.from_bytes(key) << 4 >> shift & 31 for shift in range(255, -1, -5)]
    check = 1
    for value in (*(ord(c) >> 5 for c in _PREFIX), 0, *(ord(c) & 31 for c in _PREFIX), *digits, *[0] * 6):
        top, check = check >> 25, (check & 0x1FFFFFF) << 5 ^ value
        for bit, term in enumerate((0x3B6A57B2, 0x26508E6D, 0x1EA119FA, 0x3D4233DD, 0x2A1462B3)):
            check ^= term * (top >> bit & 1)
    digits += [(check ^ 1) >> shift & 31 for shift in range(25, -1, -5)]
    return f"{_PREFIX}1{''.join(_BECH32[digit] for digit in digits)}".upper()
