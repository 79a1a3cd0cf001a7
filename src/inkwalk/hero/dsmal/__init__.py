"""D-SMAL, a licensed dog model that a user may hold, in place of our own body."""
