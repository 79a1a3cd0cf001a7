"""Work on a shelf, in real processes that are killed, run out of room or meet each other.

These functions run in one warm process, which forks for each try. No model is needed.
"""

import os
import re
import resource
import signal
import sys
import time
import traceback
from functools import cache
from itertools import count
from random import Random

import trimesh
from api_client import snapshot
from kept import BOOK, HERO_ID, kept_shelf, whole

import inkwalk
from inkwalk.app.hero_edits import edit_hero
from inkwalk.app.jobs import Jobs
from inkwalk.app.shelf import Shelf
from inkwalk.book.packed import pack_book
from inkwalk.motion.actions import with_actions
from inkwalk.pipeline.story_files import retell
from inkwalk.rig.gltf import load_hero
from inkwalk.schema import Snapshot
from inkwalk.schema.api import Choices
from inkwalk.schema.studio import Naming
from inkwalk.splats import load_splats
from inkwalk.world.types import World

CHANGES = ("open", "os.rename", "os.mkdir", "os.remove", "os.rmdir")
FIRST = inkwalk.load_book(BOOK)
WAY = FIRST.adventure
IDLE = Snapshot(**snapshot(WAY.graph.start))


@cache
def ready_made():
    collider = trimesh.load(BOOK / WAY.world.collider, force="mesh")
    place = WAY.world.place.model_copy(deep=True)
    for thing in place.things:
        thing.lifted = False
    world = World(load_splats(BOOK / WAY.world.splats), collider, place)
    return {"hero": with_actions(load_hero(BOOK / WAY.hero.file)), "world": world}


def make(root):
    page = FIRST.pages[0]
    inkwalk.make(BOOK / page.file, root / "new", reading=page.reading, panel=0, **ready_made())
    assert whole(root / "new").adventure.graph.states


def make_in_an_empty_folder(root):
    (root / "new").mkdir(exist_ok=True)
    make(root)


def serve(root, ask, is_done):
    """One life of a server. A request is made again only if no server has answered it yet."""
    jobs, answered = Jobs(Shelf(root)), root.parent / "answered"
    if not answered.exists() and jobs.latest("book") is None and not is_done(whole(root / "book")):
        ask(jobs)
        answered.touch()
    while (job := jobs.latest("book", wait=True)) and job.active:
        pass
    jobs.close()
    if job and job.error:
        raise inkwalk.InkwalkError(job.error)
    assert is_done(whole(root / "book"))


def remake(root):
    choices = Choices(names={"hero": "Rex"})
    serve(root, lambda jobs: jobs.make("book", choices), lambda b: "Rex" in b.model_dump_json())


def redraw(root):
    serve(root, lambda jobs: jobs.redraw("book", IDLE), lambda book: len(book.endings) == 2)


def edit_the_story(root):
    text = re.sub("title = .*", 'title = "Retold"', (BOOK / WAY.story).read_text(), count=1)
    retell(root / "book", text + '\n[props.spare]\nmodel = "key"\n')
    assert whole(root / "book").adventure.graph.title == "Retold"


def pass_on(root):
    pack_book(root / "book", file := root.parent / "book.inkwalk")
    shelf = Shelf(root)
    assert whole(shelf.folder(shelf.add(file))) == FIRST


def rename_the_hero(root):
    heroes = Shelf(root).heroes
    edit_hero(heroes, HERO_ID, Naming(kind="name", name="Rex"))
    assert heroes.hero(HERO_ID).name == "Rex"


WORK = [make, make_in_an_empty_folder, remake, redraw, edit_the_story, pass_on, rename_the_hero]
KILLED = [*WORK, redraw, edit_the_story, pass_on]


def start(work, *arguments):
    if pid := os.fork():
        return pid
    try:
        work(*arguments)
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


def status_of(pid):
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


_watch = {"folder": None, "on_change": None}


@cache
def _watching():
    def audit(event, arguments):
        if event not in CHANGES or not _watch["folder"]:
            return
        is_change = event != "open" or arguments[2] & (os.O_WRONLY | os.O_RDWR)
        if is_change and _watch["folder"] in str(arguments[0]):
            _watch["on_change"]()

    sys.addaudithook(audit)


def fresh_shelf(folder):
    os.environ["INKWALK_SERVICES"] = str(folder / "services")
    return kept_shelf(folder / "shelf")


_changes = {}


def changes_in(work, folder):
    """How often the work changes the disk. Doing it here also warms this process for its forks."""
    if work not in _changes:
        _watching()
        root, seen = fresh_shelf(folder / "unharmed"), count()
        _watch.update(folder=str(root.parent), on_change=lambda: next(seen))
        work(root)
        _watch["folder"], _changes[work] = None, next(seen)
    return _changes[work]


def check_earlier_work(root):
    assert whole(root / "book").endings[0] == FIRST.endings[0]
    shelf = Shelf(root)
    assert shelf.heroes.hero(HERO_ID).clips
    for book_id in shelf.ids():
        whole(shelf.folder(book_id))


def leftovers(folder):
    return [str(path) for path in folder.rglob(".*")]


def killed(seed, folder):
    work = KILLED[seed % len(KILLED)]
    moment, seen = Random(seed).randrange(changes_in(work, folder)), count()
    root = fresh_shelf(folder)

    def doomed():
        def die():
            if next(seen) == moment:
                os.kill(os.getpid(), signal.SIGKILL)

        _watch.update(folder=str(folder), on_change=die)
        work(root)

    assert status_of(start(doomed)) == -signal.SIGKILL
    check_earlier_work(root)
    assert status_of(start(work, root)) == 0
    check_earlier_work(root)
    assert not [path for path in root.iterdir() if path.name.startswith(".")], leftovers(root)


def without_room(work, folder):
    changes_in(work, folder)
    root = fresh_shelf(folder)

    def cramped():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))
        try:
            work(root)
        except inkwalk.InkwalkError as error:
            os._exit(3 if str(error).startswith("The disk is full") else 4)

    assert status_of(start(cramped)) == 3
    assert whole(root / "book") == FIRST
    assert not leftovers(root)
    (folder / "answered").unlink(missing_ok=True)
    assert status_of(start(work, root)) == 0


def all_at_once(folder):
    """Two servers and a command each add to one book, and two commands make the same new one."""
    for work in (make, remake, redraw):
        changes_in(work, folder / work.__name__)
    root, at = fresh_shelf(folder), time.time() + 0.2

    def server(action):
        jobs = Jobs(Shelf(root))
        time.sleep(max(0, at - time.time()))
        jobs.redraw("book", IDLE.model_copy(update={"hero_action": action}))
        while (job := jobs.latest("book", wait=True)).active:
            pass
        assert job.error is None, job.error

    def command():
        time.sleep(max(0, at - time.time()))
        inkwalk.make(None, root / "book", names={"hero": "Rex"})

    pids = [start(server, "sit"), start(server, "wag"), start(command)]
    pids += [start(make, root), start(make, root)]
    assert [status_of(pid) for pid in pids] == [0] * len(pids)
    book = whole(root / "book")
    assert {ending.snapshot.hero_action for ending in book.endings} == {"idle", "sit", "wag"}
    assert book.adventure.premise.names["hero"] == "Rex"
    assert not leftovers(root)
