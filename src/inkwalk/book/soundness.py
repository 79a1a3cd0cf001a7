"""What must hold of a book beyond its types, so that drawing or playing it ends, and in bounds.

Books that Inkwalk wrote at any time must pass. So what a correction may leave out of date, such
as the characters of a way in that is not the present one, is not looked at.
"""

from collections.abc import Iterator

from inkwalk.schema import Adventure, Book, Box, Graph, Mood, PageReading, Place, Point, Shot

MAX_PAGE_PIXELS = 100_000_000  # As for a comic's pages.
MAX_PAGES = 10_000
MOST_PANELS = 1000
MOST_OVERLAP = 8  # How many times over its panels may cover a page.
OVERSHOOT = 8  # Pixels by which a panel may pass its page's edge.
MOST_EXTRAS = 32
MOST_OF_A_KIND = 1000  # Things, props, lights, emitters or steps in a row.
LONGEST_TEXT = 10_000  # Characters that may have to be lettered in one panel.
FARTHEST = 10_000  # Metres. A line of sight is followed in small steps.
CELLS = (0.01, 10)  # Metres.
SCALES = (1e-3, 1e3)


def flaws(book: Book) -> Iterator[str]:
    """Only the first is sure to come: each check relies on those before it."""
    if not 0 < book.page_count <= MAX_PAGES or any(page.number < 0 for page in book.pages):
        yield "its pages are misnumbered"
    for page in book.pages:
        yield from _of_reading(page.reading)
    for way in book.adventures:
        yield from _of_place(way.world.place)
        yield from _of_graph(way.graph)
        yield from _of_sights(way.graph)
        yield from _of_cast(way)
        if any(abs(metres) > FARTHEST for position in _positions(way) for metres in position):
            yield f"something stands over {FARTHEST:,} metres away"
    for ending in book.endings:
        more = [page.page for page in ending.more_pages]
        if not all(0 <= page < len(book.pages) for page in [ending.page, *more]):
            yield "an ending is of a page that it does not hold"
        if not 0 <= (ending.played_page or 0) < len(book.pages) or ending.panel < 0:
            yield "an ending is of a panel that it does not hold"


def _of_reading(reading: PageReading) -> Iterator[str]:
    size, panels = reading.size, reading.panels
    if not _is_a_size(size):
        yield "a page has an impossible size"
    if len(panels) > MOST_PANELS:
        yield f"a page has over {MOST_PANELS} panels"
    if not all(min(one.box[2:]) > 0 and len(one.polygon) >= 3 for one in panels):
        yield "a panel has no area"
    if not all(_is_near(one.box, one.polygon, size) for one in panels):
        yield "a panel lies off its page"
    for x, y, width, height in (one.box for one in panels):
        if max(-x, -y, x + width - size[0], y + height - size[1]) > OVERSHOOT:
            yield "a panel lies off its page"
    if sum(one.box[2] * one.box[3] for one in panels) > MOST_OVERLAP * size[0] * size[1]:
        yield "its panels lie one upon another"
    seen = [one for character in reading.characters for one in character.appearances]
    marks = [(one.box, one.outline) for one in reading.balloons]
    marks += [(one.box, one.outline) for one in seen]
    if not all(_is_near(box, outline, size) for box, outline in marks):
        yield "a balloon or a figure lies off its page"
    if not all(0 <= (one.letter_height or 0) <= max(size) for one in reading.balloons):
        yield "a balloon's letters have an impossible size"
    if not all(0 <= one.panel < len(panels) for one in seen):
        yield "a figure is in a panel that the page does not have"
    if reading.hero is not None and not 0 <= reading.hero < len(reading.characters):
        yield "a page's hero is not among its characters"


def _of_place(place: Place) -> Iterator[str]:
    camera, rows = place.camera, place.walk_map.rows
    if not _is_a_size(camera.size) or camera.focal < 1:
        yield "a panel's camera sees nothing"
    is_grid = len({len(row) for row in rows}) == 1 and rows[0]
    if not (is_grid and CELLS[0] <= place.walk_map.cell <= CELLS[1]):
        yield "a walk map is no grid"
    if len(place.things) + len(place.shelters) > MOST_OF_A_KIND:
        yield "a world holds too many things"
    colours = place.palette.model_dump(exclude={"monochrome"}).values()
    if not all(0 <= level <= 255 for colour in colours for level in colour):
        yield "a colour is out of range"


def _of_graph(graph: Graph) -> Iterator[str]:
    states = graph.states.values()
    edges = [edge for state in states for edge in state.edges]
    if not {graph.start, *(edge.to for edge in edges)} <= graph.states.keys():
        yield "its quest leads to a state that it does not have"
    if not {edge.spot for edge in edges} <= {"hero", *graph.spots}:
        yield "its quest names a spot that it does not have"
    if not {one.prop for state in states for one in state.props} <= graph.props.keys():
        yield "its quest names a prop that it does not have"
    reached, frontier = set[str](), {graph.start}
    for _ in range(MOST_OF_A_KIND):
        if not frontier:
            break
        reached |= frontier
        frontier = {edge.to for name in frontier for edge in graph.states[name].edges} - reached
    else:
        yield "its quest is too long"
    best = {name for name, outcome in graph.endings.items() if outcome.best}
    if not best <= {graph.states[name].ending for name in reached}:
        yield "its best ending cannot be reached"


def _of_sights(graph: Graph) -> Iterator[str]:
    states, shots = graph.states.values(), _shots(graph)
    edges = [edge for state in states for edge in state.edges]
    counts = [len(graph.props), *(len(state.props) for state in states)]
    counts += [len(mood.lights) + len(mood.emitters) for mood in _moods(graph)]
    if max(counts) > MOST_OF_A_KIND:
        yield "a scene has too many props or lights"
    if any(shot.framing and shot.framing.width <= 0 for shot in shots):
        yield "a shot takes in nothing"
    lines = [*(edge.says for edge in edges), *(shot.says for shot in shots)]
    texts = [
        graph.opening,
        *(state.closing for state in states),
        *(edge.caption for edge in edges),
        *(shot.caption + shot.sound for shot in shots),
        *(line.text for line in lines if line),
    ]
    if max(map(len, texts)) > LONGEST_TEXT:
        yield f"a caption has over {LONGEST_TEXT:,} characters"


def _of_cast(way: Adventure) -> Iterator[str]:
    if len(way.extras) > MOST_EXTRAS:
        yield f"a panel has over {MOST_EXTRAS} characters that move"
    if not all(SCALES[0] <= one.scale <= SCALES[1] for one in [way.hero, *way.extras]):
        yield "a character has an impossible size"


def _shots(graph: Graph) -> list[Shot]:
    return [*graph.page, *(shot for outcome in graph.endings.values() for shot in outcome.shots)]


def _moods(graph: Graph) -> list[Mood]:
    own = [shot.mood for shot in _shots(graph) if shot.mood]
    return [*own, *(state.mood for state in graph.states.values())]


def _positions(way: Adventure) -> Iterator[tuple[float, ...]]:
    place, graph = way.world.place, way.graph
    yield from (place.hero_position, place.walk_map.origin_xz)
    yield from (cast.start.position for cast in [way.hero, *way.extras])
    yield from ((*spot.position, *spot.stand, spot.height) for spot in graph.spots.values())
    for state in graph.states.values():
        yield from (extra.position for extra in state.extras)
        yield from (prop.position for prop in state.props if prop.position)
    yield from (shot.hero.position for shot in _shots(graph) if shot.hero)


def _is_a_size(size: tuple[int, int]) -> bool:
    return min(size) > 0 and size[0] * size[1] <= MAX_PAGE_PIXELS


def _is_near(box: Box, outline: list[Point], size: tuple[int, int]) -> bool:
    """Outlines may overshoot the page's edge, but not by as much as the page itself."""
    (x, y, width, height), (across, down) = box, size
    corners = [(x, y), (x + width, y + height), *outline]
    return min(width, height) >= 0 and all(
        -across < x < 2 * across and -down < y < 2 * down for x, y in corners
    )
