"""Host names, and taking turns. Every server here listens on the loopback address."""

import http.client
import threading
import time

import pytest
import streamlit as st

from scripts.driver import served
from stepmine.lessons.experiment import Experiment
from stepmine.runs import worker
from stepmine.ui import hosts, runs
from stepmine.ui.visitor import Visitor

LONG = Experiment.of("lesson=kmeans&data=uniform&rows=100000&k=50&restarts=100")
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "c3RlcG1pbmUgdGVzdCBrZQ==",
}


def test_the_loopback_default_says_what_to_set_and_lets_no_other_site_in():
    def answer(path, **headers):
        connection = http.client.HTTPConnection(address.removeprefix("http://"))
        connection.request("GET", path, headers=headers)
        reply = connection.getresponse()
        return reply.status, reply.read().decode() if reply.status == 403 else ""

    with served() as address:
        assert [answer("/", Host=name)[0] for name in ("localhost:1", "[::1]:1")] == [200, 200]
        assert "ALLOWED_HOSTS=learn.example" in answer("/clustering", Host="learn.example")[1]
        stream = "/_stcore/stream"
        assert answer(stream, Origin=address, **UPGRADE)[0] == 101
        assert answer(stream, Host="learn.example", **UPGRADE)[0] == 403


@pytest.mark.parametrize(
    ("address", "listed", "answered"),
    [
        ("127.0.0.1", [], ["::1"]),
        ("0.0.0.0", [], ["::1", "a.example", "b.test"]),
        ("0.0.0.0", ["*.Example"], ["a.example"]),
        ("127.0.0.1", ["b.test"], ["b.test"]),
    ],
)
def test_a_public_address_takes_any_name_unless_some_are_listed(
    address, listed, answered, monkeypatch
):
    monkeypatch.setattr(
        st, "get_option", {"server.address": address, "server.allowedHosts": listed}.get
    )
    assert list(filter(hosts.answers_to, ["::1", "a.example", "b.test"])) == answered


def test_a_foreign_page_is_refused_before_streamlit_is_asked(monkeypatch):
    options = {"server.enableCORS": True, "server.corsAllowedOrigins": ["https://b.test"]}
    monkeypatch.setattr(st, "get_option", options.get)
    origins = [None, "http://a.test:81", "https://b.test", "http://c.test", "null"]
    assert [hosts.may_connect(origin, "a.test:81") for origin in origins] == [1, 1, 1, 0, 0]


def test_long_runs_take_turns_and_a_short_one_passes_them(monkeypatch):
    for name, value in {"_fresh": worker.Lane(1), "_long": worker.Lane(1), "SHORT": 0.1}.items():
        monkeypatch.setattr(worker, name, value)
    told, done = [], threading.Event()

    def waiting(progress):
        told.append(progress)
        if done.is_set():
            raise KeyboardInterrupt

    def hog():
        with pytest.raises(KeyboardInterrupt):
            worker.run_apart(LONG, (), waiting)

    hogs = [threading.Thread(target=hog) for _ in range(2)]
    for thread in hogs:
        thread.start()
    while len(worker._long.queue) < 2:
        time.sleep(0.05)
    try:
        assert worker.run_apart(
            Experiment.of("lesson=kmeans"), (), lambda _: None
        ).outcome.converged
        assert all(thread.is_alive() for thread in hogs)
    finally:
        done.set()
    for thread in hogs:
        thread.join()
    assert any(progress.ahead == 1 for progress in told)
    assert worker._fresh.queue == worker._long.queue == []


def test_a_worker_that_was_killed_while_idle_is_replaced():
    worker.dismiss_idle(0)
    worker.run_apart(Experiment.of("lesson=kmeans"), (), lambda _: None)
    ((idle, _),) = worker._idle
    idle.kill()
    idle.wait()
    assert worker.run_apart(Experiment.of("lesson=kmeans"), (), lambda _: None).outcome.converged
    worker.dismiss_idle(0)


def test_an_abandoned_run_leaves_its_worker_fit_for_the_next():
    worker.dismiss_idle(0)

    def leave(progress):
        if progress.steps:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        worker.run_apart(LONG, (), leave)
    done = worker.run_apart(Experiment.of("lesson=kmeans&k=2"), (), lambda _: None)
    assert done.lesson.params["k"] == 2
    assert len(worker._idle) == 1
    worker.dismiss_idle(0)


def test_a_crowded_server_shows_a_first_part_and_offers_the_rest(monkeypatch):
    monkeypatch.setattr(runs, "is_crowded", lambda: True)
    you = Visitor()
    monkeypatch.setattr(runs, "visitor", lambda: you)
    whole = Experiment.of("lesson=mlp&epochs=500")
    part = runs.first_part(whole)
    assert 1 <= part.settings["epochs"] < 250
    assert part.replaced({"epochs": "500"}) == whole
    you.part = whole.digest(), 0  # as the button sets it
    assert runs.first_part(whole) == whole
