package config

import (
	"errors"

	"github.com/stakegraph/stakegraph/models/catalog"
)

// Risk configures the default-risk models.
type Risk struct {
	Model    string   `key:"model" doc:"Model of the risk job: random-forest, cascade-forest, gbdt, xgboost, lightgbm, mlp or tabnet."`
	Target   string   `key:"target" doc:"The 0/1 column that the risk job predicts."`
	Features string   `key:"features" doc:"Features of the risk job: fin, str, dis, or several joined by +. With auto it tries fin with and without the graph features and keeps the better."`
	Labels   []string `key:"labels" doc:"Columns that are labels, beside default, mean_return, max_return and those that start with label_. A label is never a feature."`
	Exclude  []string `key:"exclude" doc:"Columns to keep out of the features."`
	ByTime   bool     `key:"by_time" doc:"With statements of several dates, measure a model only on dates after those it learned from. Turn it off only if the dates stand for one period."`
	MaxRows  int      `key:"max_rows" doc:"Most rows in one fit of the risk job. Beyond it the job samples, keeping the defaults first."`

	DefaultYield float64 `key:"default_yield" doc:"The yield, in percent, that a defaulted issuer is given as its mean_return and max_return."`
	RiskyYield   float64 `key:"risky_yield" doc:"A predicted yield above this, in percent, is shown as at risk."`
}

func defaultRisk() Risk {
	return Risk{Model: "random-forest", Target: "default", Features: "auto", ByTime: true, MaxRows: 20_000, DefaultYield: 50, RiskyYield: 8}
}

func (r Risk) validate() error {
	return errors.Join(
		oneOf("risk.model", r.Model, catalog.Names()...),
		check(r.Target != "", "risk.target", "empty", "the name of a column"),
		oneOf("risk.features", r.Features, "auto", "fin", "str", "dis", "str+dis", "fin+str", "fin+dis", "fin+str+dis"),
		check(r.MaxRows >= 100, "risk.max_rows", r.MaxRows, "100 or more"),
		check(r.DefaultYield > 0 && r.DefaultYield <= 1e4, "risk.default_yield", r.DefaultYield, "above 0 and at most 10000"),
		check(r.RiskyYield > 0 && r.RiskyYield <= 1e4, "risk.risky_yield", r.RiskyYield, "above 0 and at most 10000"),
	)
}
