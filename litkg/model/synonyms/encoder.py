"""A pretrained sentence encoder on the keywords' names. It is optional, and needs the extra `encoder`."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd

from litkg.arrays import Floats, Ints, blocks
from litkg.errors import InputError, one_line
from litkg.files import replacing
from litkg.text.spelling import make_id

log = logging.getLogger(__name__)

_NEIGHBOURS, _LEAST_COSINE = 5, 0.7


def encode(names: Sequence[str], encoder: str, cache: Path) -> Floats:
    """A row of length 1 for each name. Rows are kept in `cache`, so that a night encodes only new names."""
    path, known = cache / f"{make_id('names-', encoder)}.parquet", pd.DataFrame()
    with suppress(OSError, ValueError):
        known = pd.read_parquet(path)
    if new := sorted(set(names).difference(known.index)):
        log.info("encoding %s names", f"{len(new):,}")
        known = pd.concat([known, pd.DataFrame(_encode(new, encoder), index=new).rename(columns=str)])
        with replacing(path) as draft:
            known.to_parquet(draft)
    return known.loc[list(names)].to_numpy(np.float32)


def _encode(names: list[str], encoder: str) -> Floats:
    try:
        from sentence_transformers import SentenceTransformer
    except ImportError:
        raise InputError(
            "synonyms.encoder needs an extra. In litkg's folder: ./run uv pip install -e '.[encoder]'"
        ) from None
    try:
        model = SentenceTransformer(str(Path(encoder).expanduser()), model_kwargs={"use_safetensors": True})
    except (OSError, ValueError) as error:
        raise InputError(f"synonyms.encoder: {encoder} is no folder or model on the hub: {one_line(error)}") from error
    return np.asarray(model.encode(names, batch_size=128, normalize_embeddings=True, show_progress_bar=False))


def nearest_names(vectors: Floats) -> tuple[Ints, Ints]:
    """Pairs of a row and one of the earlier rows that are nearest to it."""
    pairs = [np.zeros((2, 0), np.int64)]
    for rows in blocks(np.arange(1, len(vectors)), 1024):
        cosines = vectors[rows] @ vectors[: rows[-1]].T
        cosines[np.arange(rows[-1]) >= rows[:, None]] = 0
        count = min(_NEIGHBOURS, rows[-1])
        best = np.argpartition(cosines, -count, axis=1)[:, -count:]
        near = np.take_along_axis(cosines, best, axis=1) >= _LEAST_COSINE
        pairs.append(np.stack([np.broadcast_to(rows[:, None], best.shape)[near], best[near]]))
    first, second = np.concatenate(pairs, axis=1)
    return first, second
