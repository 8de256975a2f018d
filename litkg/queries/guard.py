"""Keeping a user's Cypher read-only.

Both stores refuse to change the graph in a read transaction. This refuses what they would still allow there: Ladybug's
statements that write files, load code or change settings, and Neo4j's that end other people's transactions.
"""

import re

from litkg.errors import InputError

WRITE_HINT = "add --write to run a statement that does more than read"

# Strings, quoted names and comments come first, so that no word inside them counts.
_TOKEN = re.compile(
    r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|`[^`]*`|(?P<comment>//[^\r\n]*|/\*.*?(?:\*/|\Z))|\w+|\S""", re.DOTALL
)
_PREFIX = re.compile(r"(?:(?:EXPLAIN(?: LOGICAL)?|PROFILE|CYPHER(?: \d+)?(?: \w+ = \w+)*) )*")
_WRITES = re.compile(
    r"(?:CREATE|INSERT|MERGE|DROP|ALTER|RENAME|COMMENT|COPY|EXPORT|IMPORT|ATTACH|DETACH|INSTALL|UNINSTALL|FORCE|UPDATE"
    r"|BEGIN|COMMIT|ROLLBACK|CHECKPOINT|ANALYZE|TERMINATE|CALL \S+ =|LOAD(?! (?:FROM|WITH|CSV) )"
    r"|SHOW .* TERMINATE|USE(?! .* (?:RETURN|YIELD) ))(?: |$)"
)


def check_read_only(cypher: str) -> None:
    words = " ".join(token[0].upper() for token in _TOKEN.finditer(cypher) if not token["comment"])
    if _WRITES.match(_PREFIX.sub("", words, count=1)):
        raise InputError(f"litkg query is read-only: {WRITE_HINT}")
