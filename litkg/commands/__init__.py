"""The bodies of `Library`'s methods, in files named as the commands are. Each file is imported when first used."""

import lazy_loader

# The files are listed in __init__.pyi, which type checkers read too.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
