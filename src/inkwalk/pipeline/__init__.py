"""The steps from comic to book, with progress and reuse."""
