from pathlib import Path

import pytest
from sample_page import draw_sample_page
from stand_ins import gemini

import inkwalk
from inkwalk.services.catalogue import SERVICES
from inkwalk.showcase import shipped_books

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


@pytest.fixture
def google(monkeypatch):
    """A stand-in for Gemini, and its key."""
    monkeypatch.setenv("GEMINI_API_KEY", gemini.KEY)
    with gemini.Gemini() as server:
        yield server


@pytest.fixture(scope="session")
def gemini_book(sample_file):
    """Read, written and painted by that stand-in. A ready-made hero keeps it quick."""
    folder, hero = sample_file.parent / "gemini", next(shipped_books()[0].glob("hero-*.glb"))
    with gemini.Gemini() as server, pytest.MonkeyPatch.context() as patch:
        patch.setenv("GEMINI_API_KEY", gemini.KEY)
        services = server.taking("read", "story", "paint", "between")
        inkwalk.make(sample_file, folder, panel=1, hero=hero, wish="a party", services=services)
    return folder


@pytest.fixture(autouse=True)
def services_folder(tmp_path_factory, monkeypatch):
    """No test sees the keys, settings or spending of whoever runs it."""
    for service in SERVICES.values():
        monkeypatch.delenv(service.key_variable, raising=False)
    folder = tmp_path_factory.mktemp("services")
    monkeypatch.setenv("INKWALK_SERVICES", str(folder))
    return folder


@pytest.fixture(scope="session", autouse=True)
def _no_settings_for_shared_servers(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("INKWALK_SERVICES", str(tmp_path_factory.mktemp("services")))
        yield
