"""From a panel to a place. `build` runs the steps, in this order:

`survey` the panel; make splats of what is `drawn`; invent the `surroundings`, with `props` that
are built by `modelling`; and `matching` them to the print. `painting` serves them all.
"""
