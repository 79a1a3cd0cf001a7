"""Google's Gemini, through `google-genai`."""

from inkwalk.services.gemini.client import answer, check, language_model

__all__ = ["answer", "check", "language_model"]
