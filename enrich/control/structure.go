// Package control is the job that finds who controls each company, and answers who owns one.
package control

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/text/unicode/norm"

	"github.com/stakegraph/stakegraph/algorithms/control"
	"github.com/stakegraph/stakegraph/config"
	"github.com/stakegraph/stakegraph/enrich/job"
	"github.com/stakegraph/stakegraph/market"
)

// longestChain bounds the steps of a chain that are listed, though not those that are followed.
const longestChain = 32

// Structure is a snapshot's register and who controls what in it. Its first nodes are the snapshot's stocks,
// and its last the parties that only declarations name.
type Structure struct {
	Decisions []control.Decision // by node

	snapshot        *market.Snapshot
	settings        config.Control
	classifier      *market.Classifier
	register, votes *control.Register       // the stakes as on file, and as they are cast
	nodeOf          []int32                 // by shareholder; -1 for a nominee
	holderOf        []int32                 // the shareholder that stands for each node, or -1
	absent          map[int32]market.Holder // owners that appear only through their own accounts, or in declarations
	byName          map[string]int32        // see [Structure.Find]
	indexed         sync.Once               // fills byName
	parsed          []atomic.Pointer[Name]  // see [Structure.NameOf]
	allies          map[[2]int32][]int32    // by company and voter: the others whose stakes it casts
	byShares        map[int32]bool          // the stocks in which a stake is sized by its shares

	declarations map[int32]*Declaration // by stock
	unheld       int                    // declarations of companies that have no holders
	groupOf      map[int32]string       // by node, as tables of groups have it
	// Unmatched lists the members in those tables that are no company or shareholder here.
	Unmatched []string
}

// Party is a company or another owner.
type Party struct {
	// ID is a stock's id for a company whose holders are loaded, and otherwise a shareholder's.
	ID   string `json:"id"`
	Name string `json:"name"`
	// Holder is its id as a shareholder, which for a company differs from its code.
	Holder string `json:"-"`
}

// Uses lists the kinds of data, beside holdings, that [AnalyseInput] reads.
func Uses() []market.Kind { return []market.Kind{market.KindControllers, market.KindGroups} }

// AnalyseInput decides control from the holdings that have a percentage, and from what is declared. Jobs share the result.
func AnalyseInput(ctx context.Context, in *job.Input, settings config.Control) (*Structure, error) {
	type inputs struct {
		snapshot            *market.Snapshot
		settings            string
		controllers, groups int // a table is only ever cut at a date, so its length tells which rows it has
		past                bool
	}
	key := inputs{snapshot: in.Snapshot, settings: fmt.Sprintf("%#v", settings), controllers: -1}
	if rows := in.Records[market.KindControllers]; rows != nil {
		key.controllers, key.past = rows.Len(), in.Past
	}
	if rows := in.Records[market.KindGroups]; rows != nil {
		key.groups = rows.Len()
	}
	return job.Share(in.Shared, key, func() (*Structure, error) { return analyse(ctx, in, settings) })
}

func analyse(ctx context.Context, in *job.Input, settings config.Control) (*Structure, error) {
	snapshot, byShares := sizedByShares(in.Snapshot)
	nodeOf, nodes := snapshot.HolderNodes()
	s := &Structure{
		snapshot: snapshot, settings: settings, classifier: in.SnapshotRules.Classifier(), nodeOf: nodeOf, holderOf: slices.Repeat([]int32{control.None}, nodes),
		absent: map[int32]market.Holder{}, allies: map[[2]int32][]int32{}, byShares: byShares,
	}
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
	s.readDeclarations(in)
	s.readGroups(in)
	s.parsed = make([]atomic.Pointer[Name], len(s.holderOf))
	var err error
	if s.register, err = control.NewRegister(ctx, len(s.holderOf), stakes); err != nil {
		return nil, err
	}
	s.votes = s.register.Votes(s.caster())
	s.Decisions, err = s.votes.Control(ctx, control.Options{Dominant: settings.Dominant, Probable: settings.Probable, Lead: settings.Lead, MayLead: s.mayLead})
	if err != nil {
		return nil, err
	}
	s.applyDeclarations()
	return s, nil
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
	for _, a := range accounts {
		name := market.HolderID(a.owner)
		if ownerNode[name] == control.None {
			ownerNode[name], s.absent[nodeOf[a.holder]] = nodeOf[a.holder], s.classifier.Named(a.owner)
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
	} else if holder, ok := s.absent[node]; ok {
		p.ID, p.Name = cmp.Or(p.ID, holder.ID), holder.Name
	}
	return p
}

// Holder describes a node as an owner. A company goes by its full name.
func (s *Structure) Holder(node int32) market.Holder {
	if s.isStock(node) {
		stock := &s.snapshot.Stocks[node]
		holder := market.Holder{ID: stock.ID, Name: cmp.Or(stock.FullName, stock.DisplayName()), Kind: market.HolderCompany}
		if i := s.holderOf[node]; i != control.None && s.snapshot.Holders[i].Kind != market.HolderPerson {
			holder.Kind, holder.Passive = s.snapshot.Holders[i].Kind, s.snapshot.Holders[i].Passive
		}
		return holder
	}
	if holder, ok := s.absent[node]; ok {
		return holder
	}
	return s.snapshot.Holders[s.holderOf[node]]
}

// Namesake reports whether a node is a person who is known by name alone, and so may be several people.
func (s *Structure) Namesake(node int32) bool {
	if node == control.None {
		return false
	}
	holder := s.Holder(node)
	return holder.Kind == market.HolderPerson && !strings.HasPrefix(holder.ID, market.IDPrefix)
}

// NodeOf returns the node of the shareholder at a position in the snapshot, or control.None for a nominee.
func (s *Structure) NodeOf(holder int) int32 { return s.nodeOf[holder] }

// Stakes returns the direct stakes in a node, as they are on file.
func (s *Structure) Stakes(company int32) []control.Stake { return s.register.Owners(company) }

// Find returns the node of a shareholder's id or whole name, or of a company's code or whole name.
func (s *Structure) Find(text string) (int32, bool) {
	s.indexed.Do(s.indexNames)
	code, _ := market.StockCode(text)
	for _, key := range []string{text, market.HolderID(text), code, market.WithZeros(code, len("000001")), market.FirmKey(text)} {
		if node, found := s.byName[key]; found && key != "" {
			return node, node != control.None
		}
	}
	return control.None, false
}

// indexNames lets ids win over names. A name that several parties share stands for none.
func (s *Structure) indexNames() {
	s.byName = make(map[string]int32, 2*(len(s.snapshot.Holders)+len(s.snapshot.Stocks)))
	offer := func(key string, node int32) {
		if other, taken := s.byName[key]; taken && other != node {
			node = control.None
		}
		s.byName[key] = node
	}
	for i, stock := range s.snapshot.Stocks {
		offer(market.HolderID(stock.Name), int32(i))
		offer(market.FirmKey(stock.FullName), int32(i))
	}
	for i, holder := range s.snapshot.Holders {
		offer(holder.FirmKey(), s.nodeOf[i])
	}
	for node, holder := range s.absent {
		offer(holder.FirmKey(), node)
	}
	for i, holder := range s.snapshot.Holders {
		s.byName[holder.ID] = s.nodeOf[i]
	}
	for i, stock := range s.snapshot.Stocks {
		s.byName[stock.ID] = int32(i)
	}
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
	var chain []int32
	for below := stock; len(chain) < longestChain; below = chain[len(chain)-1] {
		d := &s.Decisions[below]
		if d.Controller == control.None {
			break
		}
		if top := s.Decisions[stock].Ultimate; d.Controller != top && (d.Controller == stock || slices.Contains(chain, d.Controller)) {
			return append(chain, top) // a company declares a vehicle that it controls itself
		}
		if chain = append(chain, d.Controller); d.Controller == s.Decisions[stock].Ultimate {
			break
		}
		if d.Tier == control.Declared && s.Decisions[d.Controller].Ultimate != d.Ultimate { // nothing on file joins the two
			return append(chain, d.Ultimate)
		}
	}
	return chain
}
