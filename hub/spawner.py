"""Starting a student's server with limits on memory, threads and files, and stopping all that it ran."""

import asyncio
import itertools
import os
import pwd
import random
import resource
import socket
from collections.abc import Callable
from typing import Any

from jupyterhub.spawner import LocalProcessSpawner

from hub.installation import LOOPBACK, Installation
from hub.processes import find_process, kill_all, owned_by, rank_below_the_hub
from hub.system import is_free

MAX_THREADS = 500
MAX_FILE_BYTES = 2 * 10**9
# A server binds its port seconds after the hub chose it. So that nothing takes it meanwhile, each server gets
# the next of these, which are below the range that Linux hands out.
_PORTS = itertools.cycle(random.SystemRandom().sample(range(20_000, 32_000), 12_000))


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        probe.settimeout(0.1)
        return probe.connect_ex((LOOPBACK, port)) == 0


class StudentSpawner(LocalProcessSpawner):
    @property
    def uid(self) -> int:
        return pwd.getpwnam(self.user.name).pw_uid

    def user_env(self, env: dict[str, str]) -> dict[str, str]:
        # The kernels' sockets go here, and a socket's path must be short.
        runtime = Installation.from_environment().runtime / str(self.uid)
        runtime.mkdir(0o700, exist_ok=True)
        os.chown(runtime, self.uid, -1)
        return super().user_env(env) | {"SHELL": "/bin/bash", "JUPYTER_RUNTIME_DIR": str(runtime)}

    def make_preexec_fn(self, name: str) -> Callable[[], None]:
        become_student = super().make_preexec_fn(name)
        limits = {
            resource.RLIMIT_DATA: self.mem_limit,
            resource.RLIMIT_NPROC: MAX_THREADS,
            resource.RLIMIT_FSIZE: MAX_FILE_BYTES,
            resource.RLIMIT_CORE: 0,
        }

        def set_limits() -> None:
            rank_below_the_hub()
            os.umask(0o077)
            for kind, limit in limits.items():
                resource.setrlimit(kind, (limit, limit))
            become_student()

        return set_limits

    def load_state(self, state: dict[str, Any]) -> None:
        """After a power cut the saved process id may belong to another user."""
        process = find_process(state.get("pid", 0))
        super().load_state(state if process and process.uid == self.uid else {})

    async def start(self) -> Any:
        if owned_by([self.uid]):  # A server that crashed may have left its kernels running.
            await asyncio.to_thread(kill_all, [self.uid])
        self.port = next(port for port in _PORTS if is_free(LOOPBACK, port))
        address = await super().start()
        # JupyterHub's checks are up to five seconds apart. Waiting here makes its first one succeed.
        while await self.poll() is None and not is_listening(self.port):
            await asyncio.sleep(0.1)
        return address

    async def stop(self, now: bool = False) -> None:
        await super().stop(now)
        await asyncio.to_thread(kill_all, [self.uid])
