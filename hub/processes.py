"""Finding and killing students' processes. Run as a program, it holds each student to the memory cap."""

import os
import signal
import time
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from hub.accounts import members
from hub.installation import Installation


class Process(NamedTuple):
    mb: float
    pid: int
    uid: int


def find_process(pid: int) -> Process | None:
    """None if it has ended. Memory is what the process holds itself, without the shared libraries."""
    try:
        lines = Path(f"/proc/{pid}/status").read_bytes().split(b"\n")
    except OSError:
        return None
    status = {key: value.split() for key, _, value in (line.partition(b":") for line in lines)}
    if status[b"State"][0] == b"Z" and status[b"Threads"] == [b"1"]:
        return None
    kib = sum(int(status.get(key, [b"0"])[0]) for key in (b"RssAnon", b"RssShmem", b"VmSwap"))
    return Process(kib * 1024 / 1e6, pid, int(status[b"Uid"][0]))


def owned_by(uids: Collection[int]) -> list[Process]:
    found = (find_process(int(name)) for name in os.listdir("/proc") if name.isdigit())
    return [process for process in found if process and process.uid in uids]


def rank_below_the_hub() -> None:
    """When memory runs out, Linux then ends this process and its children before the hub."""
    Path("/proc/self/oom_score_adj").write_bytes(b"500")


def kill(pid: int) -> None:
    with suppress(ProcessLookupError):
        os.kill(pid, signal.SIGKILL)


def kill_all(uids: Collection[int]) -> None:
    for _ in range(50):
        if not (left := owned_by(uids)):
            return
        for process in left:
            kill(process.pid)
        time.sleep(0.1)


def over_the_cap(processes: list[Process], cap_mb: float) -> Iterator[Process]:
    """For each user, the largest processes that must end for the rest to fit under the cap."""
    kept: dict[int, float] = defaultdict(float)
    for process in sorted(processes):
        kept[process.uid] += process.mb
        if kept[process.uid] > cap_mb:
            yield process


def enforce_memory_cap(site: Installation) -> None:
    """The spawner's limit is for each process, so it would not stop a cell that starts many."""
    cap_mb = 2 * site.settings.memory_mb
    while True:
        names = {user.pw_uid: name for name, user in members(site).items()}
        for process in over_the_cap(owned_by(names), cap_mb):
            kill(process.pid)
            student = names[process.uid]
            print(f"{student} went over {cap_mb} MB in all: ended process {process.pid}", flush=True)
        time.sleep(1)


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        enforce_memory_cap(Installation.from_environment())
