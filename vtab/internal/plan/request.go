package plan

import (
	"slices"

	"github.com/flatsift/flatsift/vtab/bridge"
	"github.com/flatsift/flatsift/vtab/internal/scan"
	"github.com/flatsift/flatsift/vtab/internal/schema"
)

// Stream returns the request for a scan whose rows go straight to SQLite.
func (p *Plan) Stream(arguments []bridge.Argument) scan.Request {
	request := scan.Request{Keep: p.Keep, Columns: p.Columns}
	if filters, distinct := p.filters(arguments, false), p.distinct(); len(filters)+len(distinct) > 0 {
		request.Columns = p.withKeys(p.Columns, nil)
		request.NewRefiner = func() scan.Refiner { return &refiner{filters: filters, distinct: distinct} }
	}
	return request
}

// distinct returns the columns by which repeated rows may be dropped, if any.
func (p *Plan) distinct() []int {
	if p.Distinct {
		return p.Columns
	}
	return nil
}

// withKeys adds to columns those that the terms and the keys need.
func (p *Plan) withKeys(columns []int, keys []Key) []int {
	columns = slices.Clone(columns)
	for _, term := range p.Terms {
		if term.Column >= schema.Hidden {
			columns = append(columns, term.Column)
		}
	}
	for _, key := range keys {
		if key.Column != bridge.RowID {
			columns = append(columns, key.Column)
		}
	}
	slices.Sort(columns)
	return slices.Compact(columns)
}

// Storing says how the rows of a Store are to be kept.
type Storing struct {
	Keys   []Key
	Width  int  // of the table, hidden columns included
	Reused bool // the store serves every call, so only literal terms can filter it
	Sorted bool // it will be read in the order of its keys, not by look-ups
}

// Store returns an empty store, and the request for the scan that is to fill it.
func (p *Plan) Store(arguments []bridge.Argument, how Storing) (*Store, scan.Request) {
	columns := slices.Clone(p.Columns)
	for column := Lumped; p.Wide && column < how.Width; column++ {
		columns = append(columns, column)
	}
	built := p.withKeys(columns, how.Keys)
	s := &Store{width: how.Width, sorted: how.Sorted, budget: Budget}
	for i := 0; i < len(how.Keys) && how.Keys[i].spells(); i++ {
		s.spelled = how.Keys[:i+1]
		columns = slices.DeleteFunc(columns, func(column int) bool { return column == how.Keys[i].Column })
	}
	s.columns = columns
	// Workers do not know the numbers of their rows and lines.
	if slices.ContainsFunc(how.Keys, func(k Key) bool { return k.Column == bridge.RowID || k.Column == schema.Line }) {
		s.packer = &packer{keys: how.Keys, columns: columns}
	}
	filters, late := p.filters(arguments, how.Reused), s.packer != nil
	// The more rows of a key a batch has, the less each costs to keep.
	const chunkSize = 1 << 20
	return s, scan.Request{Keep: p.Keep, Columns: built, ChunkSize: chunkSize, NewRefiner: func() scan.Refiner {
		if late {
			return &refiner{filters: filters}
		}
		return &refiner{filters: filters, distinct: p.distinct(), packer: &packer{keys: how.Keys, columns: columns}}
	}}
}

// Probe appends the key that the arguments look for, and the keys under which a
// store would have it. It reports false if no row can match.
func Probe(key []byte, keys []Key, terms []Term, arguments []bridge.Argument) ([]byte, []Key, bool) {
	for _, term := range terms {
		v := term.operand(arguments[term.Argument-1])
		if v.Kind == bridge.Null && term.Op == bridge.Equal {
			return key, keys, false
		}
		if term.Domain.isText() && v.IsNumber() {
			term.Domain = Spelled
		}
		key, keys = term.appendKey(key, v), append(keys, term.Key)
	}
	return key, keys, true
}
