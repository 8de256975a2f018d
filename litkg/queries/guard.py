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
    r"|BEGIN|COMMIT|ROLLBACK|CHECKPOINT|ANALYZE|CALL \S+ =|LOAD(?! (?:FROM|WITH|CSV) )"
    r"|USE(?! .* (?:RETURN|YIELD) ))(?: |$)"
)
# Cypher 25 lets any clause stand before these, and procedures of the server run in a read transaction too.
_ANYWHERE = re.compile(r"(?:^| )(?:TERMINATE TRANSACTIONS? |CALL `?DBMS`? \. `?(?:KILL|SET|SECURITY|QUARANTINE))")
_ESCAPE = re.compile(r"\\\\|\\u([0-9a-fA-F]{4})")  # Neo4j reads \u0054 as T before it parses


def check_read_only(cypher: str) -> None:
    for text in {cypher, _ESCAPE.sub(lambda found: chr(int(found[1], 16)) if found[1] else found[0], cypher)}:
        tokens = (token[0].upper() for token in _TOKEN.finditer(text) if not token["comment"])
        words = " ".join("''" if token[0] in "'\"" else token for token in tokens)
        if _WRITES.match(_PREFIX.sub("", words, count=1)) or _ANYWHERE.search(words):
            raise InputError(f"litkg query is read-only: {WRITE_HINT}")
