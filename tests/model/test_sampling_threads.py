import numpy as np
import torch

from litkg.arrays import sparse
from litkg.model.nn.encoder import PAPER, whole_graph
from litkg.model.nn.sampling import NeighbourSampler


def test_a_seed_repeats_the_batches_on_several_threads():
    random, threads = np.random.default_rng(0), torch.get_num_threads()
    links = sparse(np.arange(20_000).repeat(4), random.integers(3000, size=80_000), (20_000, 3000))

    def nodes():
        sampler = NeighbourSampler(whole_graph({"keyword": links}), "keyword", [32, 2], seed=0)
        return sampler.sample({PAPER: np.arange(256), "keyword": np.arange(1000)}, np.arange(0))[0][PAPER].tolist()

    torch.set_num_threads(4)
    try:
        assert nodes() == nodes() == nodes()
        assert torch.get_num_threads() == 4
    finally:
        torch.set_num_threads(threads)
