"""Stock moods, and a story's own."""

from collections.abc import Mapping

from inkwalk.schema import Emitter, Light, Mood, Spot, Vec3, Weather
from inkwalk.schema.source import Story

STOCK_MOODS = {
    "day": Mood(),
    "sunny": Mood(outside=(1.06, 1.03, 0.95), inside=(1.04, 1.0, 0.93)),
    "golden": Mood(outside=(1.08, 0.97, 0.82), inside=(1.06, 0.96, 0.82)),
    "uneasy": Mood(
        outside=(0.92, 0.92, 0.97), inside=(0.92, 0.91, 0.96), weather=Weather(wind=(2.0, 0.5))
    ),
    "dusk": Mood(outside=(0.8, 0.73, 0.8), inside=(0.76, 0.7, 0.76)),
    "night": Mood(outside=(0.52, 0.57, 0.76), inside=(0.52, 0.54, 0.68)),
    "rain": Mood(
        outside=(0.8, 0.84, 0.92),
        inside=(0.86, 0.86, 0.9),
        weather=Weather(rain=0.5, wind=(1.5, 0.3)),
    ),
    "storm": Mood(
        outside=(0.62, 0.67, 0.8),
        inside=(0.7, 0.7, 0.78),
        weather=Weather(rain=0.9, wind=(4.0, 1.0), lightning=4.0),
    ),
    "snow": Mood(
        outside=(0.88, 0.93, 1.02),
        inside=(0.86, 0.88, 0.95),
        weather=Weather(snow=0.6, wind=(0.8, 0.2)),
    ),
}


def moods_of(story: Story, spots: Mapping[str, Spot]) -> dict[str, Mood]:
    def position(at: str | Vec3, above: float) -> Vec3:
        x, y, z = spots[at].position if isinstance(at, str) else at
        return x, y + above, z

    moods = dict(STOCK_MOODS)
    for name, own in story.moods.items():
        changes: dict[str, object] = {
            field: getattr(own, field) for field in ("outside", "inside", "weather")
        }
        if own.lights is not None:
            changes["lights"] = [
                Light(
                    position=position(one.at, one.above), **one.model_dump(exclude={"at", "above"})
                )
                for one in own.lights
            ]
        if own.emitters is not None:
            changes["emitters"] = [
                Emitter(effect=one.effect, position=position(one.at, one.above), size=one.size)
                for one in own.emitters
            ]
        given = {field: value for field, value in changes.items() if value is not None}
        moods[name] = moods[own.like or "day"].model_copy(update=given)
    return moods
