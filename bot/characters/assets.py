"""The pictures and other files that a V3 card lists, and how each container addresses them."""

import base64
import binascii
import mimetypes
import re
from pathlib import PurePosixPath

from bot.domain.errors import SoireeError

from .limits import MAX_UNPACKED
from .parsing import Json

OWN_PICTURE = "ccdefault:"
IN_ARCHIVE = "embeded://"  # The specification's spelling.
IN_PNG = "__asset:"

_ADDRESS = re.compile(r"(?:embedd?ed://|__asset:)(.+)", re.DOTALL)
_PLAIN_PATH = re.compile(r"(?:\w[\w .()-]*/)*\w[\w .()-]*", re.ASCII)


def listed(data: Json) -> list[Json]:
    assets = data.get("assets")
    return [asset for asset in assets if isinstance(asset, dict)] if isinstance(assets, list) else []


def path_of(asset: Json) -> str | None:
    address = _ADDRESS.fullmatch(str(asset.get("uri")))
    return address[1] if address else None


def _content(asset: Json, files: dict[str, bytes]) -> bytes | None:
    """Web addresses are never fetched."""
    uri = str(asset.get("uri"))
    if not uri.startswith("data:"):
        path = path_of(asset)
        return files.get(path) if path else None
    try:
        return base64.b64decode(uri.partition(",")[2].encode() + b"==")
    except binascii.Error:
        return None


def _main_icon(data: Json) -> Json | None:
    return next((asset for asset in listed(data) if (asset.get("type"), asset.get("name")) == ("icon", "main")), None)


def find_icon(data: Json, files: dict[str, bytes]) -> bytes | None:
    icon = _main_icon(data) or next((asset for asset in listed(data) if asset.get("type") == "icon"), None)
    return _content(icon, files) if icon else None


def release_icon(data: Json, files: dict[str, bytes]) -> None:
    """Drop the card's copy of what has become the portrait, so that a new portrait leaves no old one behind."""
    icon = _main_icon(data)
    if icon and _content(icon, files):
        path, icon["uri"] = path_of(icon), OWN_PICTURE
        if path and path not in map(path_of, listed(data)):
            del files[path]


def set_icon(data: Json, uri: str, ending: str) -> None:
    icon = _main_icon(data)
    if icon and icon.get("uri") != OWN_PICTURE:
        icon["name"], icon = "original", None  # A web address, kept for apps that fetch it.
    if icon is None:
        icon = {"type": "icon", "name": "main"}
        data["assets"] = [icon, *listed(data)]
    icon.update(uri=uri, ext=ending)


def data_uri(content: bytes, ending: str) -> str:
    kind = mimetypes.guess_type(f"asset.{ending}")[0] or "application/octet-stream"
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def inline(data: Json, files: dict[str, bytes]) -> None:
    """Put each listed file into its own address, since bare JSON has nowhere else for it."""
    embedded = [(asset, path) for asset in listed(data) if (path := path_of(asset)) and path in files]
    if sum(len(files[path]) for _, path in embedded) > MAX_UNPACKED:
        raise SoireeError("The card's assets are too large for JSON. Export it as CHARX.")
    for asset, path in embedded:
        asset["uri"] = data_uri(files[path], PurePosixPath(path).suffix[1:])


def rehouse(data: Json, files: dict[str, bytes], scheme: str, longest: int) -> dict[str, bytes]:
    """The files under paths that are safe to unpack anywhere, with the card's addresses changed to match."""
    housed: dict[str, bytes] = {}
    addresses: dict[str, str] = {}
    for number, (path, content) in enumerate(files.items()):
        home = path
        if len(path) > longest or not _PLAIN_PATH.fullmatch(path):
            ending = re.sub(r"[^.\w]", "", PurePosixPath(path).suffix, flags=re.ASCII)[:8]
            while home in files or home in housed:
                home, number = f"assets/other/{number}{ending}", number + len(files)
        housed[home], addresses[path] = content, scheme + home
    for asset in listed(data):
        if (old := path_of(asset)) and old in addresses:
            asset["uri"] = addresses[old]
    return housed
