package plan

import (
	"bytes"
	"fmt"
	"strconv"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/host"
	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// watchBoolean keeps a comparison of a BOOLEAN column with a word from silently
// finding nothing. A literal is refused now, and any other side when it is known.
func (c *chooser) watchBoolean(constraint *host.Constraint) error {
	s := c.table.Schema
	place := constraint.Column - schema.Hidden
	if place < 0 || s.Columns[place].Class != value.Boolean || constraint.Op == host.Limit || constraint.Op == host.Offset {
		return nil
	}
	if constraint.Literal != nil {
		return CheckBoolean(&s.Columns[place], *constraint.Literal)
	}
	if constraint.Argument != 0 && constraint.Op != host.IsNull && constraint.Op != host.IsNotNull {
		c.Booleans = append(c.Booleans, Term{Key: Key{Column: constraint.Column}, Argument: constraint.Argument, List: constraint.Whole})
	}
	return nil
}

// CheckBoolean returns an error if a BOOLEAN column is compared with a word for
// true or false. The column holds 1 and 0, which no word equals.
func CheckBoolean(column *schema.Column, other cell.Value) error {
	word := bytes.Trim(other.Bytes(), " %*")
	if column.Class != value.Boolean || other.Kind != cell.Text || len(word) == 0 {
		return nil
	}
	if _, err := strconv.Atoi(string(word)); err == nil {
		return nil // SQLite reads '1' as the number
	}
	parser := value.Parser{Type: column.Type}
	truth, fault := parser.Parse(word, nil)
	if fault != value.OK {
		return nil
	}
	return fmt.Errorf("the column %s is a BOOLEAN, which holds 1 or 0, so it never equals the text %s; write %t without quotes, or declare the column TEXT",
		schema.Name(column.Name), schema.String(other.String()), truth.Int() == 1)
}
