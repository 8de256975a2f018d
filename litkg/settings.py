"""Settings: defaults, then litkg.toml, then the environment, then flags."""

import json
import os
import tomllib
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, SecretStr, ValidationError, field_validator
from pydantic_settings import (
    BaseSettings,
    InitSettingsSource,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
    SettingsError,
)

from litkg.errors import InputError
from litkg.existing import ExistingGraph
from litkg.model.options import ModelOptions
from litkg.model.synonyms.options import SynonymOptions
from litkg.model.topics.options import TopicOptions

# A scheduled run starts in another folder, so no path stays relative.
AbsolutePath = Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())]
_PATH_KEYS = ("home", "inbox", "thesaurus", "institutions", "authors", "taxonomy", "dictionary")


class NightlyOptions(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    cron: str = "0 2 * * *"
    timezone: str | None = None  # this machine's
    port: int = Field(default=4200, ge=1, le=65535)
    settle_seconds: float = Field(default=30, ge=0)
    retrain_share: float = Field(default=0.1, ge=0)
    retrain_days: float = Field(default=30, ge=0)
    retry_seconds: tuple[Annotated[float, Field(ge=0)], ...] = (10, 60, 300)


class ServeOptions(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True)

    host: str = "127.0.0.1"
    port: int = Field(default=8740, ge=0, le=65535)
    hosts: tuple[str, ...] = ()  # further names by which browsers reach the server
    token: SecretStr | None = Field(default=None, min_length=1, exclude=True)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="LITKG_",
        env_nested_delimiter="__",
        env_ignore_empty=True,
        extra="forbid",
        populate_by_name=True,
        hide_input_in_errors=True,
    )

    home: AbsolutePath = Path(".litkg")
    neo4j_uri: str | None = Field(default=None, validation_alias="NEO4J_URI")
    neo4j_username: str = Field(default="neo4j", validation_alias="NEO4J_USERNAME")
    neo4j_password: SecretStr | None = Field(default=None, validation_alias="NEO4J_PASSWORD", exclude=True)
    neo4j_database: str | None = Field(default=None, validation_alias="NEO4J_DATABASE")

    label_prefix: str | None = Field(default=None, pattern=r"^(?:[A-Za-z][A-Za-z0-9_]{0,30})?$")
    existing: ExistingGraph | None = None

    inbox: AbsolutePath = Path("inbox")
    columns: dict[str, str] = {}  # field -> header, for tables whose headers litkg does not know
    thesaurus: AbsolutePath | None = None
    institutions: AbsolutePath | None = None
    authors: AbsolutePath | None = None
    taxonomy: AbsolutePath | None = None
    dictionary: AbsolutePath | None = None

    # "auto" is the language of most titles.
    language: Literal["auto", "zh", "en"] = "auto"
    min_probability: float = Field(default=0.2, ge=0, le=1)
    max_per_paper: int = Field(default=5, ge=1)
    keep_runs: int = Field(default=10, ge=2)
    lease_seconds: float = Field(default=60, gt=0)
    dask_address: str | None = None

    model: ModelOptions = ModelOptions()
    synonyms: SynonymOptions = SynonymOptions()
    topics: TopicOptions = TopicOptions()
    nightly: NightlyOptions = NightlyOptions()
    serve: ServeOptions = ServeOptions()

    if not TYPE_CHECKING:  # type checkers keep the signature that pydantic derives from the fields

        def __init__(self, **given):
            _refuse_unknown_variables()
            try:
                super().__init__(**given)
            except ValidationError as error:
                raise InputError(_describe(error)) from None
            except SettingsError as error:
                raise InputError(f"a LITKG_ variable that holds a list or a table must be JSON ({error})") from None

    @field_validator("neo4j_uri")
    @classmethod
    def _refuse_credentials(cls, uri: str | None) -> str | None:
        # The URI is the store's name in summaries and run folders.
        if uri and "@" in uri:
            raise ValueError("give the user and the password in NEO4J_USERNAME and NEO4J_PASSWORD, not in the URI")
        return uri

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return init_settings, env_settings, InitSettingsSource(settings_cls, _read_file())


def as_variables(settings: Settings) -> dict[str, str]:
    """The environment in which another litkg process has these settings."""
    variables = {}
    for name, value in settings.model_dump(mode="json", by_alias=True, exclude_none=True).items():
        variable = name if name.startswith("NEO4J_") else f"LITKG_{name.upper()}"
        variables[variable] = value if isinstance(value, str) else json.dumps(value)
    secrets = {"NEO4J_PASSWORD": settings.neo4j_password, "LITKG_SERVE__TOKEN": settings.serve.token}
    return variables | {variable: secret.get_secret_value() for variable, secret in secrets.items() if secret}


def settings_file() -> Path | None:
    """The file that LITKG_CONFIG names, or else litkg.toml in the current folder if there is one."""
    named = os.environ.get("LITKG_CONFIG")
    path = Path(named or "litkg.toml").expanduser().absolute()
    return path if named or path.exists() else None


def _read_file() -> dict[str, Any]:
    """The file's values. Its paths, and the default home and inbox, start from its own folder."""
    path = settings_file()
    if path is None:
        return {}
    try:
        values = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path}: save this file as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: {error}") from None
    for key in _PATH_KEYS:
        value = values.get(key, Settings.model_fields[key].default)
        if isinstance(value, str | Path):
            values[key] = path.parent / Path(value).expanduser()
    return values


def setting_names(model: type[BaseModel] = Settings) -> list[str]:
    """Every key, those of a section as `section.key`."""
    names = []
    for name, field in model.model_fields.items():
        if isinstance(field.default, BaseModel):
            names += [f"{name}.{key}" for key in setting_names(type(field.default))]
        else:
            names.append(name)
    return names


def _refuse_unknown_variables() -> None:
    """pydantic-settings passes over them, and a misspelt LITKG_HOME would start a second graph."""
    known = ["LITKG_CONFIG", *(f"LITKG_{name.upper()}" for name in Settings.model_fields)]
    for variable in os.environ:
        name = variable.upper().partition("__")[0]
        if name.startswith("LITKG_") and not name.startswith("LITKG_TEST_") and name not in known:
            spelt_out = [f"LITKG_{key.upper().replace('.', '__')}" for key in setting_names()]
            raise InputError(f"unknown environment variable {variable}{_hint(variable, spelt_out)}")


def _describe(error: ValidationError) -> str:
    first = error.errors()[0]
    key = ".".join(map(str, first["loc"]))
    if first["type"] == "extra_forbidden":
        return f"unknown setting {key}{_hint(key, setting_names())}"
    return f"setting {key}: {first['msg'].removeprefix('Value error, ')}"


def _hint(name: str, known: Iterable[str]) -> str:
    return "".join(f"; did you mean {match}?" for match in get_close_matches(name, known, n=1, cutoff=0.7))
