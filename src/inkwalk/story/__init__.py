"""Quests, their state graph, and the shots of an ending.

- Writing: `writing` fills in one of `plots`, which `premise` chooses and `casting` lays out.
  `commission` and `manuscript` have a language model write it instead.
- Compiling: `script` reads a story, and `graph` turns it into states, which `checks`,
  `situations` and `spots` prove can be played.
- Endings: `playthrough` replays a snapshot, `beats` picks its pictures, and `staging` frames each.
"""
