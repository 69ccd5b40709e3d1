"""The embedded R: what crosses into it, what comes back, and what happens without it."""

import os
import subprocess
import sys

import numpy as np


def run(code, **environment):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)


def test_importing_the_bridge_leaves_rpy2_alone():
    done = run("import sys, pyl1kde.r; print('rpy2' in sys.modules)")
    assert done.stdout.strip() == "False", done.stderr


def test_without_rpy2_one_message_says_what_to_install():
    hide = "import sys; sys.modules['rpy2'] = None"
    done = run(f"{hide}; import pyl1kde.r; pyl1kde.r.cross_validate([1, 2, 4])")
    assert "RUnavailableError: R could not be started" in done.stderr
    assert "conda install -c conda-forge r-base r-ks rpy2" in done.stderr


def test_without_ks_one_message_says_what_to_install(live_r):
    # R has no public way to drop its own library from the search path.
    hide = """'function() { assign(".lib.loc", tempdir(), environment(.libPaths)); 0 }'"""
    done = run(f"from pyl1kde.r._check import session; session.call({hide}); session.versions()")
    assert "could not load the package ks" in done.stderr
    assert 'install.packages("ks")' in done.stderr


def test_arrays_cross_exactly(live_r):
    x = np.random.default_rng(0).normal(size=20)[::2]
    x.flags.writeable = False
    np.testing.assert_array_equal(live_r.call("function(x, k) x * k", x, 2).values, 2 * x)


def test_text_is_a_value_and_never_code(live_r):
    text = '"); stop("ran'
    assert live_r.call("function(s) nchar(s)", text).values == [len(text)]


def test_warnings_and_errors_are_recorded_and_not_printed(live_r, capfd):
    reply = live_r.call('function() { warning("a"); warning("a"); stop("b") }')
    assert (len(reply.values), reply.warnings, reply.error) == (0, ("a",), "b")
    assert capfd.readouterr() == ("", "")


def test_the_users_workspace_and_converters_do_not_interfere(live_r):
    from rpy2 import robjects
    from rpy2.robjects import numpy2ri

    robjects.r("sum <- function(...) -1")
    try:
        with (robjects.default_converter + numpy2ri.converter).context():
            assert live_r.call("function(x) sum(x)", [1, 2]).values == [3]
    finally:
        robjects.r("rm(sum)")
