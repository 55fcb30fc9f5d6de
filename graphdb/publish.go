package graphdb

import (
	"context"
	"maps"
	"slices"

	"github.com/stakegraph/stakegraph/cypher"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/result"
)

// publication is the work of publishing one result.
type publication struct {
	*Writer
	result *result.Result
	target network
	// existing is the stored network of the same job and date, if any; others are the job's other ones.
	existing *network
	others   []network

	mark, writes, finish []write
}

// Publish stores a sorted result. A current one also replaces the job's links and properties, and
// its communities take the numbers of those that they replace.
func (w *Writer) Publish(ctx context.Context, computed *result.Result, placement result.Placement) error {
	networks, err := w.networks(ctx)
	if err == nil && inheritsNumbers(computed, placement, networks) {
		err = w.keepNumbers(ctx, computed)
	}
	if err != nil {
		return err
	}
	return w.publishNumbered(ctx, computed, placement)
}

// inheritsNumbers reports whether a result's communities replace some that the graph has.
func inheritsNumbers(computed *result.Result, placement result.Placement, networks []network) bool {
	return computed.CommunityColumn != "" && slices.ContainsFunc(networks, func(stored network) bool {
		return stored.Job == computed.Job && stored.inGraph() && (placement.Current || stored.AsOf == computed.AsOf)
	})
}

// keepNumbers gives a result's communities the numbers that their members have in the graph.
func (db *DB) keepNumbers(ctx context.Context, computed *result.Result) error {
	defer db.timed("pull")()
	numbers := &result.Result{CommunityColumn: computed.CommunityColumn}
	for _, table := range computed.Tables {
		if column := table.Column(computed.CommunityColumn); column != nil {
			numbers.Tables = append(numbers.Tables, result.Table{Label: table.Label, Columns: []market.Column{*column}})
		}
	}
	replaced, err := db.inGraph(ctx, numbers)
	if err == nil {
		computed.KeepNumbers(replaced)
	}
	return err
}

func networkOf(computed *result.Result, placement result.Placement) network {
	return network{
		Stored: result.Stored{Job: computed.Job, AsOf: computed.AsOf, Fingerprint: computed.Fingerprint, Placement: placement},
		writes: footprintOf(computed),
	}
}

// publishNumbered does not alter the result.
func (w *Writer) publishNumbered(ctx context.Context, computed *result.Result, placement result.Placement) error {
	defer w.timed("publish")()
	networks, err := w.networks(ctx)
	if err != nil {
		return err
	}
	p := &publication{Writer: w, result: computed, target: networkOf(computed, placement)}
	for _, stored := range networks {
		if stored.Job == computed.Job && stored.AsOf == computed.AsOf {
			p.existing = &stored
		} else if stored.Job == computed.Job {
			p.others = append(p.others, stored)
		}
	}
	place := p.planPast
	if placement.Current {
		place = p.planCurrent
	}
	for _, plan := range []func(context.Context) error{place, p.planNetwork, p.planCommunities, p.planLineage} {
		if err := plan(ctx); err != nil {
			return err
		}
	}
	delete(w.published, computed.Job)
	if err := w.commit(ctx, "publishing "+computed.Job, p.mark, p.writes, p.finish); err != nil {
		return err
	}
	w.published[computed.Job] = computed
	return nil
}

func footprintOf(computed *result.Result) footprint {
	writes := footprint{Properties: map[result.Label][]string{}, Groups: computed.Groups != nil}
	for _, table := range computed.Tables {
		writes.Properties[table.Label] = columnNames(table.Columns)
	}
	if links := computed.Links; links != nil {
		writes.Link = [3]string{string(links.From), links.Type, string(links.To)}
	}
	return writes
}

// planPast leaves the graph's links and properties alone. They may still be this date's, if newer
// data has been loaded but not enriched.
func (p *publication) planPast(context.Context) error {
	p.target.unfinished = "past"
	if p.existing != nil && p.existing.inGraph() {
		p.target.Current, p.target.writes, p.target.unfinished = p.existing.Current, p.existing.writes, "current"
	}
	return nil
}

// planCurrent writes the links and properties that differ, and retires the result that had them.
func (p *publication) planCurrent(ctx context.Context) error {
	p.target.unfinished = "current"
	replaced := &result.Result{Links: &result.Links{}}
	for _, table := range p.result.Tables {
		replaced.Tables = append(replaced.Tables, table.Pick(nil))
	}
	if p.existing != nil || len(p.others) > 0 { // otherwise the job has never written
		var err error
		if replaced, err = p.inGraph(ctx, p.result); err != nil {
			return err
		}
	}
	for i := range p.result.Tables {
		if err := p.planProperties(ctx, &replaced.Tables[i], &p.result.Tables[i]); err != nil {
			return err
		}
	}
	if p.result.Links != nil {
		p.writes = append(p.writes, diffLinks(replaced.Links, &linkSet{Links: *p.result.Links}).writes()...)
	}
	if p.result.Groups != nil {
		if err := p.planGroups(ctx, p.result.Groups); err != nil {
			return err
		}
	}
	if p.existing != nil {
		if err := p.planLeftovers(ctx, p.existing); err != nil {
			return err
		}
	}
	var kept []network
	for _, other := range p.others {
		if err := p.planLeftovers(ctx, &other); err != nil {
			return err
		}
		if other.outlastsSuccessor() {
			if kept = append(kept, other); other.Current {
				p.finish = append(p.finish, markNetwork(&other, params{"current": false}))
			}
			continue
		}
		removal, err := p.removal(ctx, &other)
		if err != nil {
			return err
		}
		p.mark = append(p.mark, markNetwork(&other, params{"fingerprint": nil, "unfinished": "current"}))
		p.writes = append(p.writes, removal...)
	}
	p.others = kept
	return nil
}

func (p *publication) planProperties(ctx context.Context, stored, wanted *result.Table) error {
	writes, err := p.syncProperties(ctx, stored, wanted)
	p.writes = append(p.writes, writes...)
	return err
}

// planLeftovers removes what an earlier result put in the graph and this one does not declare.
func (p *publication) planLeftovers(ctx context.Context, earlier *network) error {
	if !earlier.inGraph() {
		return nil
	}
	for label, names := range earlier.writes.Properties {
		leftover := &result.Table{Label: label}
		for _, name := range names {
			if !slices.Contains(p.target.writes.Properties[label], name) {
				leftover.Columns = append(leftover.Columns, market.Column{Name: name})
			}
		}
		if len(leftover.Columns) > 0 {
			stored, err := p.readNodes(ctx, leftover, true)
			if err == nil {
				err = p.planProperties(ctx, stored, leftover)
			}
			if err != nil {
				return err
			}
		}
	}
	if link := earlier.writes.Link; link[1] != "" && link != p.target.writes.Link {
		diff, err := p.diffStored(ctx, &linkSet{Links: result.Links{From: result.Label(link[0]), Type: link[1], To: result.Label(link[2])}})
		if err != nil {
			return err
		}
		p.writes = append(p.writes, diff.writes()...)
	}
	if earlier.writes.Groups && !p.target.writes.Groups {
		return p.planGroups(ctx, result.NewGroups())
	}
	return nil
}

func markNetwork(stored *network, properties params) write {
	return once("mark network", with(stored.key(), "network", properties))
}

func with(parameters params, name string, value any) params {
	parameters[name] = value
	return parameters
}

// planNetwork writes the Network node, and the result itself in parts under it.
func (p *publication) planNetwork(context.Context) error {
	data, err := encodeResult(p.result, p.target.Lasting)
	if err != nil {
		return err
	}
	marked := params{"name": p.target.Job, "asOf": dateValue(p.target.AsOf), "fingerprint": nil, "unfinished": p.target.unfinished}
	if p.existing == nil || p.existing.writes.Properties == nil && p.existing.writes.Link[1] == "" {
		marked["writes"] = toJSON(p.target.writes)
	}
	if p.existing == nil {
		p.mark = append(p.mark, once("create network", params{"network": marked}))
	} else {
		p.mark = append(p.mark, markNetwork(&p.target, marked))
		p.writes = append(p.writes, once("delete artifacts", p.target.key()))
	}
	parts := slices.Collect(slices.Chunk(data, partSize))
	p.writes = append(p.writes, write{cypher.Statement("create artifacts", nil), len(parts), partWeight, func(from, to int) params {
		return with(with(p.target.key(), "first", from), "parts", parts[from:to])
	}})
	p.mark = append(p.mark, changeState(params{}))
	p.finish = append(p.finish, once("finish network", with(with(p.target.key(), "run", p.runID), "network", p.properties())), changeState(params{}))
	return nil
}

// properties returns those of the finished Network node.
func (p *publication) properties() params {
	properties := params{}
	for name, value := range p.result.Summary {
		switch value.(type) {
		case float64, int, int64, bool, string, []string:
			properties[name] = value
		}
	}
	for _, table := range p.result.Tables {
		for _, column := range table.Columns {
			if column.Parts != nil {
				properties[column.Name+"Columns"] = column.Parts
			}
		}
	}
	maps.Copy(properties, params{
		"name": p.target.Job, "asOf": dateValue(p.target.AsOf), "fingerprint": p.target.Fingerprint, "unfinished": nil,
		"current": p.target.Current, "lasting": p.target.Lasting, "writes": toJSON(p.target.writes),
		"settings": toJSON(p.result.Settings), "findings": p.result.Findings,
	})
	if p.result.Skipped != "" {
		properties["skipped"] = p.result.Skipped
	}
	return properties
}
