package sniff

import (
	"errors"
	"sync"

	"github.com/flatsift/flatsift/vtab/internal/record"
	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/source"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// Siblings are the files of one table. A file that does not show how its values
// read follows those that do, so that the table never reads one text two ways
// by chance. They are looked at only when a file needs that, and then once.
//
// A nil *Siblings stands for a file on its own. It is safe for concurrent use.
type Siblings struct {
	Names []string
	// Open returns a file, and the schema to read it with.
	Open func(name string, stop func() bool) (*source.Stream, *schema.Schema, error)

	mu   sync.Mutex
	seen []conventions // of the first so many files
}

// conventions is how one file writes decimals, dates and currencies, as far as its
// own sample shows.
type conventions struct {
	mark    value.Mark
	grouped bool // it has 2,666 beside 498, which suggests a decimal point
	order   value.Order
	units   []string // by declared column
}

// each gives visit the conventions of the files in turn, until it returns false.
func (s *Siblings) each(stop func() bool, visit func(conventions) bool) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i, name := range s.Names {
		if i == len(s.seen) {
			// A file that cannot be read shows nothing. The scan reports it, if it gets there.
			shown, err := s.look(name, stop)
			if errors.Is(err, source.ErrStopped) {
				return err
			}
			s.seen = append(s.seen, shown)
		}
		if !visit(s.seen[i]) {
			break
		}
	}
	return nil
}

func (s *Siblings) look(name string, stop func() bool) (conventions, error) {
	stream, declared, err := s.Open(name, stop)
	if err != nil {
		return conventions{}, err
	}
	defer stream.Close()
	f := newFile(stream, nil, nil)
	if len(declared.Columns) == 0 {
		_, err = f.infer(declared)
	} else {
		err = f.read(declared)
	}
	return f.conventions, err
}

// mark returns the decimal mark that the files show, EitherMark if they differ,
// or LikelyPoint if none shows one.
func (s *Siblings) mark(stop func() bool) (value.Mark, error) {
	var point, comma, grouped bool
	err := s.each(stop, func(h conventions) bool {
		point = point || h.mark == value.Point
		comma = comma || h.mark == value.Comma
		grouped = grouped || h.grouped
		return !point || !comma
	})
	switch {
	case point && comma:
		return value.EitherMark, err
	case comma:
		return value.Comma, err
	case point || grouped:
		return value.Point, err
	}
	return value.LikelyPoint, err
}

// order returns the order of dates that the files show, if they do and agree.
func (s *Siblings) order(stop func() bool) (value.Order, error) {
	var days, months bool
	err := s.each(stop, func(h conventions) bool {
		days = days || h.order == value.DayFirst
		months = months || h.order == value.MonthFirst
		return !days || !months
	})
	switch {
	case days == months:
		return value.EitherOrder, err
	case days:
		return value.DayFirst, err
	}
	return value.MonthFirst, err
}

// unit returns the currency of a declared column in the first file that shows one.
func (s *Siblings) unit(column int, stop func() bool) (unit string, err error) {
	err = s.each(stop, func(h conventions) bool {
		if column < len(h.units) {
			unit = h.units[column]
		}
		return unit == ""
	})
	return unit, err
}

// detectMarkAndOrder gives a FileFormat the mark and the order that were declared, or else that
// the file shows, or else that its siblings do.
func (v *preview) detectMarkAndOrder(fileFormat *record.FileFormat, count *votes) (err error) {
	own := &v.file.conventions
	own.mark = v.Mark
	own.order = v.Order
	if own.mark == value.LikelyPoint {
		own.mark = count.mark(fileFormat.Dialects)
		own.grouped = own.mark == value.LikelyPoint && count.grouped
	}
	if own.order == value.EitherOrder {
		own.order = count.order()
	}
	fileFormat.Mark = own.mark
	fileFormat.Order = own.order
	if own.grouped {
		fileFormat.Mark = value.Point
	}
	siblings := v.file.siblings
	if siblings == nil {
		return nil
	}
	switch {
	case own.mark == value.Point || own.mark == value.Comma:
	case count.lonePoints+count.loneCommas > 0:
		shown, err := siblings.mark(v.file.stop)
		if err != nil {
			return err
		}
		if shown != value.LikelyPoint {
			fileFormat.Mark = shown
		}
	default:
		// No sampled value is worth opening every file for. One such as 1.250 in the rest is reported.
		fileFormat.Mark = value.EitherMark
	}
	if own.order == value.EitherOrder && count.twoWayDates > 0 {
		fileFormat.Order, err = siblings.order(v.file.stop)
	}
	return err
}
