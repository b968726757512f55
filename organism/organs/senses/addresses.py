"""Which addresses may be fetched. Nothing here touches the network."""

from collections.abc import Sequence
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from organism.errors import BrainError

_NAT64 = ip_network("64:ff9b::/96")


def is_public(ip: IPv4Address | IPv6Address) -> bool:
    if isinstance(ip, IPv6Address):
        # These forms carry an IPv4 address, which is where the packets end up.
        translated = IPv4Address(ip.packed[-4:]) if ip in _NAT64 else None
        if inner := ip.ipv4_mapped or ip.sixtofour or translated:
            return is_public(inner)
        if ip.is_site_local:
            return False
    return ip.is_global and not ip.is_multicast and not ip.is_reserved


def check_host(host: str, ips: Sequence[str], private_hosts: Sequence[str]) -> None:
    """Refuse a host if any of the addresses that it resolves to is private."""
    if _name(host) in map(_name, private_hosts):
        return
    if not all(is_public(ip_address(ip)) for ip in ips):
        raise BrainError(
            f"{host} has a private address.",
            "To read it, add it to private_hosts under [research] in brain.toml.",
        )


def _name(host: str) -> str:
    return host.strip("[]").rstrip(".").casefold()
