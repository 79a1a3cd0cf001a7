from pathlib import Path

import pytest
from sample_page import draw_sample_page

import inkwalk

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("needs the real test material in ../shared/data")
    return SHARED_DATA


@pytest.fixture(scope="session")
def comics(shared_data):
    return shared_data / "comics"


@pytest.fixture(scope="session")
def sample_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("sample") / "page.png"
    draw_sample_page().save(path)
    return path


@pytest.fixture(scope="session")
def sample_book(sample_file):
    """Entered at its first panel. Tests that change it work on a copy."""
    inkwalk.make(sample_file, sample_file.parent / "book", panel=0)
    return sample_file.parent / "book"
