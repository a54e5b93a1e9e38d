"""The Bradley-Terry fit of a field that is too large for a dense covariance matrix, as an online site's is.

Time and memory are linear in the number of pairings. The ratings are those of the dense fit.
"""

import numpy as np
from scipy.sparse import csr_array, diags_array, eye_array, triu
from scipy.sparse.linalg import cg

from ..utils.paired_comparisons import PRIOR_STANDARD_DEVIATION, BradleyTerryModel, FloatArray, IndexArray
from .groups import Groups

PRIOR_PRECISION = PRIOR_STANDARD_DEVIATION**-2
PROPAGATION_STEPS = 50
MAX_INVERTED_SIZE = 100


class SparseModel(BradleyTerryModel):
    """Solves each Newton step by conjugate gradients."""

    def solve_information(self, weights: FloatArray, vector: FloatArray) -> FloatArray:
        matrix = self._build_information(weights)
        return np.asarray(cg(matrix, vector, rtol=1e-8, M=diags_array(1 / matrix.diagonal()))[0], np.float64)

    def estimate_variances(self, weights: FloatArray, component_ids: IndexArray) -> FloatArray:
        """The variance of each strength about its component's mean, which is exact in a small component."""
        matrix = self._build_information(weights)[:-1, :-1]
        variances = _propagate_variances(matrix)
        for members in Groups(component_ids).list_members():
            if len(members) <= MAX_INVERTED_SIZE:
                covariance = np.linalg.inv(matrix[members][:, members].toarray())
                variances[members] = covariance.diagonal() - covariance.mean()
        return variances

    def _build_information(self, weights: FloatArray) -> csr_array[np.float64]:
        cell_indices, shape = np.arange(len(weights)), (len(weights), self._parameter_count)
        columns, signs = zip(*self._terms, strict=True)
        coordinates = np.tile(cell_indices, len(signs)), np.concatenate(columns)
        design = csr_array((np.repeat(np.array(signs, np.float64), len(weights)), coordinates), shape)
        return csr_array(design.T @ diags_array(weights) @ design + PRIOR_PRECISION * eye_array(shape[1]))


def _propagate_variances(information: csr_array[np.float64]) -> FloatArray:
    """Approximate the inverse's diagonal by belief propagation, which is exact on a graph with no cycle."""
    edges = triu(information, 1, format="coo")
    ends, edge_weights = np.array(edges.coords), -edges.data
    messages = np.zeros(ends.shape)  # The precision that each edge gives to each of its ends.
    for _ in range(PROPAGATION_STEPS):
        precisions = PRIOR_PRECISION + np.bincount(ends.ravel(), messages.ravel(), information.shape[0])
        opponent_precisions = (precisions[ends] - messages)[::-1]
        messages = edge_weights * opponent_precisions / (edge_weights + opponent_precisions)
    return np.asarray(1 / precisions, np.float64)
