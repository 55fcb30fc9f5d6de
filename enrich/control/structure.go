// Package control is the job that finds who controls each company, and answers who owns one.
package control

import (
	"context"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/stakegraph/stakegraph/algorithms/control"
	"github.com/stakegraph/stakegraph/config"
	"github.com/stakegraph/stakegraph/market"
)

// longestChain bounds the steps of a chain that are listed, though not those that are followed.
const longestChain = 32

// Structure is a snapshot's register and who controls what in it. Its first nodes are the snapshot's stocks.
type Structure struct {
	Decisions []control.Decision // by node

	snapshot *market.Snapshot
	register *control.Register
	nodeOf   []int32          // by shareholder; -1 for a nominee
	holderOf []int32          // the shareholder that stands for each node, or -1 for a stock that holds nothing
	absent   map[int32]string // the names of owners that appear only through their own accounts
}

// Party is a company or another owner.
type Party struct {
	// ID is a stock's id for a company whose holders are loaded, and otherwise a shareholder's.
	ID   string `json:"id"`
	Name string `json:"name"`
	// Holder is its id as a shareholder, which for a company differs from its code.
	Holder string `json:"-"`
}

// Analyse decides control from the holdings that have a percentage, leaving out nominees.
func Analyse(ctx context.Context, snapshot *market.Snapshot, settings config.Control) (*Structure, error) {
	nodeOf, nodes := snapshot.HolderNodes()
	s := &Structure{snapshot: snapshot, nodeOf: nodeOf, holderOf: slices.Repeat([]int32{control.None}, nodes)}
	for holder, node := range slices.Backward(nodeOf) {
		s.holderOf[node] = int32(holder)
	}
	s.joinOwnAccounts(settings.OwnAccounts)

	for holder := range snapshot.Holders {
		if snapshot.Holders[holder].Nominee {
			nodeOf[holder] = control.None
		}
	}
	stakes := make([]control.Stake, 0, len(snapshot.Rows))
	for _, row := range snapshot.Rows {
		if owner := nodeOf[row.Holder]; owner != control.None && row.Percent > 0 {
			stakes = append(stakes, control.Stake{Owner: owner, Company: row.Stock, Percent: row.Percent})
		}
	}
	var err error
	if s.register, err = control.NewRegister(ctx, nodes, stakes); err != nil {
		return nil, err
	}
	s.Decisions, err = s.register.Control(ctx, control.Options{Dominant: settings.Dominant})
	return s, err
}

// joinOwnAccounts counts an account of a firm's own funds as the firm itself. Where the firm is neither a
// company nor a shareholder of the snapshot, its first account stands for it.
func (s *Structure) joinOwnAccounts(marks []string) {
	nodeOf := s.nodeOf
	type account struct {
		holder int32
		owner  string
	}
	var accounts []account
	ownerNode := map[string]int32{} // by normalised name
	for i := range s.snapshot.Holders {
		if owner, ok := accountOwner(s.snapshot.Holders[i].Name, marks); ok {
			accounts, ownerNode[market.HolderID(owner)] = append(accounts, account{int32(i), owner}), control.None
		}
	}
	if len(accounts) == 0 {
		return
	}
	offer := func(name string, node int32) {
		if ownerNode[name] == control.None {
			ownerNode[name] = node
		}
	}
	for i, holder := range s.snapshot.Holders {
		offer(holder.NameKey(), nodeOf[i])
	}
	for i, stock := range s.snapshot.Stocks {
		offer(market.HolderID(stock.FullName), int32(i))
	}
	s.absent = map[int32]string{}
	for _, a := range accounts {
		name := market.HolderID(a.owner)
		if ownerNode[name] == control.None {
			ownerNode[name], s.absent[nodeOf[a.holder]] = nodeOf[a.holder], a.owner
		}
		node := ownerNode[name]
		if nodeOf[a.holder] = node; s.holderOf[node] == control.None {
			s.holderOf[node] = a.holder
		}
	}
}

func accountOwner(name string, marks []string) (string, bool) {
	for _, mark := range marks {
		if at := strings.LastIndex(name, mark); at > 0 {
			before := norm.NFKC.String(name[:at])
			if hyphen := strings.IndexAny(before, "-‐–—"); hyphen > 0 {
				return strings.TrimSpace(before[:hyphen]), true
			}
		}
	}
	return "", false
}

// Party names a node. It is empty for control.None.
func (s *Structure) Party(node int32) Party {
	var p Party
	if node == control.None {
		return p
	}
	if i := s.holderOf[node]; i != control.None {
		holder := &s.snapshot.Holders[i]
		p = Party{ID: holder.ID, Name: holder.Name, Holder: holder.ID}
	}
	if s.isStock(node) {
		stock := &s.snapshot.Stocks[node]
		p.ID, p.Name = stock.ID, stock.DisplayName()
	} else if name, ok := s.absent[node]; ok {
		p.Name = name
	}
	return p
}

// StandsFor returns the Party.Holder of the party that a shareholder is, or is an account of.
func (s *Structure) StandsFor(holderID string) string {
	if i, found := s.snapshot.FindHolder(holderID); found && s.nodeOf[i] != control.None {
		return s.Party(s.nodeOf[i]).Holder
	}
	return holderID
}

func (s *Structure) isStock(node int32) bool { return node >= 0 && int(node) < len(s.snapshot.Stocks) }

// Chain returns a stock's controllers from the nearest upwards.
func (s *Structure) Chain(stock int32) []int32 {
	return control.Chain(s.Decisions, stock, longestChain)
}
