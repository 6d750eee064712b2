package record

import (
	"errors"
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/split"
)

// join is a run of lines that could be the pieces of one record.
type join struct {
	pieces []*Row
	whole  int  // the piece with which the record has all its fields
	last   int  // the last piece of the longest good reading, or 0 if there is none
	row    *Row // that reading
}

// repairLines joins a row to the lines after it, if they are the rest of it.
func (r *Reader) repairLines(first *Row) error {
	var space, competingSpace [maxPieces]*Row
	j, err := r.join(append(space[:0], first))
	if j.last == 0 {
		return err
	}
	j.row.Spans = true
	j.row.Repair = "lines: a record broken by line ends was joined"
	r.rows[0] = j.row
	if j.last == j.whole {
		return nil
	}
	// The last piece added only text, so it could as well begin the next record.
	competing, err := r.join(append(competingSpace[:0], j.pieces[j.last]))
	if competing.last > 0 {
		r.rows = append(r.rows[:0], j.pieces[:j.last+1]...)
		for _, piece := range r.rows {
			if piece.is(TooFewFields) {
				piece.Problems[0].Kind, piece.Problems[0].cause = Ambiguous, twoRepairs
			}
		}
	}
	return err
}

// join gathers the lines that could continue a first piece, and finds the
// longest good reading. A shorter one does not make it ambiguous, since that
// would leave a bad row behind.
func (r *Reader) join(pieces []*Row) (join, error) {
	first := pieces[0]
	var counts [maxPieces]int // fields, up to each piece
	counts[0] = first.Record.Count
	for n := 1; n < maxPieces; n++ {
		at := pieces[n-1].Next
		if at == len(r.Data) {
			if r.Final {
				break
			}
			return join{}, ErrShort
		}
		piece, err := r.read(at)
		if errors.Is(err, ErrShort) {
			return join{}, err
		}
		if err != nil || piece.End-first.Start > r.Schema.MaxRecord || !r.continues(piece, counts[n-1]) {
			break
		}
		counts[n] = counts[n-1] + piece.Record.Count - 1
		if counts[n] > r.Most {
			break
		}
		pieces = append(pieces, piece)
	}
	row := r.newRow(first.Dialect, first.Start, first.End)
	for last := len(pieces) - 1; last > 0 && counts[last] >= r.Least; last-- {
		if pieces[last].Skip != NotSkipped || pieces[last].Start == pieces[last].End {
			continue
		}
		row.End = pieces[last].End
		row.Next = pieces[last].Next
		r.parseRange(row, row.Start, row.End)
		if row.Good() {
			return join{pieces, slices.Index(counts[:], counts[last]), last, row}, nil
		}
	}
	return join{}, nil
}

// continues reports whether a line can be the next piece of a record that has
// so many fields yet. A line that is a record by itself can only complete one.
func (r *Reader) continues(piece *Row, fields int) bool {
	if piece.Skip == Blank {
		piece.Dialect.Split(&piece.Record, r.Data, piece.Start, piece.End, r.reach(piece.End))
		return r.Least > 1
	}
	if piece.is(UnknownRecord) { // the rest of a broken record does not begin with its type
		piece.Dialect.Split(&piece.Record, r.Data, piece.Start, piece.End, r.reach(piece.End))
		return piece.Record.Status == split.Sound && fields < r.Least
	}
	return piece.is(TooFewFields) || piece.Skip == NotSkipped && piece.WellFormed() && fields < r.Least
}
