"""Training and scoring on a GPU beside the processor, and the R-GCN layer beside PyG's.

    python -m benchmarks.gpu DATA_FOLDER [--corpus zh_mixed]...

It needs a CUDA device and torch-geometric, and no database.
"""

import argparse
import statistics
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from scipy.sparse import csr_array
from torch_geometric.nn import RGCNConv

from benchmarks.process import seconds
from litkg.arrays import sparse, unit_rows
from litkg.export.corpus import corpus_of_texts
from litkg.model.keywords.model import KeywordModel
from litkg.model.keywords.train import train_keyword_model
from litkg.model.nn.rgcn import Adjacency, RGCNLayer
from litkg.model.options import ModelOptions
from litkg.text.spelling import keyword_id, keyword_key

WIDTH = 256


def read_corpus(path):
    """Titles, abstracts and keywords only."""
    table = pd.read_csv(path, dtype=str, keep_default_na=False)
    names = table.iloc[:, 5].str.split(";").explode()
    names = names[names.map(keyword_key) != ""]
    columns, keys = pd.factorize(names.map(keyword_key))
    keywords = pd.DataFrame({"id": keys.map(keyword_id), "name": names.groupby(columns).first(), "key": keys})
    papers = pd.DataFrame({"id": table.index.astype(str), "title": table.iloc[:, 0], "abstract": table.iloc[:, 4]})
    links = sparse(names.index.to_numpy(), columns, (len(papers), len(keywords)))
    links.data[:] = 1
    return corpus_of_texts(papers.assign(year=np.nan), keywords, links, None)


def model_row(corpus, device):
    results = []
    training = seconds(lambda: results.append(train_keyword_model(corpus, ModelOptions(device=device))))
    model = KeywordModel(results[0].model.weights, None, device)
    scoring = seconds(lambda: model.predict(corpus, 10, 0.05, "en"))
    mrr = " / ".join(f"{row.mrr:.3f}" for row in results[0].figures.quality if row.system == "litkg")
    return f"{training:.1f} | {scoring:.1f} | {mrr}"


def layer_row(corpus):
    """One step forward and back over the papers and keywords, with equal outputs."""
    links, (papers, keywords) = corpus.has_keyword.tocoo(), corpus.has_keyword.shape
    shape = (papers + keywords,) * 2
    relations = [sparse(links.row, links.col + papers, shape)]
    relations.append(csr_array(relations[0].T))
    features = torch.randn(shape[0], WIDTH, device="cuda", requires_grad=True)
    ours, theirs = RGCNLayer(2, WIDTH, WIDTH).cuda(), RGCNConv(WIDTH, WIDTH, 2).cuda()
    theirs.load_state_dict({"weight": ours.relation_weights, "root": ours.self_weight, "bias": ours.bias})
    neighbours = [(Adjacency(unit_rows(edges, 1), "cuda"), features) for edges in relations]
    edges = torch.tensor(np.concatenate([np.stack(each.nonzero()[::-1]) for each in relations], axis=1)).long().cuda()
    kinds = torch.arange(2).repeat_interleave(links.nnz).cuda()
    steps = [lambda: ours(features, neighbours), lambda: theirs(features, edges, kinds)]
    torch.testing.assert_close(steps[0](), steps[1](), atol=1e-3, rtol=1e-3)

    def whole(step):
        step().sum().backward()
        torch.cuda.synchronize()

    own, peer = (1000 * statistics.median([seconds(lambda s=s: whole(s)) for _ in range(30)][10:]) for s in steps)
    return f"layer: {own:.2f} ms, PyG's RGCNConv {peer:.2f} ms, ratio {peer / own:.1f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds corpora/")
    parser.add_argument("--corpus", action="append")
    options = parser.parse_args()
    print(f"{torch.cuda.get_device_name()}, {torch.get_num_threads()} threads, torch {torch.__version__}")
    print("| Corpus | Device | Training, s | Scoring, s | MRR warm / new |\n" + "| --- " * 5 + "|")
    for name in options.corpus or ["zh_mixed", "en_social"]:
        corpus = read_corpus(options.data / "corpora" / f"{name}.csv.xz")
        for device in ("cuda", "cpu"):
            print(f"| {name} | {device} | {model_row(corpus, device)} |", flush=True)
    print(layer_row(corpus))


if __name__ == "__main__":
    main()
