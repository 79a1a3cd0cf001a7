"""What two-legged heroes can do. docs/motion.md explains the controls."""

from inkwalk.motion.biped import acrobatics, gaits, gestures, greetings, handling, postures

BIPED_ACTIONS = {
    name: action
    for theme in (gaits, postures, acrobatics, greetings, gestures, handling)
    for name, action in theme.ACTIONS.items()
}
