"""Fit the public counterparts of stakegraph's models on the same rows and folds.

    python models.py REAL_DATA_DIR [--tables china,polish] [--models lightgbm] [--folds 1]

Row i is tested in fold splitmix64(i) mod 5, as in models/internal/testtable. "seconds" is the
quickest fit of the first fold, and the quality is the mean over the folds run. The table
"large" is generated, with 500,000 training rows.
"""

import argparse
import json
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
import pandas as pd
import xgboost
from numpy.typing import NDArray
from sklearn import ensemble, metrics, neural_network
from sklearn.compose import TransformedTargetRegressor
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import QuantileTransformer, StandardScaler

FOLDS = 5
REAL_TABLES = {
    "china": ("china/issuers-2018.csv", "default"),
    "polish": ("tabular/polish-bankruptcy.csv.gz", "default"),
    "housing": ("tabular/california-housing.csv.gz", "median_house_value"),
}
PEERS = {
    "random-forest": "scikit-learn",
    "gbdt": "scikit-learn",
    "xgboost": "XGBoost",
    "lightgbm": "LightGBM",
    "mlp": "scikit-learn",
}


@dataclass
class Problem:
    features: pd.DataFrame
    labels: NDArray[np.float64]
    classify: bool


def splitmix64(count: int) -> NDArray[np.uint64]:
    x = np.arange(count, dtype=np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    x = (x ^ (x >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return x ^ (x >> np.uint64(31))


def read_real(folder: Path, name: str) -> Problem:
    file, label = REAL_TABLES[name]
    table = pd.read_csv(folder / file)
    features = table.drop(columns=[label, "code", "date", "industry", "label_drawdown"], errors="ignore")
    text = features.select_dtypes(exclude="number").columns
    features[text] = features[text].astype("category")
    return Problem(features, table[label].to_numpy(dtype=float), label == "default")


def generate(rows: int, columns: int) -> Problem:
    """The same table as testtable.Generated."""
    x = (splitmix64(rows * (columns + 1)) >> np.uint64(11)).reshape(rows, -1) / 2.0**53
    value = 10 * np.sin(np.pi * x[:, 0] * x[:, 1]) + 20 * (x[:, 2] - 0.5) ** 2 + 10 * x[:, 3] + 5 * x[:, 4]
    labels = (value + 6 * (x[:, columns] - 0.5) > 15).astype(float)
    gappy = x[:, 8:columns:4]
    gappy[gappy < 0.1] = np.nan
    return Problem(pd.DataFrame(x[:, :columns]).add_prefix("x"), labels, True)


def estimator(model: str, classify: bool) -> Any:
    kind = "Classifier" if classify else "Regressor"
    if model == "lightgbm":
        return getattr(lightgbm, f"LGBM{kind}")(verbose=-1)
    if model == "xgboost":
        return getattr(xgboost, f"XGB{kind}")()
    if model == "random-forest":
        return getattr(ensemble, f"RandomForest{kind}")(n_jobs=-1, random_state=1)
    fill = SimpleImputer(strategy="median", add_indicator=True)
    if model == "gbdt":
        return make_pipeline(fill, getattr(ensemble, f"GradientBoosting{kind}")(random_state=1))
    network = getattr(neural_network, f"MLP{kind}")(early_stopping=True, random_state=1)
    if not classify:
        network = TransformedTargetRegressor(network, transformer=StandardScaler())
    return make_pipeline(fill, QuantileTransformer(output_distribution="normal", random_state=1), network)


def measure(problem: Problem, model: str, folds: int, repeats: int) -> dict[str, Any]:
    native_categories = model == "lightgbm" and "category" in list(problem.features.dtypes)
    features = problem.features if native_categories else pd.get_dummies(problem.features, dtype=float).to_numpy()
    fold_of = splitmix64(len(features)) % np.uint64(FOLDS)
    seconds, scores = [], []
    for fold in range(folds):
        test = fold_of == fold
        rows, labels = features[~test], problem.labels[~test]
        for _ in range(repeats if fold == 0 else 1):
            start = time.perf_counter()
            fitted = estimator(model, problem.classify).fit(rows, labels)
            seconds.append(time.perf_counter() - start)
        if problem.classify:
            scores.append(metrics.roc_auc_score(problem.labels[test], fitted.predict_proba(features[test])[:, 1]))
        else:
            scores.append(metrics.r2_score(problem.labels[test], fitted.predict(features[test])))
    quality = {"rocAuc" if problem.classify else "r2": float(np.mean(scores))}
    return {"peer": PEERS[model], "seconds": min(seconds[:repeats]), "quality": quality}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--tables", default=",".join(REAL_TABLES))
    parser.add_argument("--models", default=",".join(PEERS))
    parser.add_argument("--folds", type=int, default=FOLDS, choices=range(1, FOLDS + 1), help="how many to run")
    parser.add_argument("--repeats", type=int, default=1, help="timed fits of the first fold")
    args = parser.parse_args()
    if unknown := set(args.models.split(",")) - set(PEERS):
        parser.error(f"unknown models: {', '.join(sorted(unknown))}")
    results = {}
    for table in args.tables.split(","):
        problem = generate(625_000, 30) if table == "large" else read_real(args.data, table)
        for model in args.models.split(","):
            results[f"{table}/{model}"] = measure(problem, model, args.folds, args.repeats)
    print(json.dumps(results, indent=1))


if __name__ == "__main__":
    main()
