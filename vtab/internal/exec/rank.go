package exec

import (
	"bytes"

	"github.com/flatsift/flatsift/vtab/internal/cell"
)

// RankFunction is one of the window functions that need only the order of the
// rows. See https://sqlite.org/windowfunctions.html#built_in_window_functions.
type RankFunction uint8

// The functions.
const (
	RowNumber RankFunction = iota
	Rank
	DenseRank
)

// Ranking adds a column for each of some functions to sorted rows, after the table's own.
type Ranking struct {
	Functions     []RankFunction
	PartitionKeys int // how many of the first keys make the partition; they ascend
}

// ranker follows the segments of a sort.
type ranker struct {
	*Ranking
	key       []byte // of the last segment
	partition int    // how many of its bytes are the partition's
	rows      uint64 // so far in the partition
	rank      uint64
	denseRank uint64
}

// rankRows fills the function's columns, from a row of a block to its last, which all have the given key.
func (r *ranker) rankRows(b *cell.Block, first int, key []byte) {
	if r.key == nil || !bytes.HasPrefix(key, r.key[:r.partition]) {
		r.partition, r.rows, r.denseRank = lengthOfKeys(key, r.PartitionKeys), 0, 0
	}
	if r.rows == 0 || !bytes.Equal(key, r.key) {
		r.key = append(r.key[:0], key...)
		r.rank = r.rows + 1
		r.denseRank++
	}
	columns := b.Columns[len(b.Columns)-len(r.Functions):]
	for i, function := range r.Functions {
		v := &columns[i]
		if len(v.Kinds) < len(b.Rows) {
			v.Grow(2 * len(b.Rows))
		}
		for row := first; row < len(b.Rows); row++ {
			values := [...]uint64{RowNumber: r.rows + uint64(row-first) + 1, Rank: r.rank, DenseRank: r.denseRank}
			v.Put(uint32(row), cell.Integer, values[function])
		}
	}
	r.rows += uint64(len(b.Rows) - first)
}

// lengthOfKeys returns how many bytes the first so many values of a key take, if they ascend.
func lengthOfKeys(key []byte, values int) (length int) {
	for range values {
		switch key[length] {
		case nullKey:
			length++
		case numberKey:
			length += numberKeyLength
		default:
			length += bytes.Index(key[length:], []byte{0, 0}) + 2
		}
	}
	return length
}
