package sniff

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/record"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// measure matches a number that may have a currency before it, and a short unit
// after it, such as €30, 5 kg, 1.2K or 1,076.04 DR. Its group is that unit.
var measure = regexp.MustCompile(`^[-+(]?(?:\p{Sc} ?)?-?\d[\d.,]*(?: ?([\pL\p{Sc}%°][\pL/²³]{0,3}))?\)?$`)

// measureNote returns a note if most of the values, which fit no type, are numbers
// with units. SQLite would add up the digits that each begins with.
func (column values) measureNote(fileFormat *record.FileFormat) *Note {
	var example, unit []byte
	others := 0
	for _, v := range column {
		match := measure.FindSubmatch(v)
		switch {
		case match == nil:
			others++
		case example == nil && slices.ContainsFunc(v, isNotOfANumber):
			example, unit = v, match[1]
		}
		if 2*others >= len(column) {
			return nil
		}
	}
	if example == nil {
		return nil
	}
	note := &Note{Cause: Units, Numbers: true, Example: string(example)}
	note.Reason = fmt.Sprintf("its numbers have units, such as %.40q", example)
	withUnit := value.Type{Class: value.Real, Unit: string(unit)}
	if nearlyAll(column.count(value.Parser{Type: withUnit, Mark: fileFormat.Mark}), len(column)) {
		note.types = append(note.types, columnOf(withUnit))
	}
	return note
}

func isNotOfANumber(c byte) bool { return !isDigit(c) && c != '.' && c != ',' && c != '-' }
