package value

import (
	"github.com/flatsift/flatsift/vtab/internal/cell"
)

// Slack is how many bytes past the end of its last field a Column's Data must
// reach, so that fields can be read a word at a time.
const Slack = 64

// Ref places one record.
type Ref struct {
	Separator uint32 // index in Column.Separators of the one before the field
	Row       uint32 // its row in the Block
}

// Column is the same field of many records, whose quotes are known to be sound.
type Column struct {
	Data       []byte
	Separators []uint32 // offsets in Data: a field lies between one and the next
	Gap        int      // how many bytes of the next separator precede its offset
	Refs       []Ref
	Quote      byte
	Quoting    bool
	// Reserved has bit n set if a text of n bytes could be a word for NULL; the
	// top bit stands for all greater lengths.
	Reserved uint64

	Block *cell.Block
	Out   *cell.Vector // nil to check the fields without keeping their values
	Left  []Ref        // Sweep appends the records that it leaves to Parse
}

// bounds returns where a record's field starts and ends, inside its quotes.
func (c *Column) bounds(r Ref) (start, end int) {
	start, end = int(c.Separators[r.Separator]+1), int(c.Separators[r.Separator+1])-c.Gap
	if c.Data[start] == c.Quote && c.Quoting {
		return start + 1, end - 1
	}
	return start, end
}

// Sweep reads the fields of c that are spelled in the plainest way, and gives
// each the value that Parse would. It finds no faults: what it does not take,
// empty fields included, goes to c.Left.
func (p *Parser) Sweep(c *Column) {
	switch {
	case p.Class == Text:
		p.sweepText(c)
	case p.Class == Integer:
		p.sweepIntegers(c)
	case p.Class.IsNumber():
		p.sweepDecimals(c)
	case p.Class == Boolean:
		sweepBooleans(c)
	case p.Format != nil && p.Format.shape != nil:
		p.Format.shape.sweep(c)
	case p.Format != nil:
		c.Left = append(c.Left, c.Refs...)
	case p.Class == Date:
		p.usualShape(c).sweep(c)
	default:
		sweepClocks(c, p.Class == DateTime)
	}
}

func (p *Parser) sweepText(c *Column) {
	limit := uint(p.Size)
	if limit == 0 {
		limit = ^uint(0)
	}
	data, out, reserved := c.Data, c.Out, c.Reserved
	for _, r := range c.Refs {
		start, end := c.bounds(r)
		length := end - start
		switch {
		case uint(length-1) >= limit || data[start] == ' ' || data[end-1] == ' ' || reserved>>min(uint(length), 63)&1 != 0:
			c.Left = append(c.Left, r)
		case out == nil:
		case data[end] == c.Quote && c.Quoting && holds(data, start, end, c.Quote):
			c.Left = append(c.Left, r)
		default:
			out.Put(r.Row, cell.Text, cell.InSource(start, length))
		}
	}
}

// booleans holds the usual spellings by a hash of their bytes, each as its word
// with the value in the top byte.
var booleans = func() (table [256]uint64) {
	for truth, spellings := range [...][]string{
		{"0", "f", "F", "n", "N", "no", "No", "NO", "false", "False", "FALSE"},
		{"1", "t", "T", "y", "Y", "yes", "Yes", "YES", "true", "True", "TRUE"},
	} {
		for _, s := range spellings {
			w := booleanKey(append([]byte(s), make([]byte, 8)...), 0, len(s))
			table[booleanSlot(w)] = w | uint64(truth)<<56
		}
	}
	return table
}()

// booleanKey packs a text of one to five bytes with its length.
func booleanKey(data []byte, start, length int) uint64 {
	return word(data, start)&(1<<(8*uint(length)&63)-1) | uint64(length)<<48
}

func booleanSlot(key uint64) uint8 { return uint8(key * 0xd6e8feb86659fd93 >> 56) }

func sweepBooleans(c *Column) {
	for _, r := range c.Refs {
		start, end := c.bounds(r)
		key := booleanKey(c.Data, start, end-start)
		entry := booleans[booleanSlot(key)]
		if uint(end-start-1) >= 5 || entry&^(1<<56) != key {
			c.Left = append(c.Left, r)
		} else if c.Out != nil {
			c.Out.Put(r.Row, cell.Integer, entry>>56)
		}
	}
}
