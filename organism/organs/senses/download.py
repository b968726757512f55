"""One HTTP download, held to the limits on address, size and time."""

import socket
import time
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import httpx2

from organism.errors import BrainError
from organism.organs.senses.addresses import check_host
from organism.settings import ResearchSettings

MAX_REDIRECTS = 5
_HEADERS = {"User-Agent": "organism-brain", "Accept-Encoding": "gzip"}

Resolver = Callable[[str], list[str]]


@dataclass(frozen=True)
class Download:
    data: bytes
    media_type: str
    charset: str | None


class StatusError(BrainError):
    def __init__(self, status: int) -> None:
        super().__init__(f"The server answered {status}.")
        self.status = status


def lookup(host: str) -> list[str]:
    found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))


def download(address: str, settings: ResearchSettings, resolve: Resolver) -> Download:
    deadline = time.monotonic() + settings.timeout_seconds
    try:
        url = httpx2.URL(address)
        for _ in range(MAX_REDIRECTS + 1):
            result = _hop(url, settings, resolve, deadline)
            if isinstance(result, Download):
                return result
            url = url.join(result)
    except (httpx2.TimeoutException, TimeoutError) as error:
        raise too_slow(settings) from error
    except socket.gaierror as error:
        raise BrainError("Its host was not found.", "Check the address and the network.") from error
    except (httpx2.InvalidURL, ValueError, OverflowError) as error:
        raise BrainError("It is not a valid web address.") from error
    except (httpx2.HTTPError, OSError, zlib.error) as error:
        raise BrainError(f"The download failed: {str(error)[:200].rstrip('.')}.") from error
    raise BrainError(f"It redirects more than {MAX_REDIRECTS} times.")


def too_slow(settings: ResearchSettings) -> BrainError:
    cause = f"It took over {settings.timeout_seconds:g} seconds."
    return BrainError(cause, "To wait longer, raise timeout_seconds under [research].")


def _hop(
    url: httpx2.URL, settings: ResearchSettings, resolve: Resolver, deadline: float
) -> Download | str:
    """The body, or where the server redirects to."""
    if url.scheme not in ("http", "https") or not url.host:
        raise BrainError("Only http and https addresses are read.")
    if url.userinfo:
        raise BrainError("An address with a password in it is not read, since it would be cited.")
    host = url.raw_host.decode("ascii")
    ips = resolve(host)
    check_host(url.host, ips, settings.private_hosts)
    failure: Exception = socket.gaierror()
    for tried, ip in enumerate(ips):
        if (left := deadline - time.monotonic()) <= 0:
            raise TimeoutError
        try:
            # Connect to the very address that was checked: a second lookup could give another.
            # A transport of our own also keeps out proxies, which would do their own lookup.
            with (
                httpx2.Client(transport=httpx2.HTTPTransport()) as client,
                client.stream(
                    "GET",
                    url.copy_with(host=ip),
                    headers={**_HEADERS, "Host": url.netloc.decode("ascii")},
                    extensions={"sni_hostname": host},
                    timeout=httpx2.Timeout(left, connect=left / min(len(ips) - tried, 2)),
                ) as response,
            ):
                if response.has_redirect_location:
                    return response.headers["location"]
                if not response.is_success:
                    raise StatusError(response.status_code)
                packing = response.headers.get("content-encoding", "").lower()
                data = _body(response.iter_raw(), packing, settings.max_bytes, deadline)
                media_type = response.headers.get("content-type", "").partition(";")[0]
                return Download(data, media_type.strip().lower(), response.charset_encoding)
        except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
            failure = error
    raise failure


def _body(chunks: Iterable[bytes], packing: str, limit: int, deadline: float) -> bytes:
    # Unpacked here, with a bound, because one small chunk can hold gigabytes.
    packed = packing in ("gzip", "x-gzip", "deflate")
    if not packed and packing not in ("", "identity"):
        raise BrainError("It is compressed in a way that was not asked for.")
    unpacker = zlib.decompressobj(zlib.MAX_WBITS | 32)
    data, received = bytearray(), 0
    for chunk in chunks:
        received += len(chunk)
        data += unpacker.decompress(chunk, limit + 1 - len(data)) if packed else chunk
        if max(received, len(data)) > limit:
            cause = f"It is larger than {limit:,} bytes."
            raise BrainError(cause, "To read it, raise max_bytes under [research].")
        if time.monotonic() > deadline:
            raise TimeoutError
    return bytes(data)
