package scan

import (
	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/judge"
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

// fastPath finds the records whose verdict is plain from their separators alone,
// and leaves all others to the plain reader.
type fastPath struct {
	usable  bool
	dialect *split.Dialect
	index   split.Index
	run     int
	refs    []value.Ref // the records with all their fields, still to be checked
	skipped [256]bool   // the bytes that a blank or comment line can begin with

	column  value.Column
	scratch []byte
	values  []cell.Value // of one row, for its checks
}

func (f *fastPath) reset(w *worker) {
	b, layout := w.batch, w.reader.Layout
	d := layout.Dialects[0]
	odd := d.Escape
	f.refs = f.refs[:0]
	f.usable = len(d.Delimiter) == 1 && d.Delimiter != "\x00" && d.Newline == "" && d.Terminators == nil && !w.request.PlainOnly
	if len(layout.Dialects) > 1 {
		// A record with no sign of the other delimiter has one reading, or one field.
		f.usable = f.usable && len(layout.Dialects) == 2 && odd == 0 && layout.Least > 1
		odd = layout.Dialects[1].Delimiter[0]
		f.usable = f.usable && odd != 0
	}
	// The encoding is checked for all that the batch could read, in one go.
	w.reader.Clean = len(b.Data)-b.start <= 4*w.request.ChunkSize && !w.request.PlainOnly && layout.WellEncoded(b.Data[b.start:])
	if !f.usable {
		return
	}
	f.index.Reset(d.Delimiter[0], d.Quote, odd)
	if f.dialect != d {
		f.dialect, f.run, f.skipped = d, longestRun, [256]bool{}
		for _, c := range []byte(" \t\r\n" + d.Delimiter + layout.Schema.Comment[:min(len(layout.Schema.Comment), 1)]) {
			f.skipped[c] = true
		}
	}
}

// readRun indexes a run of records, and takes them.
func (w *worker) readRun() {
	f, b, layout := &w.fast, w.batch, w.reader.Layout
	mark := len(f.index.Separators)
	irregular := f.index.Run(b.Data, b.end, min(f.run, w.stop-b.end))
	data, separators, breaks := b.Data, f.index.Separators, f.index.Breaks
	fields, longest := uint32(layout.Most), uint32(layout.Schema.MaxRecord)
	mendsLines := layout.Schema.Repairs&schema.RepairLines != 0
	simple := w.reader.Clean && !mendsLines

	begun := b.end
	start, before, firstBreak := uint32(b.end), uint32(mark), 0 // of the next record
	for i, found := range breaks {
		end := found.Offset
		if !isOutside(separators, found) {
			continue // in quotes
		}
		count, lines := found.Separator-before, i+1-firstBreak
		ref := value.Ref{Separator: before, Row: uint32(len(b.places))}
		at := place{start: start, end: end, line: uint32(w.lines)}
		start, before, firstBreak = end+1, found.Separator, i+1
		if data[end] == '\r' && int(start) < len(data) && data[start] == '\n' {
			start, before = start+1, before+1
		}
		if int(at.start) < b.end { // the plain reader has taken it with the one before
			continue
		}
		if int(at.start) > b.end {
			break
		}
		taken := end-at.start <= longest
		if !simple || lines > 1 || count != fields || f.skipped[data[at.start]] {
			taken = taken && w.takes(&at, count, breaks[i+1-lines].Offset, lines) &&
				(!mendsLines || i+1 < len(breaks) && breaks[i+1].Separator-before == fields && isOutside(separators, breaks[i+1]))
		}
		if taken {
			if at.state == 0 {
				f.refs = append(f.refs, ref)
			}
			b.places = append(b.places, at)
			b.end, w.lines = int(start), w.lines+lines
			b.Tally.RowLines += int64(lines)
		} else if w.readPlain(); b.short || b.failure != nil {
			return
		}
		if b.end >= w.stop || len(b.places) >= w.maxRows {
			return
		}
	}
	f.run = min(2*f.run, longestRun)
	if b.end != int(start) {
		f.run = shortestRun
	}
	// Keep only the separators that refs point to.
	kept := mark
	if n := len(f.refs); n > 0 {
		kept = max(kept, int(f.refs[n-1].Separator+fields+1))
	}
	f.index.Separators = separators[:kept]
	if b.end == begun || irregular && b.end == int(start) {
		w.readPlain()
	}
}

func isOutside(separators []uint32, b split.Break) bool {
	return int(b.Separator) < len(separators) && separators[b.Separator] == b.Offset
}

// takes reports whether the fast path can take a record that is in some way out
// of the ordinary, and marks it if it is bad.
func (w *worker) takes(at *place, count, firstEnd uint32, lines int) bool {
	r := &w.reader
	record := r.Data[at.start:at.end]
	if w.fast.skipped[r.Data[at.start]] && r.Skips(r.Data[at.start:firstEnd]) != judge.NotSkipped {
		return false
	}
	if int(count) != r.Most {
		at.state = isBad
		return lines == 1 && !r.Mends() && (int(count) > r.Most || int(count) < r.Least)
	}
	if lines > 1 {
		_, next := w.fast.dialect.LineEnd(r.Data, int(firstEnd))
		if r.Schema.Multiline == schema.No || r.SpansRows(w.fast.dialect, next, int(at.end)) {
			return false
		}
	}
	return r.Clean || r.WellEncoded(record)
}
