"""Every hyperparameter of the models. Each run stores them. This module loads no heavy library."""

from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

if TYPE_CHECKING:
    from litkg.model.nn.decoders import Decoder

Device = Literal["auto", "cpu", "cuda"]
Count = Annotated[int, Field(ge=1)]
Rate = Annotated[float, Field(gt=0)]
Share = Annotated[float, Field(ge=0, le=1)]

BUILT_IN_DECODERS = ("cos-distmult", "distmult")
OWN_DECODERS: dict[str, "Decoder"] = {}  # those that this process has been given. A stored model holds only the name


class Options(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class EncoderOptions(Options):
    """The shape of an R-GCN. A trained model keeps its own."""

    layers: int = Field(default=2, ge=1, le=4)
    activation: Literal["relu", "elu", "tanh"] = "elu"
    diagonal: bool = False  # whether each relation's weights are a vector instead of a matrix
    deeper_share: float = Field(default=0.5, ge=0)  # of the first layer's messages, with which later layers start
    shift: float = Field(default=3, ge=0)  # of COS-DistMult's cosine
    messages: bool = True  # False encodes each node from its own text alone


class GraphOptions(Options):
    batch: Count = 256  # papers in a training step
    negatives: Count = 512  # random keywords in a step, besides those that its papers have or mention
    papers_per_keyword: Count = 32  # that send messages to a keyword, or any other node, in the first layer
    papers_deeper: Count = 2  # the same in later layers, where each of them must be encoded first
    hide_all: Share = 0.4  # of papers, whose keywords are all targets in a step
    hide_each: Share = 0.5  # of the other papers' keywords
    layer_rate: Rate = 1e-3
    decoder_rate: Rate = 2e-2
    papers_per_epoch: Count = 4096
    least_gain: float = 0.003  # of validation MRR in an epoch, below which training stops
    term_rate: Rate = 0.02  # of the term vectors, in the last pass
    term_pace: Rate = 0.4  # the factor on the other rates in that pass
    term_papers: Count = 200_000  # in that pass


class CandidateOptions(Options):
    """How many candidates each source may put forward for one paper."""

    mentioned: Count = 80
    phrases: Count = 30
    graph_model: Count = 25
    similar_papers: Count = 25
    paths: Count = 20


class PhraseOptions(Options):
    papers: Count = 16_000
    epochs: Count = 3
    rate: Rate = 0.15


class TreeOptions(Options):
    most: Count = 110
    patience: Count = 15  # trees without a gain on the validation edges, after which no more are added
    depth: Count = 6
    rate: Rate = 0.17
    penalty: float = Field(default=30, ge=0)  # L2, on the leaves
    columns: Share = 0.15  # tried at each split
    rows: Share = 0.7  # for each tree


class NetworkOptions(Options):
    widths: tuple[Count, ...] = (128, 32)
    epochs: Count = 8
    batch: Count = 48  # papers
    rate: Rate = 6e-3
    decay: float = Field(default=0.1, ge=0)


class ClassOptions(Options):
    width: Count = 64
    epochs: Count = 4
    most_steps: Count = 400
    concept_rate: Rate = 0.1
    instance_rate: Rate = 0.04
    attention_rate: Rate = 0.01


class InstitutionOptions(Options):
    graph_model: bool = False  # whether an R-GCN's score is among the evidence
    layers: int = Field(default=1, ge=1, le=4)
    width: Count = 32
    batch: Count = 512  # papers
    epochs: Count = 5
    most_steps: Count = 200
    rate: Rate = 0.3
    trees: Count = 150
    tree_depth: Count = 4
    tree_rate: Rate = 0.06


class ModelOptions(Options):
    decoder: str = "cos-distmult"  # from Python also a `Decoder` of your own
    seed: int = Field(default=0, ge=0, lt=2**31)
    device: Device = "auto"
    ranker: bool = True  # False leaves the graph model alone
    width: int = Field(default=128, ge=8, le=1024)
    folds: Count = 1  # of hidden edges for the ranker, at most. Each takes about as long as the first
    max_epochs: Count = 6
    # Whether indexers' terms are answers to learn from. "auto": only in a graph with too few authors' keywords.
    learn_index_terms: bool | Literal["auto"] = "auto"

    encoder: EncoderOptions = EncoderOptions()
    graph: GraphOptions = GraphOptions()
    candidates: CandidateOptions = CandidateOptions()
    phrases: PhraseOptions = PhraseOptions()
    trees: TreeOptions = TreeOptions()
    network: NetworkOptions = NetworkOptions()
    classes: ClassOptions = ClassOptions()
    institutions: InstitutionOptions = InstitutionOptions()

    @field_validator("decoder", mode="before")
    @classmethod
    def _by_name(cls, decoder: Any) -> Any:
        if all(hasattr(decoder, member) for member in ("name", "pairs", "all_pairs")):
            if decoder.name in BUILT_IN_DECODERS:
                raise ValueError(f"give your decoder another name than {decoder.name}")
            OWN_DECODERS[decoder.name] = decoder
            return decoder.name
        if decoder not in (*BUILT_IN_DECODERS, *OWN_DECODERS):
            raise ValueError(f"it should be {' or '.join(map(repr, (*BUILT_IN_DECODERS, *OWN_DECODERS)))}")
        return decoder
