"""Running one function for many jobs, on this machine or on a Ray cluster.

Only a few results are in flight at once, so memory does not grow with the number of jobs.
"""

import logging
import threading
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice
from typing import Any

from leantraj._util.credentials import redact_output
from leantraj._util.telemetry import import_without_telemetry
from leantraj.core.errors import LeantrajError, require_extra

_MAX_RETRIES = 3


def run_locally[J, R](
    run_job: Callable[[J, threading.Event], R], jobs: Iterable[J], concurrency: int
) -> Generator[tuple[J, R]]:
    """The event is set once no result is needed, and `run_job` should then return quickly."""
    pending, stop = iter(jobs), threading.Event()
    running: dict[Future[R], J] = {}
    pool = ThreadPoolExecutor(concurrency)
    try:
        while True:
            for job in islice(pending, concurrency + 1 - len(running)):
                running[pool.submit(run_job, job, stop)] = job
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future.result()
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)


def run_on_ray[J, R](
    run_job: Callable[[J], R],
    jobs: Iterable[J],
    concurrency: int | None,
    address: str,
    on_failure: Callable[[str], R],
) -> Generator[tuple[J, R]]:
    """A job whose worker or node dies is run again elsewhere."""
    require_extra("ray")
    if address == "local":
        raise LeantrajError("--ray joins a running cluster. Omit it to run locally.")
    ray = import_without_telemetry("ray")
    was_connected = ray.is_initialized()
    try:
        ray.init(
            address, ignore_reinit_error=True, log_to_driver=False, logging_level=logging.ERROR
        )
    except (ConnectionError, ValueError, RuntimeError) as error:
        raise LeantrajError(
            f"Could not connect to the Ray cluster at "
            f"{redact_output(f'{address}: {error}', address)} "
            "Start one with `ray start --head`, and give --ray the address that it prints."
        ) from None
    task = ray.remote(num_cpus=1, max_retries=_MAX_RETRIES)(run_job)
    pending = iter(jobs)
    running: dict[Any, J] = {}
    try:
        while True:
            max_in_flight = concurrency or 2 * int(ray.cluster_resources().get("CPU", 1))
            for job in islice(pending, max(0, max_in_flight - len(running))):
                running[task.remote(job)] = job
            if not running:
                return
            for finished in ray.wait(list(running))[0]:
                try:
                    job_result = ray.get(finished)
                except ray.exceptions.RayError as error:
                    cause = str(error).strip().rpartition("\n")[2]
                    job_result = on_failure(f"The Ray task failed: {cause}")
                yield running.pop(finished), job_result
    finally:
        if was_connected:
            for unfinished in running:
                ray.cancel(unfinished)
        else:
            ray.shutdown()
