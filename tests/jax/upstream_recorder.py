"""A pytest plugin for upstream_tests.py. It logs each outcome at once, and skips what is logged."""

import faulthandler
import json
import os
from pathlib import Path

import pytest

SECONDS_PER_TEST = 300
LOG = Path(os.environ["RECORDER_LOG"])
# The names of the only tests to run, or nothing for all.
WANTED = json.loads(Path(os.environ["RECORDER_WANTED"]).read_text())
outcome = {}


def name_of(node_id):
    return node_id.split("::", 1)[1]


def record(name, status, message=""):
    with LOG.open("a") as log:
        print(json.dumps([name, status, message]), file=log)


def pytest_configure():
    import jax
    import jax._src.test_util  # noqa: F401  It defines the flag.

    # The tests then choose their cases, types and tolerances as they do for XLA's CPU.
    jax.config.update("jax_test_dut", "cpu")
    assert jax.default_backend() == os.environ["JAX_PLATFORMS"]


def pytest_collection_modifyitems(items):
    done = {name for name, status, _ in map(json.loads, LOG.open())}
    chosen = {name_of(item.nodeid) for item in items} if WANTED is None else set(WANTED)
    items[:] = [item for item in items if name_of(item.nodeid) in chosen - done]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    # This line stays the test's last if the process dies.
    record(name_of(item.nodeid), "failed", "the process crashed or ran out of time")
    outcome.update(status="passed", message="")
    faulthandler.dump_traceback_later(SECONDS_PER_TEST, exit=True)
    try:
        result = yield
    except KeyboardInterrupt:
        LOG.write_text("".join(LOG.read_text().splitlines(keepends=True)[:-1]))
        raise
    finally:
        faulthandler.cancel_dump_traceback_later()
    record(name_of(item.nodeid), **outcome)
    return result


def pytest_runtest_logreport(report):
    if report.outcome != "passed" and outcome["status"] != "failed":
        message = str(report.longrepr[2] if isinstance(report.longrepr, tuple) else report.longrepr)
        outcome.update(status=report.outcome, message=message[-3000:])
