package exec

import (
	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/plan"
)

// Lookup is a small table that another is joined to, by a key that is unique in it.
type Lookup struct {
	rows  *cell.Block
	key   plan.Key
	table keyTable
	rowOf []uint32 // by the number of a key
}

// NewLookup indexes a block by one of its columns. It reports false if a key recurs.
func NewLookup(rows *cell.Block, key plan.Key) (*Lookup, bool) {
	l := &Lookup{rows: rows, key: key}
	var room []byte
	for _, row := range rows.Rows {
		v := rows.Get(key.Column, row)
		if v.Kind == cell.Null {
			continue // it equals nothing
		}
		room = appendKey(room[:0], key, v)
		if _, added := l.table.add(room); !added {
			return nil, false
		}
		l.rowOf = append(l.rowOf, row)
	}
	return l, true
}

// Column returns the value of a column in the row whose key equals x, or NULL if there is none.
func (l *Lookup) Column(column int, x Expr) Expr {
	return &Ask{Inputs: []Input{{Expr: x}}, NewOracle: func() (Oracle, error) { return &lookupOracle{Lookup: l, column: column}, nil }}
}

type lookupOracle struct {
	*Lookup
	column int
	room   []byte
}

func (o *lookupOracle) Answer(inputs *cell.Block, give func(cell.Value)) error {
	for _, row := range inputs.Rows {
		o.room = appendKey(o.room[:0], o.key, inputs.Get(0, row))
		if id, found := o.table.find(o.room); found {
			give(o.rows.Get(o.column, o.rowOf[id]))
		} else {
			give(cell.Value{})
		}
	}
	return nil
}

func (*lookupOracle) Close() {}
