package report

import (
	"fmt"
	"math"
	"strconv"

	"github.com/flatsift/flatsift/vtab/profile"
	"github.com/flatsift/flatsift/vtab/session"
)

// ProfileRows returns a profile as a result, with a row for each column. An estimate
// is text that begins with ~, so that no format shows it as a count. For a screen,
// the means are rounded to leave room for the other columns.
func ProfileRows(result profile.Report, forScreen bool) (names []string, rows *session.Block) {
	names = []string{"column", "type", "nulls", "bad", "distinct", "min", "max", "mean", "top"}
	rows = &session.Block{}
	rows.Reset(len(names))
	for i := range rows.Columns {
		rows.Columns[i].Grow(len(result.Columns))
	}
	for row, c := range result.Columns {
		distinct := session.Int(c.Distinct)
		if c.Estimated {
			distinct = session.String(fmt.Sprint("~", c.Distinct))
		}
		if forScreen && c.Mean.Kind == session.Real {
			c.Mean.Bits = math.Float64bits(rounded(c.Mean.Real()))
		}
		values := []session.Value{session.String(c.Name), session.String(c.Type), session.Int(c.Nulls), session.Int(c.Bad), distinct, c.Min, c.Max, c.Mean, c.Top}
		for i, v := range values {
			rows.Set(i, uint32(row), v)
		}
		rows.Rows = append(rows.Rows, uint32(row))
	}
	return names, rows
}

// rounded keeps two decimal places, or four significant digits of a small number.
func rounded(f float64) float64 {
	text := strconv.FormatFloat(f, 'f', 2, 64)
	if math.Abs(f) < 10 {
		text = strconv.FormatFloat(f, 'g', 4, 64)
	}
	f, _ = strconv.ParseFloat(text, 64) // it reads all that FormatFloat writes
	return f
}
