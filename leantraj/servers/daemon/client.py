"""Running a command in the project's daemon, or in this process if no daemon is available."""

import os
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from leantraj._util.terminal import print_notice
from leantraj.core.errors import LeantrajError
from leantraj.lean.project import find_project_root
from leantraj.servers.daemon.address import (
    KEEP_WARM,
    PACKAGE,
    SOCKET_SUFFIX,
    compute_address,
    get_private_directory,
    try_lock,
)
from leantraj.servers.daemon.messages import (
    Command,
    Request,
    Response,
    encode_message,
    read_message,
)

DEFAULT_IDLE_SECONDS, MAX_IDLE_SECONDS = 600.0, 604_800.0
#: How long an interrupted client waits for its command to stop Lean and restore the terminal.
CANCEL_TIMEOUT_SECONDS = 5.0


def dispatch_command(
    command: Command,
    *,
    toolchain: str | None = None,
    timeout: float | None = None,
    grace_seconds: float = 0.0,
) -> None:
    """The command prints its own output. Its errors are raised here."""
    directory, idle_seconds = Path.cwd(), _get_idle_seconds()
    if toolchain and Path(toolchain).is_dir():
        toolchain = str(Path(toolchain).resolve())
    root = find_project_root(Path(command.file or directory))
    if idle_seconds and (address := _find_address(root, toolchain, timeout)):
        with try_lock(address) as is_free:
            if is_free:
                request = Request(
                    command=command,
                    directory=str(directory),
                    environment=dict(os.environ),
                    encoding=sys.stdout.encoding,
                    toolchain=toolchain,
                    timeout=timeout,
                    idle_seconds=idle_seconds,
                    grace_seconds=grace_seconds,
                )
                return _send_request(_open_connection(address) or _start_daemon(address), request)
    from leantraj.api.session import Session
    from leantraj.servers.daemon.commands import run_command

    with Session(toolchain=toolchain, timeout=timeout) as session:
        run_command(session, command)


def stop_daemons() -> tuple[int, int]:
    """End the user's daemons. Returns how many were stopped, and how many are busy."""
    stopped_count = busy_count = 0
    for address in get_private_directory().glob(f"*{SOCKET_SUFFIX}") if os.name == "posix" else ():
        with try_lock(address) as is_free:
            busy_count += not is_free
            if is_free and (connection := _open_connection(address)):
                _send_request(connection, None)
                stopped_count += 1
    return stopped_count, busy_count


def _get_idle_seconds() -> float:
    value = os.environ.get(KEEP_WARM) or DEFAULT_IDLE_SECONDS
    with suppress(ValueError):
        if 0 <= float(value) <= MAX_IDLE_SECONDS:
            return float(value)
    raise LeantrajError(
        f"{KEEP_WARM} is {value!r}. Set it to seconds, from 0 to {MAX_IDLE_SECONDS:.0f}, or "
        f"unset it."
    )


def _find_address(*identity: object) -> Path | None:
    if os.name != "posix":
        return None
    try:
        address = compute_address(*identity)
    except LeantrajError as error:
        print_notice(str(error))
        return None
    # The shortest limit that systems put on a socket's path.
    return address if len(bytes(address)) < 104 else None


def _open_connection(address: Path) -> socket.socket | None:
    connection = socket.socket(socket.AF_UNIX)
    if connection.connect_ex(str(address)) == 0:
        return connection
    connection.close()
    address.unlink(missing_ok=True)
    return None


def _start_daemon(address: Path) -> socket.socket:
    """The socket listens before the daemon runs, so there is nothing to wait for."""
    with socket.create_server(str(address), family=socket.AF_UNIX) as listener:
        subprocess.Popen(
            [sys.executable, "-m", "leantraj.servers.daemon.server"],
            stdin=listener.fileno(),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            cwd=PACKAGE.parent,
            start_new_session=True,
        )
        connection = socket.socket(socket.AF_UNIX)
        connection.connect(str(address))
    return connection


def _send_request(connection: socket.socket, request: Request | None) -> None:
    """`None` stops the daemon. Disconnecting cancels a command, so a killed client stops Lean."""
    with connection, connection.makefile("rb") as replies:
        try:
            socket.send_fds(connection, [b"\0"], [0, 1, 2])
            connection.sendall(encode_message(request))
            response: Response = read_message(replies, Response)
        except EOFError, ConnectionError:
            raise LeantrajError(
                "The daemon ended before the command finished. Check that there is enough memory "
                f"and run again, or set {KEEP_WARM}=0."
            ) from None
        except KeyboardInterrupt, SystemExit:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_WR)
                connection.settimeout(CANCEL_TIMEOUT_SECONDS)
                connection.recv(1)
            raise
    if response.status == "os_error":
        raise OSError(response.errno, response.message, response.filename)
    if response.status == "crash":
        raise RuntimeError(f"in the daemon:\n{response.message}")
    if response.status != "ok":
        raise LeantrajError(response.message)
