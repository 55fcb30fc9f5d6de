package ledger

import (
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/klauspost/compress/zstd"
	"github.com/zeebo/xxh3"

	"github.com/stakegraph/stakegraph/internal/parallel"
	"github.com/stakegraph/stakegraph/market"
)

// The beginnings of the keys on a shelf. A record is JSON, and the larger values are gobs in zstd frames.
const (
	sourcePrefix    = "source "    // then the source's id
	pagePrefix      = "page "      // then the kind, the period and the source's id
	versionPrefix   = "version "   // then a hash of a table's name, the digest of its bytes, and the source's id
	unloadedPrefix  = "unloaded "  // then the id of a source that a schedule must not bring back
	directoryPrefix = "directory " // then the number of the copy
	holdersPrefix   = "holders "   // likewise
)

func (g pageGroup) prefix() string { return fmt.Sprintf("%s%s %d ", pagePrefix, g.kind, g.period) }

func pageKey(source *record, period market.Date) string {
	return pageGroup{source.Kind, period}.prefix() + source.ID
}

// versionsOf starts the keys of the sources that were loaded under a table's name.
func versionsOf(source *market.Source) string {
	return fmt.Sprintf("%s%016x ", versionPrefix, xxh3.HashString(source.File))
}

// readingsOf starts the keys of those that have its bytes too.
func readingsOf(source *market.Source) string { return versionsOf(source) + source.Digest + " " }

func versionKey(source *record) string { return readingsOf(&source.Source) + source.ID }

func splitKey(key string) (prefix, id string) {
	end := strings.LastIndexByte(key, ' ') + 1
	return key[:end], key[end:]
}

func copyKey(prefix string, number int64) string { return prefix + strconv.FormatInt(number, 10) }

// Update is what a change does to a shelf, in three steps. A ledger that is cut off after any of
// them, or inside the first or the last, opens as it was before the change or as it is after.
type Update struct {
	// Stage is written first. Nothing refers to it yet.
	Stage map[string][]byte
	// Put, Delete, Inventory and Head are written in one transaction, which is the change itself.
	Put       map[string][]byte
	Delete    []string
	Inventory *market.Inventory
	Head      string
	// Discard is deleted last. Nothing refers to it any longer.
	Discard []string
}

// Update packs the change for the shelf.
func (c *Change) Update(ctx context.Context) (*Update, error) {
	was, now := &c.base.head, &c.Ledger.head
	head, err := json.Marshal(now)
	u := &Update{Stage: map[string][]byte{}, Put: map[string][]byte{}, Inventory: &now.Inventory, Head: string(head)}
	packers := map[string]func() ([]byte, error){}
	for _, a := range c.arrivals {
		if a.fresh {
			u.Delete, u.Put[versionKey(a.source)] = append(u.Delete, unloadedPrefix+a.source.ID), []byte(a.source.ID)
			for _, p := range a.pages {
				packers[pageKey(a.source, p.period)] = func() ([]byte, error) { return packRows(*p.Rows) }
			}
		}
		if a.changed && err == nil {
			u.Put[sourcePrefix+a.source.ID], err = json.Marshal(a.source)
		}
	}
	for _, r := range c.departures {
		if u.Delete = append(u.Delete, sourcePrefix+r.ID, versionKey(r)); !c.rules.Scheduled {
			u.Put[unloadedPrefix+r.ID] = []byte(r.File)
		}
		for _, period := range r.Periods {
			u.Discard = append(u.Discard, pageKey(r, period))
		}
	}
	renew := func(prefix string, old, fresh int64, value any) {
		if old != fresh {
			packers[copyKey(prefix, fresh)] = func() ([]byte, error) { return pack(value) }
		}
		if old != fresh && old > 0 {
			u.Discard = append(u.Discard, copyKey(prefix, old))
		}
	}
	renew(directoryPrefix, was.Directory, now.Directory, c.Ledger.directory)
	renew(holdersPrefix, was.Holders, now.Holders, c.Ledger.holders)

	keys := sortedKeys(packers)
	values, failures := make([][]byte, len(keys)), make([]error, len(keys))
	interrupted := parallel.For(ctx, len(keys), func(_, i int) { values[i], failures[i] = packers[keys[i]]() })
	for i, key := range keys {
		u.Stage[key] = values[i]
	}
	return u, cmp.Or(err, interrupted, errors.Join(failures...))
}

// Leftovers picks from a shelf's keys those that a change left behind when it was cut off.
func (l *Ledger) Leftovers(keys []string) []string {
	inUse := map[string]bool{copyKey(directoryPrefix, l.head.Directory): true, copyKey(holdersPrefix, l.head.Holders): true}
	for _, key := range keys {
		inUse[key] = inUse[key] || strings.HasPrefix(key, sourcePrefix) || strings.HasPrefix(key, unloadedPrefix)
	}
	return slices.DeleteFunc(slices.Clone(keys), func(key string) bool {
		_, id := splitKey(key)
		return inUse[key] || (strings.HasPrefix(key, pagePrefix) || strings.HasPrefix(key, versionPrefix)) && inUse[sourcePrefix+id]
	})
}

// Neither fails without options that could be wrong, and both are safe to share.
var (
	compressor = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest))
		return encoder
	})
	decompressor = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil)
		return decoder
	})
)

func pack(value any) ([]byte, error) {
	var encoded bytes.Buffer
	err := gob.NewEncoder(&encoded).Encode(value)
	return compressor().EncodeAll(encoded.Bytes(), nil), err
}

func unpack(key string, packed []byte, into any) error {
	encoded, err := decompressor().DecodeAll(packed, nil)
	if err == nil {
		err = gob.NewDecoder(bytes.NewReader(encoded)).Decode(into)
	}
	if err != nil {
		return damaged(key, err)
	}
	return nil
}

// packRows stores lines, stocks and dates as the steps between them, which are small and repeat.
func packRows(rows market.Rows) ([]byte, error) {
	rows.Line, rows.Stock, rows.Date = steps(rows.Line), steps(rows.Stock), steps(rows.Date)
	return pack(rows)
}

func unpackRows(key string, packed []byte, rows *market.Rows) error {
	err := unpack(key, packed, rows)
	addUp(rows.Line)
	addUp(rows.Stock)
	addUp(rows.Date)
	return err
}

func steps[T ~int32](values []T) []T {
	between := slices.Clone(values)
	for i := 1; i < len(values); i++ {
		between[i] -= values[i-1]
	}
	return between
}

func addUp[T ~int32](steps []T) {
	for i := 1; i < len(steps); i++ {
		steps[i] += steps[i-1]
	}
}
