from .commands.suggest import Manuscript as Manuscript
from .library import Library as Library
