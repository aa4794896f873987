"""This library as a contender, and the floor: its matrix products alone."""

import numpy as np

from act_numpy.arrays import Params
from act_numpy.training.adam import Adam, flatten, views_into
from act_numpy.training.objective import act_loss
from benchmarks.cases import LEARNING_RATE, TAU, Case


class Ours:
    def __init__(self, case: Case) -> None:
        self.case = case
        self.weights = flatten(case.params, case.params)
        self.params = views_into(self.weights, case.params)
        self.adam = Adam(np.zeros_like(self.weights), np.zeros_like(self.weights))

    def gradients(self) -> Params:
        return act_loss(self.case.net, self.params, self.case.batch, TAU).grads

    def iteration(self) -> None:
        self.weights += self.adam.change(flatten(self.gradients(), self.params), LEARNING_RATE)


class Floor:
    """The matrix products of one pass alone, on as many rows as it has, into ready arrays.

    They include the products with the zero first state, which the cells skip.
    """

    def __init__(self, case: Case) -> None:
        N = case.net.predict(case.params, case.batch.x, case.batch.mask).n_updates
        by_update = [(step > n).sum() for step in N for n in range(step.max())]
        rows_of = {"W_x": [(N > 0).sum()], "W_s": by_update, "W_y": [(N > 0).sum()]}
        rng = np.random.default_rng(0)
        self.products = []
        for name, row_counts in rows_of.items():
            W = case.params[name]
            dW = np.empty_like(W)
            all_dz, all_x = (rng.random((max(row_counts), size), np.float32) for size in W.shape)
            all_z, all_dx = np.empty_like(all_dz), np.empty_like(all_x)
            for rows in row_counts:
                x, dz, z = all_x[:rows], all_dz[:rows], all_z[:rows]
                forward = (x, W.T, z) if rows > 48 else (W, x.T, z.reshape(-1, rows))
                self.products += [forward, (dz.T, x, dW)]
                if name != "W_x":
                    self.products.append((dz, W, all_dx[:rows]))

    def gradients(self) -> None:
        for a, b, out in self.products:
            np.matmul(a, b, out=out)
