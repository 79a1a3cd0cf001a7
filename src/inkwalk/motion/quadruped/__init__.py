"""What four-legged heroes can do."""

from inkwalk.motion.quadruped import acrobatics, fetching, gaits, habits, postures, tricks, voice

QUADRUPED_ACTIONS = {
    name: action
    for theme in (gaits, postures, tricks, acrobatics, habits, voice, fetching)
    for name, action in theme.ACTIONS.items()
}
