"""The daemon. It runs one command at a time, with its client's streams and environment."""

import errno
import os
import signal
import socket
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, chdir, contextmanager, suppress
from pathlib import Path
from threading import Event, Thread

from leantraj._util.terminal import get_console
from leantraj.api.session import Session
from leantraj.core.errors import LeantrajError
from leantraj.servers.cancellation import CancellableJob, Cancelled
from leantraj.servers.daemon.address import try_lock
from leantraj.servers.daemon.commands import run_command
from leantraj.servers.daemon.messages import Request, Response, encode_message, read_message


class Daemon:
    def __init__(self, listener: socket.socket) -> None:
        self._listener, self._address = listener, Path(listener.getsockname())
        self._session: Session | None = None
        listener.settimeout(60)

    def serve_requests(self) -> None:
        while True:
            try:
                connection, _ = self._listener.accept()
            except TimeoutError:
                # A client that holds the lock is about to connect.
                with try_lock(self._address) as is_free:
                    if is_free:
                        return self._shutdown()
                continue
            # A client may be killed at any point of the exchange.
            with connection, suppress(OSError, EOFError):
                if not self._handle_connection(connection):
                    return None

    def _handle_connection(self, connection: socket.socket) -> bool:
        """Returns whether to continue serving."""
        with ExitStack() as stack:
            _, streams, _, _ = socket.recv_fds(connection, 1, 3)
            for stream in streams:
                stack.callback(os.close, stream)
            reader = stack.enter_context(connection.makefile("rb"))
            request: Request | None = read_message(reader, Request | None)
            response = self._run_request(request, streams, connection) if request else Response()
        if request is None:
            self._shutdown()
        with suppress(OSError):
            connection.sendall(encode_message(response))
        return request is not None

    def _run_request(
        self, request: Request, streams: Sequence[int], connection: socket.socket
    ) -> Response:
        self._listener.settimeout(request.idle_seconds)
        job, finished = CancellableJob(), Event()

        def cancel_on_disconnect(duplicate: socket.socket) -> None:
            with duplicate, suppress(OSError):
                duplicate.recv(1)
            if not finished.wait(request.grace_seconds):
                job.cancel()

        Thread(target=cancel_on_disconnect, args=[connection.dup()], daemon=True).start()
        try:
            with _adopt_client_streams(request, streams):
                if self._session is None:
                    self._session = Session(toolchain=request.toolchain, timeout=request.timeout)
                self._session.directory = Path(request.directory)
                job.run(self._session, lambda session: run_command(session, request.command))
        except LeantrajError as error:
            return Response("error", str(error))
        except OSError as error:
            filename = error.filename and str(error.filename)
            return Response("os_error", error.strerror or str(error), error.errno, filename)
        except SystemExit:  # rich exits when its output is a closed pipe.
            return Response("os_error", os.strerror(errno.EPIPE), errno.EPIPE)
        except Cancelled:
            return Response("cancelled", "The command was cancelled.")
        except Exception:
            return Response("crash", traceback.format_exc())
        finally:
            finished.set()
        return Response()

    def _shutdown(self) -> None:
        self._address.unlink(missing_ok=True)
        if self._session:
            self._session.close()


@contextmanager
def _adopt_client_streams(request: Request, streams: Sequence[int]) -> Iterator[None]:
    """Afterwards nothing here holds the client's pipes open, or has output left for them."""
    os.environ.clear()
    os.environ.update(request.environment)
    get_console.cache_clear()
    with ExitStack() as stack:
        null_device = os.open(os.devnull, os.O_RDWR)
        stack.callback(os.close, null_device)
        for descriptor, name in enumerate(("stdin", "stdout", "stderr")):
            os.dup2(streams[descriptor], descriptor)
            stack.callback(os.dup2, null_device, descriptor)
            mode = "w" if descriptor else "r"
            stream = open(descriptor, mode, 1, request.encoding, "backslashreplace", closefd=False)  # noqa: SIM115
            stack.callback(setattr, sys, name, getattr(sys, name))
            setattr(sys, name, stack.enter_context(stream))
        stack.enter_context(chdir(request.directory))
        yield


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    _listener = socket.socket(fileno=os.dup(0))
    Daemon(_listener).serve_requests()
