package sniff

import (
	"cmp"

	"github.com/flatsift/flatsift/vtab/internal/record"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// columnStats is what the sample shows of declared columns.
type columnStats struct {
	numbers, dates []int // the fields that vote on the mark and on the order
	votes          votes

	grouped    []int               // the fields of whole numbers or amounts,
	groupings  []grouping          // and what each shows of its commas
	currencies map[int]*currencies // by column of amounts with no UNIT
}

// detectValueFormats finds the decimal mark, the order of dates and the currencies
// for declared columns.
func (v *preview) detectValueFormats(fileFormat *record.FileFormat, layout *record.Layout, header int) error {
	s := v.newColumnStats(layout)
	if len(s.numbers)+len(s.dates)+len(s.currencies) > 0 {
		for r := range v.body(header, layout.Most) {
			if !v.Fixed() && (r.length < layout.Least || r.length > layout.Most) {
				continue
			}
			s.add(r, layout)
			if s.isClear() {
				break
			}
		}
	}
	if v.err != nil {
		return v.err
	}
	for _, groups := range s.groupings {
		s.votes.addGrouping(groups)
	}
	v.file.Decisive = s.votes.decisive()
	if err := v.detectMarkAndOrder(fileFormat, &s.votes); err != nil {
		return err
	}
	return v.detectUnits(fileFormat, s)
}

func (v *preview) newColumnStats(layout *record.Layout) *columnStats {
	s := &columnStats{currencies: map[int]*currencies{}}
	for i, c := range v.Columns {
		field := layout.Source[i]
		if field == record.Absent {
			continue
		}
		if c.Class == value.Money && c.Unit == "" && !c.AnyUnit {
			s.currencies[i] = &currencies{}
		}
		if c.Class.IsNumber() && v.Mark == value.LikelyPoint {
			s.numbers = append(s.numbers, field)
			if c.Class == value.Integer || c.Class == value.Money {
				s.grouped = append(s.grouped, field)
			}
		}
		if (c.Class == value.Date || c.Class == value.DateTime) && c.Format == nil && v.Order == value.EitherOrder {
			s.dates = append(s.dates, field)
		}
	}
	s.groupings = make([]grouping, len(s.grouped))
	return s
}

func (s *columnStats) add(r *sampledRecord, layout *record.Layout) {
	r.each(s.numbers, s.votes.addNumber)
	r.each(s.dates, s.votes.addDate)
	for i := range s.grouped {
		r.each(s.grouped[i:i+1], s.groupings[i].add)
	}
	for column, seen := range s.currencies {
		r.each(layout.Source[column:column+1], seen.add)
	}
}

// isClear reports whether the rest of the sample is unlikely to change anything.
func (s *columnStats) isClear() bool {
	mark, order := s.votes.clear()
	return (mark || s.numbers == nil) && (order || s.dates == nil) && len(s.currencies) == 0
}

// detectUnits gives each column of amounts the currency that the sample shows.
// In a table of several files it is that of the first to show one, since
// amounts in two currencies have no sum.
func (v *preview) detectUnits(fileFormat *record.FileFormat, s *columnStats) error {
	if len(s.currencies) == 0 {
		return nil
	}
	units := make([]string, len(v.Columns))
	for column, seen := range s.currencies {
		units[column] = seen.commonest
		if siblings := v.file.siblings; siblings != nil && seen.commonest != "" {
			unit, err := siblings.unit(column, v.file.stop)
			if err != nil {
				return err
			}
			units[column] = cmp.Or(unit, seen.commonest)
		}
	}
	v.file.conventions.units = units
	fileFormat.Units = units
	return nil
}

// each calls do with those of the given cells that the record has.
func (r *sampledRecord) each(fields []int, do func([]byte)) {
	for _, field := range fields {
		if field < len(r.cells) && len(r.cells[field].bytes) > 0 {
			do(r.cells[field].bytes)
		}
	}
}
