"""`optiscope serve`: `panel serve` on the installed app, with safe defaults."""

import socket
import sys
from argparse import Namespace
from ipaddress import ip_address
from pathlib import Path

import psutil
import segno
from panel.command import main as panel

from optiscope.app.cli.options import lessons_folder
from optiscope.app.hosting import hosting
from optiscope.app.lesson import lessons
from optiscope.surfaces import SettingError

APP = Path(__file__).parents[1]
LOOPBACK, EVERYWHERE = "127.0.0.1", "0.0.0.0"
VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "wg", "tailscale")
LARGEST_MESSAGE = 4_000_000  # bytes; room for an upload


def local_addresses() -> list[str]:
    """This machine's addresses on its networks, those of real adapters first."""
    up = {name for name, adapter in psutil.net_if_stats().items() if adapter.isup}
    found = [
        (name.lower().startswith(VIRTUAL), each.address)
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in up and each.family == socket.AF_INET and not ip_address(each.address).is_loopback
    ]
    return [address for _, address in sorted(found)]


def panel_arguments(options: Namespace) -> list[str]:
    """Also records where a class can join."""
    if not 0 < options.port < 2**16:
        raise SettingError(f"The port must be from 1 to 65535, not {options.port}.")
    address = options.address or (EVERYWHERE if options.classroom else LOOPBACK)
    own = local_addresses() if address == EVERYWHERE else [address]
    path = f"/{options.prefix.strip('/')}/app".replace("//", "/")
    hosting.addresses = (
        [f"http://{host}:{options.port}{path}" for host in own or [LOOPBACK]] if options.classroom else []
    )
    names = ["localhost", LOOPBACK, *own, socket.gethostname(), f"{socket.gethostname()}.local"]
    origins = [f"{name}:{options.port}" for name in names] + options.public_host
    flags = {"address": address, "port": options.port, "prefix": options.prefix, "num-procs": options.processes}
    flags |= {"websocket-max-message-size": LARGEST_MESSAGE}
    return [
        *(f"--{name}={value}" for name, value in flags.items()),
        *(f"--allow-websocket-origin={origin}" for origin in origins),
        *["--show"] * options.show,
    ]


def main(options: Namespace) -> None:
    hosting.lessons = lessons_folder(options)
    for fault in lessons(hosting.lessons)[1]:
        print(f"Lesson left out: {fault}", file=sys.stderr)
    sys.argv = ["panel", "serve", str(APP), *panel_arguments(options)]
    if hosting.addresses:
        segno.make_qr(hosting.addresses[0]).terminal(compact=True)
        print(
            f"The class can join at {' or '.join(hosting.addresses)}\nAnyone on this network can: there is no login.",
            flush=True,
        )
    panel()
