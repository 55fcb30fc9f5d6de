package workspace

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/stakegraph/stakegraph/graphdb"
	"github.com/stakegraph/stakegraph/loader"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/workspace/schedule"
)

// findBeginnings tells each input whose file has grown which sources were made of it before. Nothing tells a
// file whose writer has paused from a whole one, and its last line may have been cut anywhere. So the longer
// file takes the place of those sources, where any other new version would be added to them.
func findBeginnings(ctx context.Context, writer *graphdb.Writer, inbox *schedule.Inbox, sets []*loader.Set) error {
	stored, err := writer.Ledger(ctx)
	if err != nil {
		return err
	}
	var sources []market.Source
	for _, set := range sets {
		digests := inbox.Beginnings(set.Paths)
		if digests == nil {
			continue
		}
		if sources == nil {
			if sources, err = stored.Sources(ctx); err != nil {
				return err
			}
		}
		for _, input := range loader.Join([]*loader.Set{set}).Inputs {
			for _, source := range sources {
				if begins(source, input.Source, digests) {
					input.Continues = append(input.Continues, source.ID)
				}
			}
		}
	}
	return nil
}

// begins reports whether a source was made of the beginnings, whose digests are given, of another's files.
func begins(part, whole market.Source, digests []string) bool {
	if part.File != whole.File || part.ID == whole.ID {
		return false
	}
	var was, now struct {
		AsOf market.Date       `json:"asOf"` // the same undated rows at another date are other data
		With map[string]string `json:"with"` // the digests of the other files of its set
	}
	if json.Unmarshal([]byte(part.Read), &was) != nil || json.Unmarshal([]byte(whole.Read), &now) != nil || was.AsOf != now.AsOf {
		return false
	}
	madeOf := slices.AppendSeq([]string{part.Digest}, maps.Values(was.With))
	return !slices.ContainsFunc(madeOf, func(digest string) bool { return !slices.Contains(digests, digest) })
}
