"""A real Dask scheduler and workers, started as docs/cluster.md says."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack

import dask

CERTIFICATE = "req -x509 -newkey rsa:3072 -noenc -days 3650 -subj /CN=gaoneng"
NO_DASHBOARD = ("--no-dashboard", "--dashboard-address", "127.0.0.1:0")


def make_certificate(folder):
    """Returns its two files."""
    folder.mkdir(parents=True, exist_ok=True)
    certificate, key = folder / "cluster.pem", folder / "cluster.key"
    command = ["openssl", *CERTIFICATE.split(), "-out", certificate, "-keyout", key]
    subprocess.run(command, check=True, capture_output=True)
    return certificate, key


def tls_settings(certificate, key):
    """Dask's configuration, for every role."""
    settings = {"require-encryption": True, "tls.ca-file": str(certificate)}
    for role in "client", "scheduler", "worker":
        settings |= {f"tls.{role}.cert": str(certificate), f"tls.{role}.key": str(key)}
    return {f"distributed.comm.{name}": value for name, value in settings.items()}


def write_settings(path, settings):
    """A file for DASK_CONFIG."""
    dask.config.set(settings, config=(nested := {}))
    path.write_text(json.dumps(nested))
    return path


class Processes(ExitStack):
    """Each has a folder of its own. Leaving the block kills them."""

    def scheduler(self, folder, address, *, prefix=(), **env):
        protocol, host, port = address.replace("//", "").split(":")
        options = ["--protocol", protocol, "--host", host, "--port", port]
        return self._dask(folder, ["scheduler", *options], prefix, env)

    def worker(self, folder, address, name, host="127.0.0.1", *, prefix=(), **env):
        """Without a nanny, so that one which is killed stays dead."""
        options = ["--host", host, "--name", name, "--nthreads", "1", "--no-nanny"]
        env = {"OMP_NUM_THREADS": "1", **env}  # as a nanny sets it
        return self._dask(folder, ["worker", address, *options], prefix, env)

    def start(self, command, **options):
        process = self.enter_context(subprocess.Popen(command, **options))
        self.callback(process.kill)
        return process

    def _dask(self, folder, arguments, prefix, env):
        folder.mkdir(parents=True, exist_ok=True)
        log = self.enter_context((folder / "log").open("ab"))
        return self.start(
            [*prefix, sys.executable, "-m", "dask", *arguments, *NO_DASHBOARD],
            cwd=folder,
            env={**os.environ, "GAONENG_HOME": "home", "DASK_TEMPORARY_DIRECTORY": ".", **env},
            stdout=log,
            stderr=log,
        )
