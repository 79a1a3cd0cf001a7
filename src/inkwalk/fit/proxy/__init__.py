"""The automatic proxy: a rough, unwrapped mesh near everything that the cameras see."""

from inkwalk.fit.proxy.make import make_proxy

__all__ = ["make_proxy"]
