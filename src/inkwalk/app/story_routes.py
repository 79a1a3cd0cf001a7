"""The HTTP API of the story editor."""

import io

from fastapi import APIRouter, Response
from PIL import Image

from inkwalk.app.routes import TheJobs, TheShelf
from inkwalk.schema.editor import Manuscript, Proof, Revision, Submission

router = APIRouter(prefix="/api/books/{book_id}/story")


@router.get("")
def get_story(book_id: str, shelf: TheShelf) -> Manuscript:
    from inkwalk.pipeline.editing import open_story

    return open_story(shelf.folder(book_id))


@router.post("/check")
def check(book_id: str, revision: Revision, shelf: TheShelf) -> Proof:
    from inkwalk.pipeline.editing import check_story

    return check_story(shelf.folder(book_id), revision)


@router.post("")
def save(book_id: str, submission: Submission, jobs: TheJobs) -> Manuscript:
    from inkwalk.pipeline.editing import save_story

    with jobs.editing(book_id) as folder:
        return save_story(folder, submission)


@router.get("/shot")
def get_shot(book_id: str, ending: str, index: int, shelf: TheShelf, jobs: TheJobs) -> Response:
    from inkwalk.pipeline.redraw import preview_shot

    folder, encoded = shelf.folder(book_id), io.BytesIO()
    picture = jobs.call(lambda: preview_shot(folder, ending, index))
    Image.fromarray(picture).save(encoded, "PNG", compress_level=1)
    return Response(
        encoded.getvalue(), media_type="image/png", headers={"Cache-Control": "no-store"}
    )
