"""Multinomial logistic regression on sparse rows, with an L2 penalty.

It is fitted in torch, because scikit-learn's solvers take hours for this many labels and columns.
"""

import warnings

import numpy as np
import torch
from scipy import sparse

from leantraj.training.loop import resolve_device

_MAX_ITERATIONS = 50
#: The approximate second derivative of one row's loss.
_ROW_CURVATURE = 0.05


class RegressionSolver:
    def __init__(
        self, rows: sparse.csr_matrix, targets: np.ndarray, label_count: int, device_name: str
    ) -> None:
        device = resolve_device(device_name)
        #: The columns that get weights. A column with one nonzero row could only overfit.
        self.used_columns = np.flatnonzero(rows.getnnz(axis=0) > 1)
        rows = sparse.hstack(
            [rows[:, self.used_columns], np.ones((rows.shape[0], 1), np.float32)], "csr"
        )
        self.rows, self.columns = (
            _to_sparse_tensor(rows, device),
            _to_sparse_tensor(rows.T.tocsr(), device),
        )
        self.target_cells = (
            torch.arange(len(targets), device=device),
            torch.as_tensor(targets).to(device),
        )
        self.weights = torch.zeros(rows.shape[1], label_count, device=device)
        # A diagonal preconditioner, with which L-BFGS converges in few iterations.
        curvature = np.asarray(rows.multiply(rows).sum(axis=0)).T * _ROW_CURVATURE
        self.curvature = torch.as_tensor(curvature, dtype=torch.float32, device=device)

    def fit_weights(self, inverse_penalty: float) -> np.ndarray:
        """Weights [used columns + 1, labels], bias last, warm-started from the last solution.

        `inverse_penalty` is scikit-learn's `C`.
        """
        scale = (self.curvature + 1 / inverse_penalty).rsqrt()
        scaled = self.weights / scale
        optimizer = torch.optim.LBFGS(
            [scaled], max_iter=_MAX_ITERATIONS, history_size=5, line_search_fn="strong_wolfe"
        )

        def compute_loss() -> torch.Tensor:
            weights = scaled * scale
            log_probabilities = (self.rows @ weights).log_softmax(dim=1)
            errors = log_probabilities.exp()
            errors[self.target_cells] -= 1
            weights[-1] = 0
            scaled.grad = (self.columns @ errors + weights / inverse_penalty) * scale
            return (
                weights.square().sum() / (2 * inverse_penalty)
                - log_probabilities[self.target_cells].sum()
            )

        optimizer.step(compute_loss)
        self.weights = scaled * scale
        return self.weights.cpu().numpy()


def _to_sparse_tensor(rows: sparse.csr_matrix, device: torch.device) -> torch.Tensor:
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return torch.sparse_csr_tensor(
            rows.indptr, rows.indices, rows.data, rows.shape, dtype=torch.float32, device=device
        )
