"""JupyterHub's own authenticator and spawner, held to the class and to its limits."""

import asyncio
import itertools
import os
import pwd
import random
import resource
from collections.abc import Callable
from pathlib import Path
from typing import Any

from jupyterhub.auth import PAMAuthenticator
from jupyterhub.spawner import LocalProcessSpawner

from hub.accounts import students
from hub.daemon import is_free
from hub.installation import LOOPBACK, Installation
from hub.processes import end_all, look_at, owned_by

SITE = Installation.running_this()
MAX_THREADS = 500
MAX_FILE_BYTES = 2 * 10**9
# A server binds its port seconds after the hub chose it. Taking turns below the range that Linux hands
# out keeps a class that logs in together from colliding.
_PORTS = itertools.cycle(random.SystemRandom().sample(range(20_000, 32_000), 12_000))


class ClassAuthenticator(PAMAuthenticator):
    async def authenticate(self, handler: Any, data: dict[str, str]) -> str | None:
        """Only students reach PAM, which would otherwise let anyone try passwords for root."""
        name = self.normalize_username(data["username"].strip())
        if name not in students(SITE):
            return None
        return await super().authenticate(handler, data | {"username": name})


class StudentSpawner(LocalProcessSpawner):
    @property
    def uid(self) -> int:
        return pwd.getpwnam(self.user.name).pw_uid

    def user_env(self, env: dict[str, str]) -> dict[str, str]:
        runtime = SITE.runtime / str(self.uid)  # short, because the kernels' sockets go here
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

        def confine() -> None:
            Path("/proc/self/oom_score_adj").write_bytes(b"500")  # if memory runs out, the hub goes last
            os.umask(0o077)
            for kind, limit in limits.items():
                resource.setrlimit(kind, (limit, limit))
            become_student()

        return confine

    def load_state(self, state: dict[str, Any]) -> None:
        """After a power cut the remembered process number may be somebody else's."""
        process = look_at(state.get("pid", 0))
        super().load_state(state if process and process.uid == self.uid else {})

    async def start(self) -> Any:
        if owned_by([self.uid]):  # left by a server that crashed
            await asyncio.to_thread(end_all, [self.uid])
        self.port = next(port for port in _PORTS if is_free(LOOPBACK, port))
        return await super().start()

    async def stop(self, now: bool = False) -> None:
        await super().stop(now)
        await asyncio.to_thread(end_all, [self.uid])
