"""Knowledge-graph completion for literature. Start with `litkg.Library`."""

import lazy_loader

# The exports are listed in __init__.pyi, so that `litkg --help` loads none of them.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
