"""Writes a story as a language model would: from nothing but the facts that it is sent."""


def story_from(facts):
    ground = [place["position"] for place in facts["open_ground"]]
    known = [*facts["figures"], *facts["things"]]
    friend = {"name": "the friend", "position": ground[0]}
    if known:
        friend = {"name": known[0]["name"], "thing": known[0]["thing"], "position": None}
    trick = next(clip for clip in ("dig", "jump") if clip in facts["hero"]["clips"])

    def choice(action, rival, says):
        return {
            "needs": ["search"],
            "unless": [rival],
            "action": action,
            "spot": "friend",
            "goal": "Take the hat to {friend}",
            "prompt": f"{action.title()} the hat",
            "says": says,
            "speaker": "friend",
            "moves": {"hat": "friend"},
            "mood": "party",
        }

    def ending(title, caption, **more):
        last = {"size": "wide", "action": "sit", "spot": "friend", "caption": caption}
        found = {"after": "search", "action": trick, "caption": "There it was!", "sound": "AHA!"}
        return {"title": title, "shots": [found, last], **more}

    return {
        "title": "The Birthday Hat",
        "hero": "Scamp",
        "opening": "Nobody has remembered the birthday of {friend}.",
        "mood": "",
        "spots": {"friend": friend, "nook": {"name": "the nook", "position": ground[-3]}},
        "props": {"hat": {"model": "hat", "starts": "gone"}},
        "moods": {"party": {"like": "golden", "emitters": [{"effect": "sparkle", "at": "nook"}]}},
        "steps": {
            "search": {
                "actor": "hero",
                "action": trick,
                "spot": "nook",
                "goal": "Have {hero} search {nook}",
                "prompt": "Look here!",
                "cue": {"effect": "earth", "sound": "dig"},
                "moves": {"hat": "hands"},
            },
            "give": choice("give", "throw", "For me?"),
            "throw": choice("throw", "give", "Caught it!"),
        },
        "endings": {
            "party": ending("Many Happy Returns", "{hero} threw a party.", needs=["give"]),
            "games": ending("Party Games", "They played until dark.", needs=["throw"]),
            "alone": ending("Next Year", "The day went by.", early=True),
        },
    }
