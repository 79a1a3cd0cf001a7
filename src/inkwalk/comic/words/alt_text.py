"""A page told in words, for those who cannot see it."""

from inkwalk.schema import Balloon, PageReading

NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def describe_page(reading: PageReading) -> str:
    count = len(reading.panels)
    if count == 1:
        return " ".join(["A page with one picture.", *_describe_panel(reading, 0)])
    way = ", read from right to left" if reading.direction == "rtl" else ""
    sentences = [f"A comic page of {_number(count)} panels{way}."]
    for panel in range(count):
        if told := _describe_panel(reading, panel):
            sentences += [f"Panel {panel + 1}.", *told]
    return " ".join(sentences)


def _describe_panel(reading: PageReading, panel: int) -> list[str]:
    labels = [
        character.label
        for character in reading.characters
        if any(appearance.panel == panel for appearance in character.appearances)
    ]
    shown = [f"{'an' if label[0] in 'aeiou' else 'a'} {label}" for label in labels if label]
    if unnamed := labels.count(""):
        other = "other " if shown else ""
        shown.append(f"{_number(unnamed)} {other}character{'s' if unnamed > 1 else ''}")
    listed = " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
    said = [_quote(one, reading) for one in reading.balloons if one.panel == panel and one.text]
    return [f"It shows {listed}.", *said] if shown else said


def _quote(balloon: Balloon, reading: PageReading) -> str:
    if balloon.kind != "speech":
        return f"The {'text' if balloon.kind == 'prose' else 'caption'} reads: “{balloon.text}”"
    label = "" if balloon.speaker is None else reading.characters[balloon.speaker].label
    return f"{f'The {label}' if label else 'Someone'} says: “{balloon.text}”"


def _number(count: int) -> str:
    return NUMBERS[count - 1] if count <= len(NUMBERS) else str(count)
