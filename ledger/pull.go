package ledger

import (
	"context"
	"slices"

	"github.com/stakegraph/stakegraph/market"
)

// Pull merges the selected data. It may return more. What it returns shares memory with the ledger,
// and must not be altered.
func (l *Ledger) Pull(ctx context.Context, selection market.Selection) (*market.Dataset, error) {
	directory, err := l.readDirectory(ctx)
	if err != nil {
		return nil, err
	}
	data := l.whole
	for _, kind := range selection.Kinds {
		if kind == market.KindCompanies || kind == market.KindAliases || slices.Contains(l.wholeKinds, kind) {
			continue
		}
		periods := l.head.periods(kind)
		if kind == market.KindHoldings {
			periods = between(periods, selection.From, selection.To)
		}
		if _, err := l.merge(ctx, kind, periods, &merger{data: &data}); err != nil {
			return nil, err
		}
		if directory.conform(kind, &data); kind == market.KindHoldings {
			if err := l.readHolders(ctx); err != nil {
				return nil, err
			}
			data.Holdings = withAllHolders(data.Holdings, l.holders)
		}
	}
	if data.Aliases = directory.Aliases; data.Companies == nil {
		data.Companies = directory.companies()
	}
	return &data, nil
}

// remember keeps a kind that has been merged in full, for [Ledger.Pull].
func (l *Ledger) remember(kind market.Kind, data *market.Dataset) {
	l.wholeKinds = append(l.wholeKinds, kind)
	switch kind {
	case market.KindHoldings, market.KindCompanies, market.KindAliases: // they are complete only once all kinds are merged
	case market.KindPrices:
		l.whole.Prices = data.Prices
	case market.KindIssuers:
		l.whole.Issuers = data.Issuers
	case market.KindCorrelations:
		l.whole.Correlations = data.Correlations
	default:
		l.whole.Records = cloneMap(l.whole.Records)
		l.whole.Records[kind] = data.Records[kind]
	}
}

// between returns those of some sorted dates that lie from first to last.
func between(dates []market.Date, first, last market.Date) []market.Date {
	from, _ := slices.BinarySearch(dates, first)
	to, _ := slices.BinarySearch(dates, last+1)
	return dates[from:max(from, to)]
}
