"""Fetching from an address that a provider gave. It must not be able to reach into the operator's network."""

import ipaddress
import socket
import urllib.request

import aiohttp
from aiohttp.abc import ResolveResult
from yarl import URL

MOST_REDIRECTS = 3


class OutOfBounds(Exception):
    """The address is neither on the provider's own server nor public and https."""


async def fetch(url: URL, own: URL, most: int) -> bytes | None:
    """None if it cannot be had. Reading stops once there are more than `most` bytes."""
    url = own.join(url)
    try:
        for _ in range(MOST_REDIRECTS + 1):
            connector = aiohttp.TCPConnector(resolver=await _resolver(url, own))
            # Not `trust_env`, which would also send the passwords in the operator's .netrc.
            async with (
                aiohttp.ClientSession(connector=connector, proxy=_proxy(url), raise_for_status=True) as session,
                session.get(url, allow_redirects=False) as response,
            ):
                if response.status < 300:
                    return await _read(response, most)
                url = url.join(URL(response.headers.get("Location", "")))
    except (aiohttp.ClientError, OSError):
        pass
    return None


class _PublicOnly(aiohttp.ThreadedResolver):
    def __init__(self, host: str) -> None:
        super().__init__()
        self._host = host

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_UNSPEC
    ) -> list[ResolveResult]:
        found = await super().resolve(host, port, family)
        # Any other name is the operator's proxy.
        if host == self._host and not all(_is_public(each["host"]) for each in found):
            raise OutOfBounds
        return found


async def _resolver(url: URL, own: URL) -> _PublicOnly | None:
    """It checks again when the connection is made, since a name can be given another address meanwhile."""
    if own.host and (url.scheme, url.host, url.port) == (own.scheme, own.host, own.port):
        return None
    # aiohttp may trim a name's final dots, and the resolver would then not know it.
    if url.scheme != "https" or not url.raw_host or url.raw_host.endswith("."):
        raise OutOfBounds
    resolver = _PublicOnly(url.raw_host)
    await resolver.resolve(url.raw_host)  # aiohttp does not ask it about a number, or behind a proxy.
    return resolver


def _is_public(address: str) -> bool:
    parsed = ipaddress.ip_address(address)
    return (getattr(parsed, "ipv4_mapped", None) or parsed).is_global


def _proxy(url: URL) -> str | None:
    return None if urllib.request.proxy_bypass(url.host or "") else urllib.request.getproxies().get(url.scheme)


async def _read(response: aiohttp.ClientResponse, most: int) -> bytes:
    body = bytearray()
    while len(body) <= most and (chunk := await response.content.readany()):
        body += chunk
    return bytes(body)
