"""Prechelt's rules for stopping when the validation error rises (Early Stopping — But When?, 1998)."""

import numpy as np

from optiscope.core.objective import Ledger
from optiscope.surfaces.problem import Array
from optiscope.surfaces.tasks import Classifier

STRIP = 5  # steps between checks


class EarlyStopping:
    """Watches each run's best network. GL is the validation error's rise above its lowest, in per cent."""

    def __init__(self, problem: Classifier, ledger: Ledger) -> None:
        self.problem, self.ledger = problem, ledger
        runs = len(ledger.best_f)
        self.lowest, self.lowest_step, self.lowest_x = np.full(runs, np.inf), np.zeros(runs, int), ledger.best_x.copy()
        self._strip = np.zeros((runs, STRIP))

    def fired(self, step: int, runs: Array) -> Array:
        self._strip[runs, step % STRIP] = self.ledger.best_f[runs]
        if step % STRIP:
            return np.zeros(len(runs), dtype=bool)
        error = self.problem.error_on(self.ledger.best_x[runs], self.problem.splits["validation"])
        lower = error < self.lowest[runs]
        record = runs[lower]
        self.lowest[record], self.lowest_step[record] = error[lower], step
        self.lowest_x[record] = self.ledger.best_x[record]
        loss = 100 * (error / self.lowest[runs] - 1)
        if self.problem.early_stop == "pq":
            # PQ forgives a rise while training is still making progress, measured in parts per thousand.
            loss /= np.maximum(1000 * (self._strip[runs].mean(axis=1) / self._strip[runs].min(axis=1) - 1), 0)
        return loss > self.problem.stop_threshold

    def cause(self, run: int) -> str:
        problem = self.problem
        accuracy = problem.accuracy(self.lowest_x[run], problem.splits["test"])
        return (
            f"{problem.early_stop.upper()} passed {problem.stop_threshold:g}. Of the networks checked, that of step "
            f"{self.lowest_step[run]} had the lowest validation error; its test accuracy is {accuracy:.1%}"
        )
