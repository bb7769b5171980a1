"""A real sshd on loopback, with keys that are made for it and thrown away."""

import getpass
import os
import shlex
import shutil
import socket
import subprocess
import time
from contextlib import suppress
from pathlib import Path

SSHD = shutil.which("sshd", path="/usr/sbin:/usr/local/sbin")


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "It never happened"
        time.sleep(0.02)


def write_program(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


def processes_with(variable):
    """The command lines, by process id, of all that have this NAME=VALUE in their environment."""
    found = {}
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if variable.encode() in (folder / "environ").read_bytes().split(b"\0"):
                found[int(folder.name)] = (folder / "cmdline").read_text().split("\0")
    return found


class Server:
    """`env` has an ssh in its PATH that is the system's, with this server's config for the user's.

    Each login first runs the file `profile`, as a shell would.
    """

    def __init__(self, folder, bin_dir):
        self.folder = folder
        self.profile = folder / "profile"
        self.profile.touch()
        self.mark = f"GPUARITH_TEST_LOGIN={folder}"
        for key in ("host_key", "user_key"):
            subprocess.run(
                ["ssh-keygen", "-qN", "", "-t", "ed25519", "-f", folder / key], check=True
            )
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.device = f"ssh://{getpass.getuser()}@127.0.0.1:{self.port}/cpu"
        self._configure_client()
        self.process = self._start(bin_dir)

    def _configure_client(self):
        folder = self.folder
        host_key = (folder / "host_key.pub").read_text()
        (folder / "known_hosts").write_text(f"[127.0.0.1]:{self.port} {host_key}")
        (folder / "config").write_text(
            f"Host lab stranger keyless\n HostName 127.0.0.1\n Port {self.port}\n"
            "Host lab\n RequestTTY force\n RemoteCommand false\n"
            "Host stranger\n UserKnownHostsFile /dev/null\n"
            "Host keyless\n PubkeyAuthentication no\n"
            f"Host *\n IdentityFile {folder}/user_key\n IdentitiesOnly yes\n BatchMode yes\n"
            f" UserKnownHostsFile {folder}/known_hosts\n GlobalKnownHostsFile /dev/null\n"
            " KexAlgorithms curve25519-sha256\n"
        )
        ssh = shlex.join([shutil.which("ssh"), "-F", str(folder / "config")])
        write_program(folder / "bin" / "ssh", f'exec {ssh} "$@"')
        self.env = {"PATH": f"{folder}/bin:{os.environ['PATH']}"}

    def _start(self, bin_dir):
        folder = self.folder
        login = f'. {self.profile}; eval "$SSH_ORIGINAL_COMMAND"'
        (folder / "banner").write_text("Authorised users only\n")
        (folder / "sshd_config").write_text(
            f"ListenAddress 127.0.0.1:{self.port}\nHostKey {folder}/host_key\nPidFile none\n"
            f"AuthorizedKeysFile {folder}/user_key.pub\nStrictModes no\nUsePAM no\n"
            "AuthenticationMethods publickey\nDisableForwarding yes\nPermitUserRC no\n"
            f"Banner {folder}/banner\nForceCommand {login}\n"
            f'SetEnv {self.mark} HOME={folder} "PATH={bin_dir}:/usr/bin:/bin"\n'
        )
        if os.geteuid() == 0:
            Path("/run/sshd").mkdir(exist_ok=True)
        log = folder / "log"
        process = subprocess.Popen([SSHD, "-D", "-f", folder / "sshd_config", "-E", log])
        wait_until(lambda: process.poll() or (log.exists() and "listening" in log.read_text()))
        assert process.poll() is None, log.read_text()
        return process

    def remote_processes(self):
        return processes_with(self.mark)

    def close(self):
        self.process.terminate()
        self.process.wait()
