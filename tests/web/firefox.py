"""Debian's own Firefox, driven through Marionette. Playwright needs a patched one."""

import json
import shutil
import socket
import subprocess
from contextlib import contextmanager

import pytest

from tests.web.serving import eventually

PREFERENCES = {"marionette.port": 0, "media.autoplay.default": 0, "network.proxy.type": 0}


class Firefox:
    def __init__(self, stream):
        self._stream = stream
        self._receive()  # its greeting
        self.call("NewSession")

    def _receive(self):
        length = b"".join(iter(lambda: self._stream.read(1) or b":", b":"))
        return json.loads(self._stream.read(int(length)))

    def call(self, command, **parameters):
        message = json.dumps([0, 0, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        *_, error, result = self._receive()
        assert not error, error
        return result

    def evaluate(self, expression):
        """`$` finds an element."""
        script = f"const $ = (selector) => document.querySelector(selector); return {expression}"
        return self.call("ExecuteScript", script=script, args=[])["value"]

    def until(self, expression):
        return eventually(lambda: self.evaluate(expression))

    def type(self, text):
        keys = [{"type": way, "value": key} for key in text for way in ("keyDown", "keyUp")]
        self.call("PerformActions", actions=[{"type": "key", "id": "keys", "actions": keys}])

    def choose(self, *paths):
        (element,) = self.until("$('input[type=file]')").values()
        self.call("ElementSendKeys", id=element, text="\n".join(map(str, paths)))


@contextmanager
def firefox(profile):
    if not (path := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.fail("Firefox was not found; install it, or run scripts/test")
    profile.mkdir()
    lines = (f'user_pref("{name}", {value});\n' for name, value in PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    told = profile / "MarionetteActivePort"
    with subprocess.Popen([path, "--headless", "--marionette", "--profile", profile]) as process:
        try:
            port = int(eventually(lambda: told.exists() and told.read_text()))
            with (
                socket.create_connection(("127.0.0.1", port)) as link,
                link.makefile("rwb") as stream,
            ):
                yield Firefox(stream)
        finally:
            process.kill()
