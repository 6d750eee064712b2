package sqlite

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/flatsift/flatsift/vtab/session"
)

// rowPlace identifies a row of a load. A line would not, since a repair can split one.
type rowPlace struct {
	file int
	row  int64
}

// tracedRow is a row that the target took, or refused only as a duplicate.
type tracedRow struct {
	place     rowPlace
	duplicate bool            // another row had its key first, which it may have updated
	values    []session.Value // of orphanFinder.columns
	lastEntry int64           // of the watch on keys that refer to the target, after this row
}

// orphanFinder works out which rows of a load must go because the row that they
// refer to in the same table never comes, or must go itself. It takes linear
// time, where removing orphans until none is left takes a pass for each generation.
type orphanFinder struct {
	statements *statementCache
	keys       []foreignKey // by which the target refers to itself
	columns    []string     // at either end of those keys
	rows       []tracedRow
}

// keyValue is one value of a key that rows refer to.
type keyValue struct {
	key      *foreignKey
	inTable  bool
	loaded   bool  // a row of this load put it in the table
	holders  int   // rows that have this value, and have not been ruled out
	children []int // rows that refer to it
}

func newOrphanFinder(statements *statementCache, keys []foreignKey) *orphanFinder {
	f := &orphanFinder{statements: statements, keys: keys}
	for _, key := range keys {
		f.columns = slices.Concat(f.columns, key.columns, key.parentColumns)
	}
	return f
}

// find returns rows to reject, each with the reason. The violations are those
// that were left after the traced rows had been inserted.
func (f *orphanFinder) find(violations []violation) (map[rowPlace]string, error) {
	// A duplicate can take the place of an orphan, and so keep the orphan's children.
	// If that rules out nothing, the duplicates are there to stay out.
	for _, withDuplicates := range []bool{true, false} {
		orphans, err := f.propagate(withDuplicates)
		if err != nil || len(orphans) > 0 {
			return orphans, err
		}
	}
	// What is left was written by triggers. Each is the fault of the row that fired it.
	orphans := map[rowPlace]string{}
	for _, v := range violations {
		i, _ := slices.BinarySearchFunc(f.rows, v.entry, func(r tracedRow, entry int64) int { return cmp.Compare(r.lastEntry, entry) })
		if i == len(f.rows) {
			return nil, fmt.Errorf("%s, in a row that no line of the files accounts for", v.key.failure())
		}
		orphans[f.rows[i].place] = v.key.failure()
	}
	return orphans, nil
}

// propagate rules out each row that refers to a value which no row holds, then
// the rows that this leaves so, and so on. Rows that form a cycle hold each other.
func (f *orphanFinder) propagate(withDuplicates bool) (map[rowPlace]string, error) {
	values, held, err := f.link(withDuplicates)
	if err != nil {
		return nil, err
	}
	var lost []*keyValue
	for _, value := range values {
		if value.inTable && !value.loaded {
			value.holders++ // the row that was there before
		}
		if value.holders == 0 {
			lost = append(lost, value)
		}
	}
	orphans := map[rowPlace]string{}
	for next := 0; next < len(lost); next++ {
		for _, child := range lost[next].children {
			place := f.rows[child].place
			if _, known := orphans[place]; known {
				continue
			}
			orphans[place] = lost[next].key.failure()
			for _, value := range held[child] {
				value.holders--
				if value.holders == 0 {
					lost = append(lost, value)
				}
			}
		}
	}
	return orphans, nil
}

// link returns the key values that the rows mention, and those that each row holds.
func (f *orphanFinder) link(withDuplicates bool) (values []*keyValue, held [][]*keyValue, err error) {
	held = make([][]*keyValue, len(f.rows))
	start := 0 // of the key's columns among a row's values
	for k := range f.keys {
		key, width := &f.keys[k], len(f.keys[k].columns)
		index := newKeyIndex(f.statements, key)
		for i, row := range f.rows {
			if row.duplicate && !withDuplicates {
				continue
			}
			parent, parentErr := index.lookUp(row.values[start : start+width])
			own, ownErr := index.lookUp(row.values[start+width : start+2*width])
			if err := cmp.Or(parentErr, ownErr, f.statements.db.cancelled()); err != nil {
				return nil, nil, err
			}
			if parent != nil {
				parent.children = append(parent.children, i)
			}
			if own != nil {
				own.holders++
				own.loaded = own.loaded || !row.duplicate
				held[i] = append(held[i], own)
			}
		}
		values = append(values, index.values...)
		start += 2 * width
	}
	return values, held, nil
}

// keyIndex gives equal values of a key one keyValue. It asks the table how it
// stores each, since 1 may equal '1' there, and 'a' may equal 'A'.
type keyIndex struct {
	statements *statementCache
	key        *foreignKey
	query      string
	byLiteral  map[string]*keyValue
	values     []*keyValue
}

func newKeyIndex(statements *statementCache, key *foreignKey) *keyIndex {
	given := parameters(len(key.columns))
	query := fmt.Sprintf("SELECT (SELECT %s %s), %s", literalList(qualified("parent", key.parentColumns)), key.parentRow(given), literalList(given))
	return &keyIndex{statements: statements, key: key, query: query, byLiteral: map[string]*keyValue{}}
}

// lookUp returns nil if one of the columns is NULL, since that refers to nothing.
func (x *keyIndex) lookUp(columns []session.Value) (*keyValue, error) {
	if slices.ContainsFunc(columns, func(v session.Value) bool { return v.Kind == session.Null }) {
		return nil, nil
	}
	var literal string
	var inTable bool
	err := x.statements.each(x.query, columns, func(row []session.Value) {
		inTable = row[0].Kind != session.Null
		literal = row[1].String()
		if inTable {
			literal = row[0].String()
		}
	})
	value := x.byLiteral[literal]
	if value == nil {
		value = &keyValue{key: x.key, inTable: inTable}
		x.byLiteral[literal] = value
		x.values = append(x.values, value)
	}
	return value, err
}
