package job

import (
	"context"

	"github.com/stakegraph/stakegraph/config"
	"github.com/stakegraph/stakegraph/result"
)

// Method is a computation that is tied to the settings that it may read.
type Method struct {
	settings func(*config.Settings) any
	run      func(context.Context, *Input, *config.Settings) (*result.Result, error)
}

// With returns a method whose run gets only the settings that choose picks. A stored result goes stale
// when one of those changes, so no job can depend on a setting that is not watched.
//
// S is a section of [config.Settings], or a struct of sections and of single values with `key` tags.
func With[S any](choose func(*config.Settings) S, run func(context.Context, *Input, S) (*result.Result, error)) Method {
	return Method{
		settings: func(all *config.Settings) any { return choose(all) },
		run: func(ctx context.Context, in *Input, all *config.Settings) (*result.Result, error) {
			return run(ctx, in, choose(all))
		},
	}
}

// Settings returns the method's part of the settings.
func (m Method) Settings(all *config.Settings) any { return m.settings(all) }

// Run computes a result, with the method's part of the settings.
func (m Method) Run(ctx context.Context, in *Input, all *config.Settings) (*result.Result, error) {
	return m.run(ctx, in, all)
}
