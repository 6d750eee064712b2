package scan

import (
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/split"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// The bytes that the index reads at a time. What it has read past a record that
// the plain reader sees differently is wasted, so it then starts small again.
const (
	shortestRun = 256
	longestRun  = 32 << 10
)

// position is a place between two records of a run.
type position struct {
	start     uint32 // of the next record
	separator uint32 // the index of the one before it
	breakAt   int    // the index of its first line end
}

// after returns the position after a record that ends at the given separator and break.
func after(data []byte, end, separator uint32, breakAt int) position {
	if data[end] == '\r' && int(end)+1 < len(data) && data[end+1] == '\n' {
		return position{end + 2, separator + 1, breakAt + 1}
	}
	return position{end + 1, separator, breakAt + 1}
}

// readRun indexes the next few KiB, and adds their records to the batch. See
// "Changing the readers" in fast.go before changing which records it takes.
func (w *worker) readRun() {
	f, b := &w.fast, w.batch
	begun, mark := b.end, len(f.index.Separators)
	irregular := f.index.Run(b.Data, b.end, min(f.run, w.stop-b.end))
	at := position{start: uint32(b.end), separator: uint32(mark)}
	for more := true; more && int(at.start) <= b.end; {
		if int(at.start) == b.end && w.reader.Clean {
			at = w.takeOrdinary(at)
		}
		if !w.wantsMore() {
			return
		}
		at, more = w.takeOther(at)
	}
	f.run = min(2*f.run, longestRun)
	if b.end != int(at.start) {
		f.run = shortestRun
	}
	// Keep only the separators that refs point to.
	if n := len(f.refs); n > 0 {
		mark = max(mark, int(f.refs[n-1].Separator)+w.reader.Most+1)
	}
	f.index.Separators = f.index.Separators[:mark]
	if w.wantsMore() && (b.end == begun || irregular && b.end == int(at.start)) {
		w.readPlain()
	}
}

// takeOrdinary takes records for as long as each is one line with all its fields.
func (w *worker) takeOrdinary(at position) position {
	f, b, layout := &w.fast, w.batch, w.reader.Layout
	data, separators := b.Data, f.index.Separators
	breaks := f.index.Breaks[:min(len(f.index.Breaks), at.breakAt+w.maxRows-len(b.places))]
	fields, longest, stop := uint32(layout.Most), uint32(layout.Schema.MaxRecord), uint32(w.stop)
	first, row, line := at, uint32(len(b.places)), uint32(w.lines)
	places := slices.Grow(b.places, max(len(breaks)-at.breakAt, 0))
	refs := slices.Grow(f.refs, max(len(breaks)-at.breakAt, 0))
	newPlaces, newRefs := places[len(places):cap(places)], refs[len(refs):cap(refs)]
	n := uint32(0)
	for ; at.breakAt < len(breaks) && at.start < stop; n++ {
		end, last := breaks[at.breakAt], at.separator+fields
		if int(last) >= len(separators) || separators[last] != end || end-at.start > longest {
			break
		}
		if f.skipped[data[at.start]] && !layout.BeginsRow(data[at.start:end]) {
			break
		}
		newPlaces[n], newRefs[n] = place{start: at.start, end: end, line: line + n}, value.Ref{Separator: at.separator, Row: row + n}
		at = after(data, end, last, at.breakAt)
	}
	if n > 0 && f.repairsLines { // the last could be continued by whatever stopped the loop
		n--
		at = position{newPlaces[n].start, newRefs[n].Separator, first.breakAt + int(n)}
	}
	b.places = places[:len(places)+int(n)]
	f.refs = refs[:len(refs)+int(n)]
	b.end = int(at.start)
	w.lines += int(n)
	b.Tally.RowLines += int64(n)
	return at
}

// takeOther handles the next record of the run, which takeOrdinary has refused. It
// reports false if the run has no more complete records.
func (w *worker) takeOther(at position) (next position, more bool) {
	f, b := &w.fast, w.batch
	separators, breaks := f.index.Separators, f.index.Breaks
	last, i := int(at.separator)+1, at.breakAt
	for ; i < len(breaks); i++ {
		for last < len(separators) && separators[last] < breaks[i] {
			last++
		}
		if last < len(separators) && separators[last] == breaks[i] { // it is not in quotes
			break
		}
	}
	if i == len(breaks) {
		return at, false
	}
	next = after(b.Data, breaks[i], uint32(last), i)
	found, lines := place{start: at.start, end: breaks[i], line: uint32(w.lines)}, i+1-at.breakAt
	switch {
	case int(at.start) < b.end: // the plain reader has taken it with the one before
	case f.repairsLines || !w.canTake(&found, last-int(at.separator), breaks[at.breakAt], lines):
		w.readPlain()
	default:
		w.take(found, at.separator, int(next.start), lines)
	}
	return next, true
}

// canTake reports whether the fast path can take a record that spans lines, has
// the wrong number of fields or may be badly encoded. It marks one with the wrong
// number of fields as bad.
func (w *worker) canTake(at *place, count int, firstEnd uint32, lines int) bool {
	r := &w.reader
	text := r.Data[at.start:at.end]
	if w.fast.dialect.Dump == split.MySQL {
		firstEnd = at.end // its escaped line ends end no line
	}
	if len(text) > r.Schema.MaxRecord || w.fast.skipped[r.Data[at.start]] && !r.BeginsRow(r.Data[at.start:firstEnd]) {
		return false
	}
	if count != r.Most {
		at.state = isBad
		return lines == 1 && !r.CanRepair() && (count > r.Most || count < r.Least)
	}
	w.locate(int(at.start), int(at.line))
	if lines > 1 && w.fast.dialect.Dump == split.NoDump && (r.Schema.Multiline == schema.No || r.SpansRows(w.fast.dialect, int(at.start), int(at.end))) {
		return false
	}
	return r.Clean || r.WellEncoded(text)
}
