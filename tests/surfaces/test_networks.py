import numpy as np
import pytest
from scipy import optimize

from optiscope.core import method, run
from optiscope.surfaces import TASKS, network


def forward_by_hand(genome, layers, row):
    genes = iter(genome)
    for units in layers[1:]:
        sums = [sum(next(genes) * x for x in row) for _ in range(units)]
        row = [1 / (1 + np.exp(-(total + next(genes)))) for total in sums]
    return row


def test_the_counters_error_by_hand():
    counter = network("counter")
    genome = np.random.default_rng(0).uniform(-2, 2, 283)
    bits = [[int(bit) for bit in f"{number % 8:03b}"] for number in range(9)]
    error = sum(np.sum(np.subtract(forward_by_hand(genome, (3, 40, 3), bits[n]), bits[n + 1]) ** 2) for n in range(8))
    assert counter.dim == 283
    assert counter.value(genome) == pytest.approx(error)


@pytest.mark.parametrize(
    "problem", [*map(network, TASKS), network("parity", bits=5, hidden="3x4x2"), network("xor", hidden="")], ids=str
)
def test_gradients_match_finite_differences(problem):
    genomes = np.random.default_rng(1).uniform(-1, 1, (2, 3, problem.dim))
    gradients = problem.gradient(genomes)
    assert gradients.shape == genomes.shape
    np.testing.assert_allclose(
        gradients[1, 2], optimize.approx_fprime(genomes[1, 2], problem.value), rtol=1e-4, atol=1e-5
    )


def test_the_cancer_data_and_its_split():
    cancer = network("cancer")
    assert (cancer.dim, cancer.layers) == (56, (9, 4, 2, 2))
    assert dict(zip(cancer.data.classes, np.bincount(cancer.data.labels), strict=True)) == {
        "benign": 458,
        "malignant": 241,
    }
    assert [part.inputs.shape[1] for part in cancer.splits.values()] == [350, 175, 174]
    np.testing.assert_allclose(cancer.training.inputs.std(axis=1), 1)
    assert not np.array_equal(cancer.training.targets, network("cancer", split_seed=1).training.targets)
    assert cancer.accuracy(run(method("rprop"), cancer, steps=30).best_x, cancer.splits["test"]) > 0.9


@pytest.mark.parametrize("rule", ["gl", "pq"])
def test_early_stopping_follows_prechelt(rule):
    cancer = network("cancer")
    whole = run(method("adam"), cancer)
    validation = cancer.error_on(np.array(whole.best_x_history[::5]), cancer.splits["validation"])
    loss = 100 * (validation / np.minimum.accumulate(validation) - 1)[1:]
    strips = whole.best_f_history[1:].reshape(-1, 5)
    progress = 1000 * (strips.sum(axis=1) / (5 * strips.min(axis=1)) - 1)
    stopped = run(method("adam"), network("cancer", early_stop=rule))
    assert stopped.steps == 5 + 5 * np.flatnonzero(loss > 5 * (progress if rule == "pq" else 1))[0]
    assert f"{rule.upper()} passed 5" in stopped.message


def test_a_networks_population_is_not_kept():
    r = run(method("ga1"), network("counter"), steps=50)
    assert not r.history
    assert not hasattr(r, "positions")
    assert len({id(best) for best in r.best_x_history}) == len(set(r.best_f_history))


@pytest.mark.parametrize(
    ("make", "told"),
    [
        (lambda: network("counter", hidden="4;x"), "such as 40 or 4,2"),
        (lambda: network("counter", hidden=99999), "the limit is 2,000"),
        (lambda: network("countr"), "Did you mean counter"),
        (lambda: run(method("grid", per_axis=10), network("counter")), r"10\^283 = 1.0 × 10\^283 points"),
        (lambda: run(method("newton"), network("counter")), "80,089 numbers"),
    ],
)
def test_refusals(make, told):
    with pytest.raises(ValueError, match=told):
        make()
