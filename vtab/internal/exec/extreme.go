package exec

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/plan"
)

// extreme is min or max. Of equal values it keeps the first.
type extreme struct {
	operand Operand
	sign    int      // of the order of a better value
	chosen  *choices // nil unless it chooses the row that a group carries

	best     []candidate
	texts    [][]byte // by group: the memory of its best value, once that has been text
	textSize int
}

// candidate is a value with a score. Of two values of one kind, the one with the
// lower score is the worse. So most rows are passed over after one comparison.
type candidate struct {
	value cell.Value
	score uint64
}

func (x *extreme) grow(groups int) { x.best = extend(x.best, groups) }

func (x *extreme) size() int { return 32*len(x.best) + 24*len(x.texts) + x.textSize }

func (x *extreme) add(b *cell.Block, in *arguments, rows, groups []uint32) error {
	v, flip := in.values[0], uint64(min(x.sign, 0))
	scoresText := x.operand.Domain == plan.Binary || x.operand.Stored
	for i, row := range rows {
		kind, word, best := v.Kinds[row], v.Bits[row], &x.best[groups[i]]
		var score uint64
		switch {
		case kind == cell.Integer:
			score = word ^ 1<<63
		case kind == cell.Real:
			score = orderedBits(math.Float64frombits(word))
		case kind == cell.Text && scoresText:
			text := b.Bytes(word)
			if cap(text) >= 8 {
				score = bits.ReverseBytes64(binary.LittleEndian.Uint64(text[:8]) & prefixMasks[min(len(text), 8)])
			} else {
				score = wordAt(text, 0)
			}
		}
		score ^= flip
		if score >= best.score || kind != best.value.Kind {
			x.consider(groups[i], row, candidate{valueIn(b, kind, word), score})
		}
	}
	return nil
}

// consider makes a value the best of its group, if it is.
func (x *extreme) consider(group, row uint32, c candidate) {
	// Until there is a value, SQLite takes each row, NULL or not.
	if best := x.best[group].value; best.Kind != cell.Null && (c.value.Kind == cell.Null || compareValues(c.value, best, x.operand.Domain) != x.sign) {
		return
	}
	if c.value.Kind >= cell.Text {
		x.texts = extend(x.texts, len(x.best))
		x.textSize -= cap(x.texts[group])
		x.texts[group] = append(x.texts[group][:0], c.value.Bytes()...)
		x.textSize += cap(x.texts[group])
		c.value = cell.OfBytes(c.value.Kind, x.texts[group])
	}
	x.best[group] = c
	if x.chosen != nil {
		x.chosen.choose(group, row)
	}
}

func (x *extreme) finish(b *cell.Block, out *cell.Vector) error {
	for group, best := range x.best {
		b.Store(out, uint32(group), best.value)
	}
	return nil
}
