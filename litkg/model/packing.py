"""Saving dataclasses of arrays as safetensors. Loading follows the type hints, so a file can never name code to run."""

import dataclasses
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from pydantic import BaseModel
from safetensors.numpy import load_file, save
from scipy.sparse import csr_array

from litkg.arrays import Lookup

T = TypeVar("T")


def pack(value: object, path: Path) -> None:
    path.write_bytes(save({name: np.asarray(array, order="C") for name, array in _flatten("", value)}))


def unpack(kind: type[T], path: Path) -> T:
    value: T = _build("", kind, load_file(path))
    return value


def _flatten(name: str, value: Any) -> Iterator[tuple[str, NDArray[Any]]]:
    if value is None:
        return
    if dataclasses.is_dataclass(value):
        for field in dataclasses.fields(value):
            yield from _flatten(f"{name}/{field.name}", getattr(value, field.name))
    elif isinstance(value, dict):
        yield from _flatten(name, list(value))
        for key, item in value.items():
            yield from _flatten(f"{name}/{key}", item)
    elif isinstance(value, csr_array):
        for part in ("data", "indices", "indptr", "shape"):
            yield f"{name}/{part}", np.asarray(getattr(value, part))
    elif isinstance(value, Lookup):
        yield name, value.hashes
    elif isinstance(value, pd.DataFrame):
        yield name, np.frombuffer(value.to_parquet(index=False), np.uint8)
    elif isinstance(value, BaseModel):
        yield name, np.frombuffer(value.model_dump_json().encode(), np.uint8)
    elif isinstance(value, np.ndarray):
        yield name, value
    else:
        yield name, np.frombuffer(json.dumps(value).encode(), np.uint8)


def _is_stored(name: str, arrays: dict[str, NDArray[Any]]) -> bool:
    return name in arrays or any(key.startswith(f"{name}/") for key in arrays)


def _has_default(field: "dataclasses.Field[Any]") -> bool:
    return field.default is not dataclasses.MISSING or field.default_factory is not dataclasses.MISSING


def _build(name: str, kind: Any, arrays: dict[str, NDArray[Any]]) -> Any:
    if type(None) in get_args(kind):
        return _build(name, get_args(kind)[0], arrays) if _is_stored(name, arrays) else None
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        hints = get_type_hints(kind)
        # A field that was added with a default is not in older files.
        fields = [
            f.name for f in dataclasses.fields(kind) if _is_stored(f"{name}/{f.name}", arrays) or not _has_default(f)
        ]
        return kind(**{field: _build(f"{name}/{field}", hints[field], arrays) for field in fields})
    if isinstance(kind, type) and issubclass(kind, BaseModel):
        return kind.model_validate_json(arrays[name].tobytes())
    if get_origin(kind) is dict:
        return {key: _build(f"{name}/{key}", get_args(kind)[1], arrays) for key in _build(name, list, arrays)}
    if kind is csr_array:
        data, indices, indptr, shape = (arrays[f"{name}/{part}"] for part in ("data", "indices", "indptr", "shape"))
        return csr_array((data, indices, indptr), shape=(int(shape[0]), int(shape[1])))
    if kind is Lookup:
        return Lookup(arrays[name])
    if kind is pd.DataFrame:
        return pd.read_parquet(pa.BufferReader(arrays[name].tobytes()))
    return arrays[name] if get_origin(kind) is np.ndarray else json.loads(arrays[name].tobytes())
