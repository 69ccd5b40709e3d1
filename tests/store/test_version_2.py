"""Fits that were saved in format version 2."""

import gzip
import pickle

import pytest

from pyl1kde import load
from tests.saved.make_pickles import answers
from tests.saved.make_version_2 import FOLDER

PICKLED, EXPECTED = pickle.loads(gzip.decompress((FOLDER / "pickles.gz").read_bytes()))


@pytest.mark.parametrize("name", EXPECTED)
def test_files_and_pickles_give_the_same_numbers(name):
    for fit in (PICKLED[name], load(FOLDER / f"{name}.json")):
        assert answers(fit) == pytest.approx(EXPECTED[name], rel=1e-9)
        assert "Variable" in str(fit)
