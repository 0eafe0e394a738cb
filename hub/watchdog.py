"""The `watch` command, which starts the hub again if it dies, and the systemd unit that runs it."""

import time

from hub import daemon
from hub.installation import Installation
from hub.system import one_at_a_time

# systemd runs only `watch`, so `stop` and `restart` work the same with the unit as without it.
SYSTEMD_UNIT = """\
[Unit]
Description=JupyterHub in {site.prefix}
Wants=network-online.target
After=network-online.target

[Service]
WorkingDirectory={site.course}
ExecStart={site.python} -m hub watch --prefix {site.prefix}
ExecStop={site.python} -m hub stop --prefix {site.prefix}
Restart=on-failure
RestartSec=10
TimeoutStopSec=150
TasksMax=infinity
OOMPolicy=continue

[Install]
WantedBy=multi-user.target
"""


def has_died(site: Installation) -> bool:
    """`stop` removes the file of the process id, and a crash leaves it."""
    return site.pid_file.exists() and not daemon.hub_pid(site)


def watch(site: Installation) -> None:
    with one_at_a_time(site.private):
        daemon.start(site)
    while True:
        time.sleep(2)
        if has_died(site):
            with one_at_a_time(site.private):
                if has_died(site):  # A command may have been in the middle of a restart.
                    print("The hub has died. Starting it again.", flush=True)
                    daemon.start(site)
