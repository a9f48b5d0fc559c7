"""Machines of our own, each a network and mount namespace, on one switch. It needs Linux."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

from tests.cluster.processes import Processes

NETWORK = "10.77.0"
GIGABIT = "root tbf rate 1gbit burst 512kb latency 20ms"
INSIDE = "GAONENG_IN_NAMESPACE"


class Machine(NamedTuple):
    name: str
    host: str
    prefix: list[str]
    """Runs a command there."""


def run(command: str, prefix: list[str] | None = None) -> str:
    return subprocess.check_output([*(prefix or []), *command.split()], text=True)


def enter_own_network(module: str) -> None:
    """Start again in a new namespace, which reaches nothing else, and put a switch in it."""
    if not os.environ.get(INSIDE):
        os.environ[INSIDE] = "1"
        unshare = ["unshare", "--map-root-user", "--net", "--mount"]
        os.execvp("unshare", [*unshare, sys.executable, "-m", module, *sys.argv[1:]])
    run("ip link set lo up")
    run("ip link add name switch type bridge")
    run(f"ip address add {NETWORK}.1/24 dev switch")
    run("ip link set switch up")


def add_machine(processes: Processes, name: str, number: int, root: Path) -> Machine:
    """It has a gigabit link. Where we have `root`, it has only that folder's `name`."""
    holder = processes.start(["unshare", "--net", "--mount", "sleep", "infinity"])
    while Path(f"/proc/{holder.pid}/comm").read_text().strip() != "sleep":
        time.sleep(0.01)
    there, host = ["nsenter", f"--target={holder.pid}", "--net", "--mount"], f"{NETWORK}.{number}"
    run(f"ip link add name {name} type veth peer name eth0 netns {holder.pid}")
    run(f"ip link set {name} master switch up")
    run(f"tc qdisc add dev {name} {GIGABIT}")
    for command in ("link set lo up", f"address add {host}/24 dev eth0", "link set eth0 up"):
        run(f"ip {command}", there)
    run(f"tc qdisc add dev eth0 {GIGABIT}", there)
    (root / name).mkdir(exist_ok=True)
    subprocess.run([*there, "mount", "--bind", root / name, root], check=True)
    return Machine(name, host, [*there, "env", f"--chdir={root}"])


def set_link(machine: Machine, *, up: bool) -> None:
    run(f"ip link set {machine.name} {'up' if up else 'down'}")


def bytes_through(link: str) -> int:
    """Both ways. The link `switch` is this process's own."""
    (found,) = json.loads(run(f"ip -json -statistics link show {link}"))
    return int(found["stats64"]["rx"]["bytes"] + found["stats64"]["tx"]["bytes"])
