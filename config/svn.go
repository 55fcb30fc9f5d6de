package config

import (
	"errors"
	"slices"

	"github.com/stakegraph/stakegraph/algorithms/svn"
)

// SVN configures the validated networks of shareholders and of stocks.
type SVN struct {
	Test       svn.Test       `key:"test" doc:"What keeps a link: combined, hypergeometric, or overlapping, which validates nothing. auto is combined, but hypergeometric with binned degrees on dense data such as 13F."`
	Alpha      float64        `key:"alpha" doc:"Significance level. The combined test makes 1/alpha shuffles."`
	Correction svn.Correction `key:"correction" doc:"The hypergeometric test's allowance for many tests: fdr or bonferroni."`
	Scope      svn.Scope      `key:"scope" doc:"The hypergeometric test has one threshold (pooled), or one for each subsystem."`
	BinRatio   float64        `key:"bin_ratio" doc:"Where auto uses the hypergeometric test, degrees are binned by powers of this; 1 keeps them exact."`
	Degrees    []int          `key:"degrees" doc:"Also test the subsystems of these degrees alone, and compare their network with the whole in the report."`
}

func defaultSVN() SVN {
	o := svn.Defaults()
	return SVN{Test: o.Test, Alpha: o.Alpha, Correction: o.Correction, Scope: o.Scope, BinRatio: o.BinRatio}
}

// Options returns the settings for the whole network, as the algorithm takes them.
func (s SVN) Options(seed uint64) svn.Options {
	return svn.Options{Test: s.Test, Alpha: s.Alpha, Correction: s.Correction, Scope: s.Scope, BinRatio: s.BinRatio, Seed: seed}
}

func (s SVN) validate() error {
	return errors.Join(
		oneOf("svn.test", s.Test, svn.Auto, svn.Combined, svn.Hypergeometric, svn.Overlapping),
		check(s.Alpha > 0 && s.Alpha <= svn.MaxAlpha, "svn.alpha", s.Alpha, "above 0 and at most 0.25"),
		oneOf("svn.correction", s.Correction, svn.FDR, svn.Bonferroni),
		oneOf("svn.scope", s.Scope, svn.Pooled, svn.PerSubsystem),
		check(s.BinRatio >= 1 && s.BinRatio <= 10, "svn.bin_ratio", s.BinRatio, "from 1 to 10"),
		check(len(s.Degrees) == 0 || slices.Min(s.Degrees) > 0, "svn.degrees", s.Degrees, "a list of positive numbers"),
	)
}
