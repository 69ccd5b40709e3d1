"""Fixtures shared by the whole suite."""

import os

import pytest
from distributed import Client, LocalCluster

from pyl1kde.r._check import session


@pytest.fixture(scope="session")
def live_r():
    """The embedded R. Without it a test is skipped, except under CI, where it fails."""
    try:
        session.versions()
    except session.RUnavailableError as error:
        reason = str(error).splitlines()[0]
    else:
        return session
    if os.environ.get("CI"):
        pytest.fail(f"CI must run the tests that need R. {reason}", pytrace=False)
    pytest.skip(reason)


@pytest.fixture(scope="session")
def r_data(live_r):
    """A function that loads one of R's data sets, such as "datasets::precip"."""

    def load(expression):
        reply = live_r.call(f"function() {expression}")
        assert not reply.error
        return reply.values

    return load


@pytest.fixture(scope="module")
def cluster():
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with LocalCluster(host="127.0.0.1", **options) as local, Client(local):
        yield
