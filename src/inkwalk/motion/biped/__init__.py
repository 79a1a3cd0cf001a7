"""What two-legged heroes can do."""

from inkwalk.motion.biped import acrobatics, gaits, gestures, greetings, handling, postures

BIPED_ACTIONS = {
    name: action
    for theme in (gaits, postures, acrobatics, greetings, gestures, handling)
    for name, action in theme.ACTIONS.items()
}
