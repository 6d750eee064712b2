package misuse

import (
	"errors"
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
	s.checkDateAsNumber(x, o)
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
	s.checkDateAsNumber(x, o)
	if o.note != nil {
		s.refuse(x, o.note, readsAsNumbers)
	}
}

// checkExtreme refuses a min or a max by which 9 comes after 100.
func (s *scope) checkExtreme(x ast.Expr, o operand) {
	s.checkDateOrder(x, o)
	if o.isQuantity() {
		s.refuse(x, o.note, comparesAsText)
	}
}

// checkOrder checks the two sides of <, > and the like.
func (s *scope) checkOrder(x ast.Expr, left, right operand) {
	if isYearBound(left, right) || isYearBound(right, left) {
		return
	}
	s.checkEquality(x, left, right)
	for _, sides := range [][2]operand{{left, right}, {right, left}} {
		text, other := sides[0], sides[1]
		if !other.isShortText() {
			s.checkDateOrder(x, text)
		}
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

// checkEquality checks the two sides of any comparison.
func (s *scope) checkEquality(x ast.Expr, left, right operand) {
	s.checkBoolean(left, right)
	for _, sides := range [][2]operand{{left, right}, {right, left}} {
		s.checkDateComparison(x, sides[0], sides[1])
		s.checkNumberComparison(x, sides[0], sides[1])
	}
}

// checkNumberComparison refuses to compare a column of numbers with text such as '$1,000'
// or '5%', which SQLite sorts after every number.
func (s *scope) checkNumberComparison(x ast.Expr, column, other operand) {
	text, ok := other.text()
	if !ok || !column.class.IsNumber() || !column.number || !hasDigit(text) {
		return
	}
	if _, err := strconv.ParseFloat(strings.TrimSpace(text), 64); errors.Is(err, strconv.ErrSyntax) {
		s.reportf(x, "would compare numbers with text; however the file spells it, write a plain number, as in 1250.5")
	}
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

// checkBoolean refuses a BOOLEAN on one side and a word for true or false on the other.
func (s *scope) checkBoolean(left, right operand) {
	if left.boolean == nil {
		left, right = right, left
	}
	if left.boolean != nil && right.literal != nil && right.literal.Kind == ast.LitString {
		s.report(plan.CheckBoolean(left.boolean, cell.OfString(right.literal.Value)))
	}
}

func (s *scope) refuse(x ast.Expr, note *table.Note, effect string) {
	advice := ""
	switch note.Cause {
	case sniff.DecimalMark: // a CAST would misread them too
	case sniff.Units:
		advice = "; take the number out with replace() or regexp_extract(), and CAST it; if they are codes, declare the column TEXT"
	default:
		advice = fmt.Sprintf("; or write CAST(%s AS NUMERIC), which reads a word as 0", schema.Name(note.Column))
	}
	s.reportf(x, "%s, since %s%s", effect, note, advice)
}

// reportf reports an expression, as it was written, and then what is wrong with it.
func (s *scope) reportf(x ast.Expr, format string, arguments ...any) {
	written := strings.Join(strings.Fields(s.sql[x.Pos():x.End()]), " ")
	s.report(fmt.Errorf("%.80s %s", written, fmt.Sprintf(format, arguments...)))
}
