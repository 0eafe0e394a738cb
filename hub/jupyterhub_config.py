"""The hub's configuration. To add to it, put a local_config.py in the installation's private/ folder."""

from urllib.parse import urlencode

from hub.installation import ONE_THREAD
from hub.parts import SITE, ClassAuthenticator, StudentSpawner

c = get_config()  # type: ignore[name-defined]  # noqa: F821
settings = SITE.settings
idle_seconds = max(1, round(60 * settings.idle_minutes))
look_every = max(1, min(300, idle_seconds // 10))

# The database, the cookie secret and the log are in private/. The proxy's token is made at each start.
c.JupyterHub.bind_url = settings.url
c.JupyterHub.ssl_cert, c.JupyterHub.ssl_key = settings.certificate, settings.key
c.JupyterHub.hub_bind_url = SITE.api_url("hub")
c.ConfigurableHTTPProxy.api_url = SITE.api_url("proxy")
c.JupyterHub.cookie_max_age_days = 1
c.JupyterHub.last_activity_interval = look_every

c.JupyterHub.authenticator_class = ClassAuthenticator
c.PAMAuthenticator.allowed_groups = {SITE.group}
c.PAMAuthenticator.executor_threads = 16  # a wrong password holds one for three seconds
c.Authenticator.delete_invalid_users = True

c.JupyterHub.spawner_class = StudentSpawner
c.Spawner.cmd = [str(SITE.env / "bin/jupyterhub-singleuser")]
c.Spawner.args = [f"--MappingKernelManager.cull_idle_timeout={idle_seconds}"]
c.Spawner.disable_user_config = True
c.Spawner.mem_limit = settings.memory_mb * 10**6
c.Spawner.http_timeout = c.Spawner.start_timeout = 300  # a whole class may log in at once
c.Spawner.interrupt_timeout = c.Spawner.term_timeout = 10
c.Spawner.poll_interval = 5
c.Spawner.env_keep = []
c.Spawner.environment = ONE_THREAD | {
    "PATH": f"{SITE.env}/bin:/usr/local/bin:/usr/bin:/bin",
    "LANG": "C.UTF-8",
    "MALLOC_ARENA_MAX": "1",  # or each thread keeps its own pool of freed memory
    "GIT_CONFIG_SYSTEM": str(SITE.gitconfig),
    "NBGITPULLER_DEPTH": "0",
    "JUPYTERHUB_ACTIVITY_INTERVAL": str(look_every),
    "MATRIX_OLS_EXCHANGE": lambda spawner: str(SITE.exchange / spawner.user.name),
}
c.Spawner.default_url = "/git-pull?" + urlencode(
    {
        "repo": SITE.lessons,
        "branch": "main",
        "targetpath": "lessons",
        "urlpath": "lab/tree/lessons/00-start-here.ipynb",
    }
)

culler = ["-m", "jupyterhub_idle_culler", f"--timeout={idle_seconds}", f"--cull-every={look_every}"]
watcher = {"PYTHONPATH": str(SITE.course), "MATRIX_OLS_HUB": str(SITE.prefix)}
c.JupyterHub.services = [
    {"name": "culler", "command": [str(SITE.python), *culler]},
    {"name": "memory-cap", "command": [str(SITE.python), "-m", "hub.processes"], "environment": watcher},
    {"name": "instructor", "api_token": SITE.token.read_text(encoding="utf-8")},
]
looking = ["list:users", "read:users:activity", "read:servers"]
c.JupyterHub.load_roles = [
    {"name": "culler", "services": ["culler"], "scopes": [*looking, "delete:servers"]},
    {"name": "instructor", "services": ["instructor"], "scopes": [*looking, "delete:users"]},
]

if (local := SITE.private / "local_config.py").exists():
    exec(local.read_text(encoding="utf-8"))
