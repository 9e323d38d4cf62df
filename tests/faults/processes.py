"""Finds a proxy's processes, to harm them or to see that they are gone."""

import time
from contextlib import suppress

import psutil

from tests.guis.readers import eventually

_WORKER = "engine_proxy.service.worker"


def family(client):
    return psutil.Process(client.process.pid).children(recursive=True)


def _child(parent, is_wanted):
    with suppress(psutil.Error):
        return next((child for child in parent.children() if is_wanted(child)), None)


def engine_of(client):
    return eventually(lambda: _child(psutil.Process(client.process.pid), _is_engine))


def worker_of(client):
    return eventually(lambda: _child(psutil.Process(client.process.pid), lambda child: _WORKER in child.cmdline()))


def probe_of(client):
    worker = worker_of(client)
    return eventually(lambda: _child(worker, _is_engine))


def _is_engine(process):
    return process.name() in ("gnugo", "katago", "stockfish")


def survivors(processes):
    def runs(process):
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    deadline = time.monotonic() + 20
    while any(map(runs, processes)) and time.monotonic() < deadline:
        time.sleep(0.02)
    return list(filter(runs, processes))
