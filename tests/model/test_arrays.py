from unittest.mock import patch

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array

from litkg import arrays
from litkg.model.keywords.ranker.network import _logarithms


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.integers(1, 12), st.integers(1, 9), st.integers(0, 30), st.integers(1, 60), st.integers(0, 99))
def test_entries_under_a_pattern_are_those_of_the_dense_matrix(height, width, asked, room, seed):
    random = np.random.default_rng(seed)
    dense = (random.random((height, width)) * (random.random((height, width)) < 0.5)).astype(np.float32)
    rows, pattern = random.integers(height, size=asked), random.random((asked, width)) < 0.4
    with patch.object(arrays, "_DENSE_VALUES", room):
        found = arrays.entries_under(csr_array(dense), rows, csr_array(pattern))
    assert found.tolist() == dense[rows][pattern].tolist()


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.integers(1, 12), st.integers(1, 4), st.integers(0, 99))
def test_the_strongest_entries_are_the_same_in_parts(height, count, seed):
    dense = np.random.default_rng(seed).permutation(7 * height).reshape(height, 7).astype(np.float32)
    with patch.object(arrays, "_SORTED_AT_ONCE", 5):
        found = arrays.strongest(csr_array(dense), count).toarray()
    assert found.tolist() == np.where(dense >= np.sort(dense)[:, [-count]], dense, 0).tolist()


def test_the_networks_logarithm_is_asinh():
    values = np.array([[-1e6, -3, -0.01, 0, 0.5, 40, 1e9, np.nan]], np.float32)
    np.testing.assert_allclose(_logarithms(values, np.float32(2)), np.arcsinh(values / 2), atol=1e-5)


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.integers(1, 12), st.integers(1, 9), st.integers(0, 40), st.sampled_from([0, 4096]), st.integers(0, 99))
def test_small_and_large_matrices_are_valid_and_hold_what_numpy_does(height, width, count, few, seed):
    random, dense = np.random.default_rng(seed), np.zeros((height, width))
    rows, columns, values = (random.integers(most, size=count) for most in (height, width, 5))
    np.add.at(dense, (rows, columns), values)
    asked, at = random.integers(height, size=20), random.integers(-1, width, size=20)
    with patch.object(arrays, "_FEW", few):
        matrix = arrays.sparse(rows, columns, dense.shape, values)
        taken = arrays.rows_of(matrix, asked)
        assert arrays.entries(matrix, asked, at).tolist() == np.where(at < 0, 0, dense[asked, at]).tolist()
    for each in (matrix, taken, arrays.with_entries(matrix, matrix.data > 2), arrays.empty(height, width)):
        each.check_format()
        assert vars(csr_array(each.toarray())).keys() - {"_has_sorted_indices", "_has_canonical_format"} <= {
            *vars(each)
        }
    assert taken.toarray().tolist() == dense[asked].tolist()
    assert arrays.product(taken, csr_array(matrix.T)).toarray().tolist() == (dense[asked] @ dense.T).tolist()


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.integers(0, 2**64 - 1), unique=True), st.lists(st.integers(0, 2**64 - 1)), st.sampled_from([0, 4096])
)
def test_a_lookup_finds_the_positions_of_a_list(stored, others, few):
    asked = others + stored[::-2]
    with patch.object(arrays, "_FEW", few):
        found = arrays.Lookup(np.array(stored, np.uint64))(np.array(asked, np.uint64))
    assert found.tolist() == [stored.index(each) if each in stored else -1 for each in asked]
