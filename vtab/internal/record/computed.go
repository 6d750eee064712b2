package record

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/split"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// Computation is a computed column, with what its expression reads.
type Computation struct {
	Column int
	Inputs schema.Inputs
}

// Origin says where a Text is from, for the expressions that read _file or _line.
type Origin struct {
	File   string
	Line   int64 // the number of the line that starts at Offset
	Offset int
}

// WithComputed returns the layout of the same file under all of the declared columns.
// The layout must be that of declared.WithoutComputed().
func (l *Layout) WithComputed(declared *schema.Schema) (*Layout, error) {
	if !declared.HasComputed() {
		return l, nil
	}
	form := l.FileFormat
	form.Trailing = l.givenTrailing
	form.Units = slices.Clone(form.Units)
	for i := range declared.Columns {
		if declared.Columns[i].Computed() && form.Units != nil {
			form.Units = slices.Insert(form.Units, i, "")
		}
	}
	return NewLayout(l.Schema.WithComputedOf(declared), form)
}

// addComputation lists the computed column at the given place.
func (l *Layout) addComputation(column int) {
	inputs := l.Schema.InputsOf(column)
	l.Computed = append(l.Computed, Computation{Column: column, Inputs: inputs})
	l.ReadsLine = l.ReadsLine || inputs.Line
	l.evaluate(inputs.Columns)
}

// evaluate notes that an expression reads the columns.
func (l *Layout) evaluate(columns []int) {
	for _, column := range columns {
		if !l.isComputed(column) && !slices.Contains(l.Evaluated, column) {
			l.Evaluated = append(l.Evaluated, column)
		}
	}
}

func (l *Layout) isComputed(column int) bool { return l.Schema.Columns[column].Computed() }

// computedParser returns the parser for the texts that a column's expression gives.
func (l *Layout) computedParser(c *schema.Column) value.Parser {
	parser := value.Parser{Type: c.Type, Mark: l.Mark, Order: l.Order, CompactDates: true}
	if l.Mark == value.Comma { // the text may be a part of a field, or SQLite's spelling of a number
		parser.Mark = value.EitherMark
	}
	return parser
}

// Compute fills in the computed columns among the values of a good row, which starts
// at the given offset. It stops at the first problem, whose Kind is None if there is
// none. The values borrow from what it appends to *arena.
func (r *Reader) Compute(values []cell.Value, start int, arena *[]byte) Problem {
	origin := r.Origin
	if r.ReadsLine && start > origin.Offset {
		origin.Line += int64(r.Dialects[0].Lines(r.Data[origin.Offset:start]))
	}
	for i := range r.Computed {
		computation := &r.Computed[i]
		if reason := r.describeBadOperand(computation, values); reason != "" {
			return Problem{Kind: BadValue, Column: computation.Column, reason: "cannot be computed: " + reason}
		}
		result, err := r.Checker.Compute(i, values, origin)
		if err != nil {
			return Problem{Kind: BadValue, Column: computation.Column, reason: "cannot be computed: " + err.Error()}
		}
		v, problem := r.convert(computation, result, values, arena)
		if problem.Kind != None {
			problem.Column = computation.Column
			return problem
		}
		values[computation.Column] = v
	}
	return Problem{}
}

// describeBadOperand says which text in an expression's arithmetic is no plain number,
// or returns "". SQLite would take a word for 0, and 1,250 for 1.
func (r *Reader) describeBadOperand(computation *Computation, values []cell.Value) string {
	for _, column := range computation.Inputs.Operands {
		v := values[column]
		if v.Kind == cell.Text && !plainNumber.Match(v.Bytes()) {
			return r.Schema.Columns[column].Name + " is " + string(appendExcerpt(nil, v.Bytes())) + ", which is not a number"
		}
	}
	return ""
}

var plainNumber = regexp.MustCompile(`^ *[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)? *$`)

// convert gives the result of an expression the type of its column.
func (r *Reader) convert(computation *Computation, result cell.Value, values []cell.Value, arena *[]byte) (cell.Value, Problem) {
	c, parser := &r.Schema.Columns[computation.Column], r.Parsers[computation.Column]
	if result.Kind == cell.Real && c.Class == value.Real && !c.Unsigned && c.NullIf == nil && !math.IsInf(result.Real(), 0) {
		return result, Problem{}
	}
	start := len(*arena)
	if result.IsNumber() {
		*arena = c.AppendComputed(*arena, result, largestAmong(values, computation.Inputs.Columns))
		parser.Mark = value.Point
		parser.Picture = nil
	} else {
		*arena = append(*arena, result.Bytes()...)
	}
	text := (*arena)[start:]
	if c.Class != value.Text {
		text = split.TrimSpaces(text)
	}
	switch {
	case result.Kind == cell.Null || len(text) == 0 && c.Class != value.Text || isAmong(text, c.NullIf):
		if c.NotNull {
			return cell.Value{}, Problem{Kind: MissingValue, reason: "the result is NULL, but the column is NOT NULL"}
		}
		return cell.Value{}, Problem{}
	case !utf8.Valid(text):
		return cell.Value{}, Problem{Kind: BadEncoding, reason: describeResult(text) + " is not UTF-8"}
	}
	v, fault := parser.Parse(text, arena)
	if fault == value.OK {
		return v, Problem{}
	}
	problem := Problem{Kind: BadValue, reason: describeResult(text) + " does not fit " + c.TypeName}
	if fault == value.TooLong {
		problem.Kind = TooLong
	}
	if result.Kind == cell.Real && c.Class.IsNumber() && fitsRounded(parser, result.Real()) {
		problem.reason += " unless the expression rounds it with round(..., " + strconv.Itoa(c.Scale) + ")"
	}
	return cell.Value{}, problem
}

func fitsRounded(parser value.Parser, f float64) bool {
	return accepts(parser, strconv.AppendFloat(nil, f, 'f', parser.Scale, 64))
}

// largestAmong returns the greatest magnitude of the numbers in the given columns.
func largestAmong(values []cell.Value, columns []int) (largest float64) {
	for _, column := range columns {
		largest = max(largest, math.Abs(numberIn(values[column])))
	}
	return largest
}

// numberIn returns a value as a number, or 0. An EXACT decimal is a text.
func numberIn(v cell.Value) float64 {
	if v.Kind == cell.Integer {
		return float64(v.Int())
	}
	if v.Kind == cell.Real {
		return v.Real()
	}
	f, err := strconv.ParseFloat(v.String(), 64)
	if err != nil || math.IsNaN(f) {
		return 0
	}
	return f
}

func describeResult(text []byte) string { return "the result " + string(appendExcerpt(nil, text)) }

// describeValue words a computed value for a message.
func describeValue(v cell.Value) string {
	if v.IsNumber() {
		asItIs := value.Type{Class: value.Real}
		return describeResult(asItIs.AppendComputed(nil, v, 0))
	}
	return describeResult(v.Bytes())
}

// evaluateRow computes the columns of a row that has no problem yet, and tries its CHECKs.
func (r *Reader) evaluateRow(row *Row) {
	if len(r.Computed) > 0 && len(row.Problems) == 0 {
		if problem := r.Compute(row.Values, row.Start, &r.arena); problem.Kind != None {
			problem.At = row.whole()
			row.Problems = append(row.Problems, problem)
		}
	}
	r.check(row)
	if len(row.Problems) > 0 {
		for i := range r.Computed {
			row.Values[r.Computed[i].Column] = cell.Value{}
		}
	}
}
