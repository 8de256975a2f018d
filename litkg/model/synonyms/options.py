"""Settings of the search for synonyms. This module loads no heavy library."""

from pydantic import BaseModel, ConfigDict, Field


class SynonymOptions(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    min_score: float = Field(default=0.5, ge=0.2, le=1)  # weaker links are not made
    encoder: str | None = Field(default=None, min_length=1)  # a sentence encoder's name on the hub, or its folder
