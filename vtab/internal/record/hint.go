package record

import (
	"bytes"

	"github.com/flatsift/flatsift/vtab/internal/value"
)

// Hint says which of the table's options may resolve a problem. The problem's
// message is worded from its Hint, so the two always agree.
type Hint uint8

// The hints.
const (
	NoHint           Hint = iota
	HintMultiline         // a quote may be meant to span lines
	HintEncoding          // the file is not UTF-8, and no encoding is set
	HintDecimalMark       // a number reads differently with each decimal mark
	HintDecimalPoint      // a number does not fit the file's decimal comma
	HintDecimalComma      // a number does not fit the file's decimal point
	HintDateOrder         // a date needs to be read day first or month first
	HintLeadingZeros      // a number would be accepted but for its leading zero
)

// Hint returns the hint for one of a row's problems.
func (r *Reader) Hint(row *Row, p Problem) Hint {
	switch {
	case p.cause == spanForbidden || p.cause == spanOfRows:
		return HintMultiline
	case p.Column != NoColumn && r.isComputed(p.Column):
	case p.Kind == BadEncoding && r.Encoding == "":
		return HintEncoding
	case p.Kind == BadValue:
		text, _ := row.Dialect.Text(r.Data[p.At.Start:p.At.End], &r.arena)
		return valueHint(r.Parsers[p.Column], p.fault, text)
	}
	return NoHint
}

// valueHint returns the hint for a text that a parser refused.
func valueHint(parser value.Parser, fault value.Fault, text []byte) Hint {
	switch fault {
	case value.LeadingZero:
		parser.RejectZeros = false
		if accepts(parser, text) {
			return HintLeadingZeros
		}
	case value.UnsettledMark:
		return HintDecimalMark
	case value.ContraryMark:
		if parser.Mark == value.Comma {
			return HintDecimalPoint
		}
		return HintDecimalComma
	case value.UnsettledOrder, value.ContraryOrder:
		dayFirst, monthFirst := parser, parser
		dayFirst.Order, monthFirst.Order = value.DayFirst, value.MonthFirst
		dayFirst.Class, monthFirst.Class = value.DateTime, value.DateTime
		if accepts(dayFirst, text) || accepts(monthFirst, text) {
			return HintDateOrder
		}
	default:
	}
	return NoHint
}

// RestoreCause completes a row that was parsed again from its _raw alone. Why its
// quote was left open depends on the lines after it, which _raw lacks, so the
// cause is the one for which the reader writes the _error that the scan gave.
func (r *Reader) RestoreCause(row *Row, scanned []byte) {
	if len(row.Problems) == 0 || row.Problems[0].cause != unclosed {
		return
	}
	for _, candidate := range []cause{spanForbidden, spanOfRows} {
		row.Problems[0].cause = candidate
		if bytes.Equal(r.AppendError(nil, row), scanned) {
			return
		}
	}
	row.Problems[0].cause = unclosed
}
