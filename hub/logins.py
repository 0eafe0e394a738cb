"""What an instructor does to one student's login or server, by command or from the class page."""

from contextlib import suppress
from urllib.error import HTTPError

from hub import accounts
from hub.daemon import call_api
from hub.installation import Installation
from hub.processes import kill_all
from hub.system import HubError, wait_until

TIMEOUT_SECONDS = 90


def stop_server(site: Installation, name: str) -> None:
    """JupyterHub answers before a slow server has stopped, so this waits until it has gone."""

    def is_stopped() -> bool:
        if not (server := (call_api(site, f"users/{name}") or {}).get("servers", {}).get("")):
            return True
        if not server["pending"]:  # JupyterHub fails to stop a server that is starting.
            with suppress(HTTPError):  # It may have begun to start or stop since.
                call_api(site, f"users/{name}/server", "DELETE")
        return False

    if not wait_until(is_stopped, TIMEOUT_SECONDS):
        raise HubError(f"{name}'s server is still starting or stopping. Try again in a minute.")


def restart_server(site: Installation, name: str) -> None:
    stop_server(site, name)
    with suppress(HTTPError):  # The student's own browser may have asked first.
        call_api(site, f"users/{name}/server", "POST")


def end_logins(site: Installation, name: str) -> None:
    """Deleting the hub's record of a user ends their cookies and tokens. The account and its files stay."""

    def is_forgotten() -> bool:
        stop_server(site, name)
        with suppress(HTTPError):  # An open tab may have started the server again.
            call_api(site, f"users/{name}", "DELETE")
        return call_api(site, f"users/{name}") is None

    if not wait_until(is_forgotten, TIMEOUT_SECONDS):
        raise HubError(f"{name}'s logins could not be ended. Try again in a minute.")
    kill_all([accounts.users(site)[name].pw_uid])


def new_password(site: Installation, name: str) -> str:
    """The password changes first, so that nobody can log in with the old one meanwhile."""
    password = accounts.give_passwords(site, [name])[name]
    try:
        end_logins(site, name)
    except (HubError, OSError) as error:
        raise HubError(f"{name}'s password is now {password}, but an old login may live. {error}") from None
    return password
