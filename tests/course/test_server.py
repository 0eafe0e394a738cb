import asyncio
import json
import socket
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from jupyter_client.session import Session
from jupyterlab.labapp import LabApp
from tornado.httpclient import AsyncHTTPClient
from tornado.websocket import websocket_connect

from helpers.course.server import CAN_ENCRYPT, lab

# Loaded by the server as its configuration, to note the real socket's option whenever a message arrives.
WATCHER = """
import pathlib, socket
from jupyter_server.services.kernels.websocket import KernelWebsocketHandler as Handler

def on_message(self, message, original=Handler.on_message, note=pathlib.Path(__file__).with_name("nodelay")):
    option = self.ws_connection.stream.socket.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
    note.write_text(str(bool(option)))
    original(self, message)

Handler.on_message = on_message
"""


async def ask_kernel(runtime, code):
    """Wait for the server, then run `code` as a browser would. Returns the start page and the output."""
    client = AsyncHTTPClient(force_instance=True)
    while True:
        try:
            server = json.loads(next(runtime.glob("jpserver-*.json")).read_bytes())
            socket.create_connection(("127.0.0.1", server["port"])).close()
            break
        except (StopIteration, ValueError, OSError):
            await asyncio.sleep(0.1)
    assert server["hostname"] == "127.0.0.1"
    host, token = f"127.0.0.1:{server['port']}", f"?token={server['token']}"
    start = await client.fetch(f"http://{host}/{token}", follow_redirects=False, raise_error=False)
    reply = await client.fetch(f"http://{host}/api/kernels{token}", method="POST", body='{"path": ""}')
    channels = await websocket_connect(
        f"ws://{host}/api/kernels/{json.loads(reply.body)['id']}/channels{token}"
    )
    request = Session().msg("execute_request", {"code": code, "silent": False}) | {"channel": "shell"}
    await channels.write_message(json.dumps(request, default=str))
    while (message := json.loads(await channels.read_message()))["msg_type"] not in (
        "execute_result",
        "error",
    ):
        pass
    channels.close()
    while await channels.read_message() is not None:
        pass
    return start.headers["Location"], message["content"]


def test_lab_serves_the_course_with_its_own_kernel_and_no_delay(tmp_path, monkeypatch, rival_kernel, capfd):
    for kind in ("CONFIG", "RUNTIME", "DATA"):
        monkeypatch.setenv(f"JUPYTER_{kind}_DIR", str(tmp_path))
    (tmp_path / "jupyter_server_config.py").write_text(WATCHER, encoding="utf-8")
    folder = tmp_path / "my course"
    command = [sys.executable, "-m", "helpers.course", "lab", folder, "--no-browser", "--allow-root"]
    code = "import os, sys; str((sys.prefix, os.getcwd(), os.get_exec_path()[0]))"
    with subprocess.Popen([*command, "--port", "0"]) as server:
        try:
            start, answer = asyncio.run(asyncio.wait_for(ask_kernel(tmp_path, code), 90))
        finally:
            server.terminate()
    assert start.startswith("/lab/tree/00-start-here.ipynb")
    assert answer["data"]["text/plain"] == repr(str((sys.prefix, str(folder), sysconfig.get_path("scripts"))))
    assert (tmp_path / "nodelay").read_text(encoding="utf-8") == "True"
    assert not (CAN_ENCRYPT and "without encryption" in capfd.readouterr().err)


@pytest.mark.parametrize(
    ("given", "replaced"),
    [("--ip=localhost", "ip"), ("--ServerApp.ip=localhost", "ip"), ("--notebook-dir=.", "root_dir")],
)
def test_the_users_setting_replaces_ours(monkeypatch, given, replaced):
    passed = []
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(LabApp, "launch_instance", passed.extend)
    lab(Path(), [given])
    assert [each for each in passed if each == given or f".{replaced}=" in each] == [given]
