package exec

import "github.com/flatsift/flatsift/vtab/internal/cell"

// Length is length(X), where X is text or NULL.
type Length struct{ X Expr }

func (l *Length) evaluate(e *evaluator, rows []uint32) *cell.Vector {
	x, out := l.X.evaluate(e, rows), e.newVector()
	for _, row := range rows {
		if x.Kinds[row] == cell.Null {
			out.Put(row, cell.Null, 0)
		} else {
			out.Put(row, cell.Integer, countCharacters(e.block.Bytes(x.Bits[row])))
		}
	}
	return out
}

// countCharacters counts as SQLite does, which differs from package utf8 for text
// that is not valid: up to a NUL, and with all continuation bytes after a leading one.
func countCharacters(text []byte) (count uint64) {
	for i := 0; i < len(text) && text[i] != 0; count++ {
		leads := text[i] >= 0xc0
		i++
		for leads && i < len(text) && text[i]&0xc0 == 0x80 {
			i++
		}
	}
	return count
}
