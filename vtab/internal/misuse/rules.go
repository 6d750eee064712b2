package misuse

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/sqlc-dev/meyer/ast"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/plan"
	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/sniff"
	"github.com/flatsift/flatsift/vtab/internal/table"
)

// What a statement that is refused would have done.
const (
	readsAsNumbers = "would read text as numbers"
	comparesAsText = "would compare numbers as text"
)

// isCode reports whether the operand is a column of codes, such as postcodes, whose order is that of text.
func (o operand) isCode() bool { return o.note != nil && o.note.Cause == sniff.Identifiers }

// isQuantity reports whether the operand has numbers that SQLite sees only as text.
func (o operand) isQuantity() bool { return o.note != nil && !o.isCode() }

// checkArithmetic refuses text that would be read as 0, or only up to its first comma.
func (s *scope) checkArithmetic(x ast.Expr, o operand) {
	if o.note == nil {
		return
	}
	if _, err := strconv.ParseFloat(o.note.Example, 64); err == nil && o.isCode() {
		return // SQLite reads 007 as the number that it shows
	}
	s.refuse(x, o.note, readsAsNumbers)
}

// checkStatistic refuses codes too. They have no sum or mean, and if they are padded
// quantities, the note does not tell whether there are words among them.
func (s *scope) checkStatistic(x ast.Expr, o operand) {
	if o.note != nil {
		s.refuse(x, o.note, readsAsNumbers)
	}
}

// checkExtreme refuses a min or a max by which 9 comes after 100.
func (s *scope) checkExtreme(x ast.Expr, o operand) {
	if o.isQuantity() {
		s.refuse(x, o.note, comparesAsText)
	}
}

// checkOrder checks the two sides of <, > and the like.
func (s *scope) checkOrder(x ast.Expr, left, right operand) {
	s.checkEquality(left, right)
	for _, sides := range [][2]operand{{left, right}, {right, left}} {
		text, other := sides[0], sides[1]
		switch {
		case text.isQuantity() && (other.number || other.isQuantity()):
			s.refuse(x, text.note, comparesAsText)
		case text.isCode() && other.number && other.literal != nil && !isCodeLike(other.literal, text.note.Example):
			s.refuse(x, text.note, comparesAsText)
		}
	}
}

// isCodeLike reports whether a number, as text, sorts among codes like the example as it would among numbers.
func isCodeLike(number *ast.Literal, example string) bool {
	return number.Kind == ast.LitInteger && len(strings.TrimLeft(number.Value, "0")) == len(example)
}

// checkEquality refuses a BOOLEAN on one side and a word for true or false on the other.
func (s *scope) checkEquality(left, right operand) {
	if left.boolean == nil {
		left, right = right, left
	}
	if left.boolean != nil && right.literal != nil && right.literal.Kind == ast.LitString {
		s.report(plan.CheckBoolean(left.boolean, cell.OfString(right.literal.Value)))
	}
}

func (s *scope) refuse(x ast.Expr, note *table.Note, effect string) {
	written := strings.Join(strings.Fields(s.sql[x.Pos():x.End()]), " ")
	advice := ""
	if note.Cause != sniff.DecimalMark { // there, a CAST would misread them too
		advice = fmt.Sprintf("; or write CAST(%s AS NUMERIC), which reads a word as 0", schema.Name(note.Column))
	}
	s.report(fmt.Errorf("%.80s %s, since %s%s", written, effect, note, advice))
}
