package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/stakegraph/stakegraph/enrich/control"
	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/workspace"
)

func ownersCommand(a *app) *cobra.Command {
	var data workspace.Data
	var limit int
	var atLeast float64
	var heldBy []string
	command := &cobra.Command{
		Use:   "owners COMPANY [FILE...]",
		Short: "Show a company's holders, who stands above them, and who controls it",
		Long: "Show the holders of a company, given by its code or name, as 'query owners' does. Then go on upwards:\n" +
			"to each owner's stake through every chain, and to the chain of control.\n" +
			"With --held-by, name no company: it lists those that the given holders own by half or more between them." + filesHelp,
		Example: "  stakegraph owners 000001\n  stakegraph owners 'Acme Cement' register.xlsx --at-least 25\n" +
			"  stakegraph owners --held-by 'Acme Holdings Ltd' --held-by 'Ash Ltd; Elm Ltd'",
		RunE: func(command *cobra.Command, args []string) error {
			if !(atLeast >= 0 && atLeast <= 100) {
				return market.BadInput("--at-least is a percentage from 0 to 100, not %v", atLeast)
			}
			if len(heldBy) > 0 {
				if data.Files = args; !command.Flags().Changed("at-least") {
					atLeast = 50
				}
				return a.ownedBy(command.Context(), data, market.SplitNames(strings.Join(heldBy, ";")), atLeast, max(1, limit))
			}
			if len(args) == 0 {
				return market.BadInput("name a company, or give holders with --held-by")
			}
			data.Files = args[1:]
			owners, err := a.workspace.Owners(command.Context(), data, args[0])
			if err != nil {
				return err
			}
			owners.KeepAtLeast(atLeast)
			return a.printResult(owners, func() { a.printOwners(owners, max(1, limit), atLeast) })
		},
	}
	command.Flags().IntVar(&limit, "limit", 20, "list up to `N` rows; --json has them all")
	command.Flags().Float64Var(&atLeast, "at-least", 0, "list only owners with this `PERCENT` or more through all chains; with --held-by, the sum that counts (50)")
	command.Flags().StringArrayVar(&heldBy, "held-by", nil, "a holder's whole `NAME` or id, or several between semicolons or on lines of their own")
	command.Flags().Var(dateFlag{&data.AsOf}, "as-of", "use no data after this date, which undated rows take too")
	addReadFlags(a, command)
	return command
}

func percentCell(value float64) string {
	if value == 0 {
		return ""
	}
	return fmt.Sprintf("%6.2f%%", value)
}

func dateCell(date market.Date) string {
	if date == market.Undated {
		return "undated"
	}
	return date.String()
}

// printOwners gives what 'query owners' does, and goes on upwards from there.
func (a *app) printOwners(owners *workspace.Owners, limit int, atLeast float64) {
	a.printf("%s\n\n", prose.Printable(owners.Verdict))
	holders, above := holderTable(owners, limit)
	if len(holders.Rows) > 0 {
		a.printTable(holders.Columns, tableCells(holders))
	}
	if left := len(owners.Holders) - limit; left > 0 {
		a.printItem(prose.Count(left, "smaller holder is", "smaller holders are") + " not shown; --limit shows more.")
	}
	var chain, stakes [][]string
	for _, stake := range above[:min(limit, len(above))] {
		stakes = append(stakes, []string{stake.Name, string(stake.Kind), percentCell(stake.LookThrough), dateCell(stake.Reported), remarksOn(stake)})
	}
	switch {
	case len(stakes) > 0:
		a.printf("\n")
		a.printTable([]string{"above those holders", "kind", "through all chains", "reported", ""}, stakes)
	case len(holders.Rows) == 0 && owners.WithoutPercent > 0:
		a.printItem(fmt.Sprintf("Whether any owner has %g%% or more is not known.", atLeast))
	case len(holders.Rows) == 0:
		a.printItem(fmt.Sprintf("No owner on file has %g%% or more through all chains.", atLeast))
	}
	if left := len(above) - limit; left > 0 {
		a.printItem(prose.Count(left, "smaller owner is", "smaller owners are") + " not shown; --limit shows more.")
	}
	for _, step := range owners.Chain {
		chain = append(chain, []string{step.Company.Name, step.Controller.Name, percentCell(step.Percent), step.Tier, strings.Join(step.With, ", ")})
	}
	if len(chain) > 0 {
		a.printf("\n")
		a.printTable([]string{"company", "is controlled by", "bloc", "tier", "with"}, chain)
	}
	if owners.WithoutPercent > 0 {
		a.printItem(prose.Count(owners.WithoutPercent, "stake in it or above it has no percentage, and is", "stakes in it or above it have no percentage, and are") + " not traced.")
	} else if !owners.Overfull {
		a.printItem(fmt.Sprintf("%.2f%% is traced to a final owner. The rest is held through nominees, or by holders too small to be listed.", owners.Traced))
	}
	for _, note := range owners.Notes {
		a.printItem(note)
	}
}

// holderTable returns the first holders in the columns of 'query owners' and two more, and the owners that hold nothing directly.
func holderTable(owners *workspace.Owners, limit int) (table *workspace.Answer, above []control.Stake) {
	direct, stakes := map[string]bool{}, map[string]control.Stake{}
	for _, holder := range owners.Holders {
		direct[holder.Owner] = true
	}
	for _, stake := range owners.Stakes {
		if stakes[stake.ID] = stake; !direct[stake.ID] {
			above = append(above, stake)
		}
	}
	table = &workspace.Answer{Columns: []string{"company", "holder", "percent", "shares", "value", "asOf", "nominee", "kind", "passive", "pledged", "through all chains", ""}}
	for _, h := range owners.Holders[:min(limit, len(owners.Holders))] {
		var asOf, through, remarks any
		if h.AsOf != market.Undated {
			asOf = h.AsOf.String()
		}
		if stake, traced := stakes[h.Owner]; traced {
			through = stake.LookThrough
			if text := remarksOn(control.Stake{AgeDays: stake.AgeDays, Intermediate: stake.Intermediate}); text != "" {
				remarks = text
			}
		}
		table.Rows = append(table.Rows, []any{
			h.Company, h.Holder, orNil(h.Percent), orNil(h.Shares), orNil(h.Value), asOf, h.Nominee, string(h.Kind), h.Passive, orNil(h.Pledged), through, remarks,
		})
	}
	dropEmptyColumns(table)
	return table, above
}

func orNil[T any](value *T) any {
	if value == nil {
		return nil
	}
	return *value
}

func remarksOn(stake control.Stake) string {
	var remarks []string
	for _, remark := range []struct {
		applies bool
		text    string
	}{
		{stake.AgeDays > 0, prose.Count(stake.AgeDays, "day", "days") + " old"},
		{stake.Passive, "passive"},
		{stake.Intermediate, "its own owners are listed too"},
	} {
		if remark.applies {
			remarks = append(remarks, remark.text)
		}
	}
	return strings.Join(remarks, ", ")
}

func (a *app) ownedBy(ctx context.Context, data workspace.Data, holders []string, atLeast float64, limit int) error {
	owned, err := a.workspace.OwnedBy(ctx, data, holders, atLeast)
	if err != nil {
		return err
	}
	return a.printResult(owned, func() {
		switch {
		case len(owned.Holders) == 0:
			a.printf("No holder on file has a name that you gave, so what they own is not known.\n\n")
		case len(owned.Companies) == 0 && len(owned.Undecided) > 0:
			a.printf("Whether the holders that were found own %g%% or more of any company is not known.\n\n", atLeast)
		default:
			a.printf("By the stakes on file, the holders that were found own %g%% or more of %s.\n\n", atLeast, prose.Count(len(owned.Companies), "company", "companies"))
		}
		var rows [][]string
		for _, h := range owned.Companies[:min(limit, len(owned.Companies))] {
			rows = append(rows, []string{h.Company.ID, h.Company.Name, percentCell(h.Direct), percentCell(h.Percent), dateCell(h.Reported)})
		}
		if len(rows) > 0 {
			a.printTable([]string{"code", "company", "direct", "with their companies", "reported"}, rows)
		}
		if left := len(owned.Companies) - limit; left > 0 {
			a.printItem(prose.Comma(left) + " more are not shown; --limit shows them.")
		}
		var undecided []string
		for _, company := range owned.Undecided {
			undecided = append(undecided, company.Name)
		}
		if len(undecided) > 0 {
			a.printItem("Undecided, since a stake of theirs has no percentage: " + prose.FirstOf(undecided, limit) + ".")
		}
		if len(owned.Unknown) > 0 {
			a.printItem("No one holder on file has the whole name or id: " + strings.Join(owned.Unknown, "; ") + ".")
		}
		if len(owned.Similar) > 0 {
			a.printItem("Not counted, but named alike: " + strings.Join(owned.Similar, "; ") + ".")
		}
		if len(owned.Namesakes) > 0 {
			a.printItem("Matched by a personal name alone, which others may share: " + strings.Join(owned.Namesakes, "; ") + ".")
		}
	})
}
