from pathlib import Path

import pytest

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("needs the real test material in ../shared/data")
    return SHARED_DATA


@pytest.fixture(scope="session")
def comics(shared_data):
    return shared_data / "comics"
