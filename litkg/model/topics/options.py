"""Settings of the topic links. This module loads no heavy library."""

from pydantic import BaseModel, ConfigDict, Field


class TopicOptions(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    min_score: float = Field(default=0.45, ge=0.05, le=1)  # weaker links are not published
    max_per_paper: int = Field(default=20, ge=0)  # 0 publishes no topic links
    min_papers: int = Field(default=3, ge=1)  # a keyword on fewer papers, with its synonyms, is no topic
