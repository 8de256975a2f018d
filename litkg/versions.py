"""The format version of everything that litkg stores, and the check that refuses what a newer litkg wrote.

Raise a version when an older litkg would misread what this one writes. Every older version must stay readable.
"""

from dataclasses import dataclass

from litkg.errors import InputError, LitkgError, RunError, StoreError


@dataclass(frozen=True)
class Format:
    version: int  # the one that this litkg writes
    refusal: type[LitkgError]

    def check(self, found: int, what: object) -> None:
        """Refuse a version that is newer than this litkg's. `what` names the thing that has it, for the message."""
        if found > self.version:
            raise self.refusal(f"{what} has format {found}, and this litkg reads up to {self.version}: upgrade litkg")


GRAPH = Format(3, StoreError)
SNAPSHOT = Format(2, InputError)
RUN = Format(3, RunError)
MODEL = Format(3, RunError)
CONTEXT = Format(1, RunError)
BACKUP = Format(1, InputError)
SEARCH = Format(1, RunError)  # the search index, which is built anew if it has any other
