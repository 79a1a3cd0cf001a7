"""What each correction does to a hero on the shelf. All but its name can be undone."""

from inkwalk.app.hero_shelf import HeroShelf
from inkwalk.comic.load import Picture, check_point
from inkwalk.errors import InkwalkError
from inkwalk.pipeline.hero_steps import check_picture_count
from inkwalk.schema.studio import (
    BodyChange,
    Cut,
    Discarding,
    Edit,
    HeroProject,
    Likeness,
    Naming,
    Pinning,
    Pointing,
    Take,
    Undoing,
)
from inkwalk.story.naming import checked_name

MOST_UNDOS = 24  # Each may hold a hero file of 5 MB.


def edit_hero(shelf: HeroShelf, hero_id: str, edit: Edit) -> None:
    with shelf.changing(hero_id) as project:
        match edit:
            case Naming():
                project.name = checked_name(edit.name)
            case Undoing():
                project.take = project.earlier.pop() if project.earlier else project.take
            case BodyChange():
                take = next_take(project)
                take.body, take.pins = edit.body, {}
            case Pinning():
                _pin(project, edit)
            case Discarding():
                _discard(next_take(project), edit.picture)
            case Pointing():
                _point(shelf, hero_id, next_take(project), edit)
                if project.take.pictures == project.earlier[-1].pictures:
                    project.take = project.earlier.pop()  # The click changed nothing.


def add_picture(shelf: HeroShelf, hero_id: str, picture: Picture) -> None:
    with shelf.changing(hero_id) as project:
        check_picture_count(len(project.take.pictures) + 1)
        next_take(project).pictures.append(shelf.keep(hero_id, picture))


def next_take(project: HeroProject) -> Take:
    """Puts the present take by for undo, and goes on with its choices alone."""
    former = project.take
    project.earlier = [*project.earlier, former][-MOST_UNDOS:]
    project.take = former.model_copy(deep=True, update={"file": None, "quality": "quick"})
    project.take.joints = []
    return project.take


def _pin(project: HeroProject, edit: Pinning) -> None:
    # While a fit is under way, the page still shows the skeleton before it.
    takes = [take for take in (*project.earlier, project.take) if take.body == project.take.body]
    if not any(joint.name == edit.joint for take in takes for joint in take.joints):
        raise InkwalkError("This hero has no such joint. Wait for its skeleton, then drag one.")
    check_point(project.take.pictures[0].size, edit.at, "picture")
    next_take(project).pins[edit.joint] = edit.at


def _discard(take: Take, index: int) -> None:
    _picture(take, index)
    if len(take.pictures) == 1:
        raise InkwalkError("A hero needs one picture. Add another first.")
    del take.pictures[index]
    if index == 0:
        take.pins = {}


def _point(shelf: HeroShelf, hero_id: str, take: Take, edit: Pointing) -> None:
    likeness = _picture(take, edit.picture)
    check_point(likeness.size, edit.at, "picture")
    if edit.kind == "choose" or likeness.cut is None:
        likeness.at, likeness.cut, likeness.problem = edit.at, None, None
        if edit.picture == 0:
            take.body, take.pins = None, {}
        return
    from inkwalk.comic.correcting import correct
    from inkwalk.comic.cutout import Cutout

    page = shelf.picture(hero_id, likeness).on_paper
    before = Cutout(shelf.pixels(hero_id, likeness.cut.file), likeness.cut.box)
    after = correct(page, before, edit.at, add=edit.kind == "add")
    likeness.cut = Cut(file=shelf.write_png(hero_id, "cutout", after.pixels), box=after.box)


def _picture(take: Take, index: int) -> Likeness:
    if index >= len(take.pictures):
        raise InkwalkError("This hero no longer has that picture. Reload the page.")
    return take.pictures[index]
