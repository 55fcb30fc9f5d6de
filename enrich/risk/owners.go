package risk

import (
	"context"
	"math"
	"slices"

	algorithm "github.com/stakegraph/stakegraph/algorithms/control"
	"github.com/stakegraph/stakegraph/enrich/defaults"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/models"
)

const ownPrefix = "own."

// The numeric features of the set own. Stakes are in percent.
const (
	personStake = iota
	companyStake
	stateStake
	fundStake
	planStake
	institutionStake
	passiveStake
	nomineeStake
	largestStake
	listedStake
	pledgedStake
	pledgedShare
	pledgers
	freeStake
	controllerPledged
	groupSize
	groupLosses
	relatedDefaults
	controllerDefaulted
	ownFeatures
)

// The categories of the set own.
const (
	tierFeature       = ownPrefix + "control_tier"
	controllerFeature = ownPrefix + "controller_kind"
	noController      = "none"
)

func stakeFeature(holder *market.Holder) int {
	switch {
	case holder.Nominee:
		return nomineeStake
	case holder.Passive:
		return passiveStake
	}
	switch holder.Kind {
	case market.HolderPerson:
		return personStake
	case market.HolderState:
		return stateStake
	case market.HolderFund:
		return fundStake
	case market.HolderPlan:
		return planStake
	case market.HolderInsurer, market.HolderPension, market.HolderBank, market.HolderBroker:
		return institutionStake
	default:
		return companyStake
	}
}

// owners returns the features of the set own, which are missing for an issuer with no holders, and each row's business group.
func (s *source) owners(ctx context.Context, rows []int) (table models.Table, groupOf []string, err error) {
	for _, feature := range ownWording() {
		table = append(table, blankColumn(feature.name, len(rows)))
	}
	tiers, controllers, groupOf := make([]string, len(rows)), make([]string, len(rows)), make([]string, len(rows))
	earnings := earningsColumn(s.Issuers)
	err = s.eachSnapshot(rows, func(snapshot *market.Snapshot, positions []int) error {
		o, err := s.ownership(ctx, snapshot, s.snapshotDate(rows[positions[0]]))
		if err != nil {
			return err
		}
		for _, i := range positions {
			stock, held := snapshot.Stocks.Find(s.Issuers.Stocks[rows[i]])
			if !held {
				continue
			}
			values := o.stakes(stock)
			s.addRelatives(&values, o, stock, rows[i], earnings)
			for j, value := range values {
				table[j].Values[i] = value
			}
			if d := o.Decisions[stock]; d.Ultimate != algorithm.None {
				tiers[i], controllers[i] = d.Tier.String(), string(o.Holder(d.Ultimate).Kind)
			} else if d.Tier != algorithm.Unknown {
				tiers[i], controllers[i] = d.Tier.String(), noController
			}
			groupOf[i] = o.Groups[stock].Group
		}
		return nil
	})
	return append(table, models.Categorical(tierFeature, tiers), models.Categorical(controllerFeature, controllers)), groupOf, err
}

// ownership is control and groups at one date, with what the features look up in them.
type ownership struct {
	*defaults.Ownership
	date    market.Date
	ties    [][]defaults.Tie    // by stock, of any date
	members map[string][]string // the companies of each group
}

// ownership analyses a snapshot with the declarations made by a date. The last is kept, since training ends and
// scoring mostly begins at the newest date.
func (s *source) ownership(ctx context.Context, snapshot *market.Snapshot, date market.Date) (*ownership, error) {
	if s.lastOwnership != nil && s.lastOwnership.date == date {
		return s.lastOwnership, nil
	}
	then := *s.Input.Input
	then.Snapshot, then.Past, then.Records = snapshot, s.Past || snapshot.AsOf != s.Snapshot.AsOf, map[market.Kind]*market.Rows{}
	for kind, rows := range s.Records {
		then.Records[kind] = rows.UpTo(date)
	}
	analysed, err := defaults.NewOwnership(ctx, &then, s.Settings.Control)
	if err != nil {
		return nil, err
	}
	o := &ownership{analysed, date, analysed.Ties(s.events), map[string][]string{}}
	for stock, company := range snapshot.Stocks {
		if group := o.Groups[stock].Group; group != "" {
			o.members[group] = append(o.members[group], company.ID)
		}
	}
	s.lastOwnership = o
	return o, nil
}

// stakes sums up a stock's holders. What the holdings do not tell is missing, and not 0.
func (o *ownership) stakes(stock int) (values [ownFeatures]float64) {
	decision, pledgesKnown := o.Decisions[stock], false
	for _, row := range o.Snapshot.RowsOf(int32(stock)) {
		holder := &o.Snapshot.Holders[row.Holder]
		if !(row.Percent > 0) {
			continue
		}
		values[stakeFeature(holder)] += row.Percent
		values[listedStake] += row.Percent
		if holder.Nominee {
			continue
		}
		values[largestStake] = max(values[largestStake], row.Percent)
		if pledgesKnown = pledgesKnown || row.Pledge != market.PledgeUnknown; row.Pledge != market.Pledged {
			continue
		}
		values[pledgedStake] += row.Percent
		values[pledgers]++
		node := o.NodeOf(int(row.Holder))
		if decision.Controller != algorithm.None && (node == decision.Controller || node == decision.Ultimate || o.Decisions[node].Ultimate == decision.Ultimate) {
			values[controllerPledged] = 1
		}
	}
	values[pledgedShare] = 100 * values[pledgedStake] / values[listedStake]
	values[freeStake] = values[listedStake] - values[pledgedStake]
	for j := range groupSize {
		if values[listedStake] == 0 || !pledgesKnown && j >= pledgedStake {
			values[j] = math.NaN()
		}
	}
	return values
}

// addRelatives adds what was known of an issuer's group: the defaults up to its statement's date, and the statements that
// were out when its own was. It never reads a label, which has no date.
func (s *source) addRelatives(values *[ownFeatures]float64, o *ownership, stock, row int, earnings *market.Column) {
	for _, tie := range o.ties[stock] {
		if tie.Date <= s.Issuers.Dates[row] && tie.Closeness != defaults.SmallHolder {
			values[relatedDefaults]++
			values[controllerDefaulted] = max(values[controllerDefaulted], oneIf(tie.Closeness == defaults.Controls))
		}
	}
	members := o.members[o.Groups[stock].Group]
	if values[groupSize] = float64(max(0, len(members)-1)); earnings == nil {
		return
	}
	for _, id := range members {
		newest := -1
		other, _ := slices.BinarySearch(s.Issuers.Stocks, id)
		for ; other < len(s.Issuers.Stocks) && s.Issuers.Stocks[other] == id && s.Issuers.Dates[other] <= s.Issuers.Dates[row]; other++ {
			if s.published[other] <= s.published[row] {
				newest = other
			}
		}
		if newest >= 0 && id != s.Issuers.Stocks[row] && earnings.Floats[newest] < 0 {
			values[groupLosses]++
		}
	}
}

// earningsColumn returns an indicator that is negative for a loss, or nil.
func earningsColumn(issuers market.Issuers) *market.Column {
	for _, name := range []string{
		"roa", "returnonassets", "netmargin", "netprofitmargin", "netincome", "netprofit", "eps", "总资产净利率", "总资产净利润率", "销售净利率", "净利润", "每股收益",
	} {
		for i, column := range issuers.Columns {
			if column.Type == market.Float && market.HolderID(column.Name) == name {
				return &issuers.Columns[i]
			}
		}
	}
	return nil
}
