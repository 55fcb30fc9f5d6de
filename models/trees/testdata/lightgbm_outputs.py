"""Print LightGBM's predictions and SHAP values for each model file, on the columns of a text file."""

import json
import sys

import lightgbm
import numpy as np

rows = np.loadtxt(sys.argv[1]).T
outputs = []
for path in sys.argv[2:]:
    booster = lightgbm.Booster(model_file=path)
    outputs.append(
        {
            "predictions": np.asarray(booster.predict(rows)).tolist(),
            "shap": np.asarray(booster.predict(rows, pred_contrib=True)).tolist(),
            "gains": booster.feature_importance("gain").tolist(),
        }
    )
print(json.dumps(outputs))
