"""`optiscope run`: each contender once."""

from argparse import Namespace

from optiscope.app.cli.options import print_table, reading, write_data
from optiscope.app.scene_runs import SceneRuns
from optiscope.app.words import figure

COUNTS = ("status", "steps", "reached", "best_f", "evaluations", "gradient_evaluations")


def main(options: Namespace) -> None:
    scene = reading(options).scene
    runs, labels = SceneRuns(scene).all_or_raise(), scene.labels
    if options.csv or options.json:
        import pandas as pd

        from optiscope.app.studies.study import runs_table

        tables = []
        for label, run in zip(labels, runs, strict=True):
            row = {"seed": scene.staging.seed} | {name: getattr(run, name) for name in COUNTS}
            row |= {"spread": run.spreads[-1], "best_x": run.best_x.tolist(), "message": run.message}
            tables.append(runs_table(scene, label, run.method, {name: [value] for name, value in row.items()}))
        if write_data(options, pd.concat(tables, ignore_index=True)):
            return
    print(f"{scene.problem.heading}, seed {scene.staging.seed}. {scene.problem.account}".strip(), end="\n\n")
    print_table(
        [
            {"contender": label} | {name: getattr(run, name) for name in COUNTS} | {"best_f": figure(run.best_f, 6)}
            for label, run in zip(labels, runs, strict=True)
        ]
    )
    for label, run in zip(labels, runs, strict=True):
        print(f"{label}: {run.message}")
