"""Zip archives, in memory only: a member's name is never used as a path."""

import io
import struct
import zipfile
import zlib

from .limits import Unreadable, check_members, check_unpacked

_DIRECTORY_ENTRY = b"PK\x01\x02"
_DAMAGE = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, NotImplementedError, OverflowError, ValueError)


def is_archive(data: bytes) -> bool:
    """Looks at the end too, because RisuAI puts a JPEG in front."""
    try:
        return data.startswith(b"PK\x03\x04") or zipfile.is_zipfile(io.BytesIO(data))
    except zipfile.BadZipFile:
        return True


def unpack(data: bytes) -> tuple[dict[str, bytes], bytes]:
    """The members by name, and whatever stands in front of the archive."""
    # Counted first, because zipfile takes seconds to list half a million members.
    check_members(data.count(_DIRECTORY_ENTRY))
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = [member for member in archive.infolist() if not member.filename.endswith("/")]
            check_unpacked(sum(member.file_size for member in members))
            files = {member.filename.replace("\\", "/"): _read(archive, member) for member in members}
            return files, data[: min((member.header_offset for member in members), default=0)]
    except Unreadable:
        raise
    except _DAMAGE as error:
        raise Unreadable("The archive is damaged or cut short. Download it again.") from error


def _read(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    # zipfile cannot bound what the other methods unpack.
    if member.flag_bits & 1 or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Unreadable("The archive has a password or an unusual compression. Save it as a plain zip.")
    with archive.open(member) as file:
        # With no size given, a member that lies about its own would be inflated whole.
        return file.read(member.file_size)


def pack(files: dict[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=1)
    return packed.getvalue()
