package table

import (
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/plan"
	"github.com/flatsift/flatsift/vtab/internal/record"
	"github.com/flatsift/flatsift/vtab/internal/scan"
)

// Read is what statements read of one table.
type Read struct {
	Table string
	record.Tally
	Explained bool   // they mentioned one of its _error columns
	Notes     []Note // on the table, and on the columns that they read
}

// Progress says how far the latest scan has come.
type Progress struct {
	Bytes, Total int64 // as the files are stored; Total is 0 if one is a pipe
	Rows, Bad    int64
}

// TakeReads returns what was read since the last call. Of several scans of a
// table, it gives the one that saw the most.
func (c *Connection) TakeReads() []Read {
	reads := c.reads
	c.reads = nil
	c.mu.Lock()
	defer c.mu.Unlock()
	c.progress = Progress{}
	return reads
}

// Progress can be called from any goroutine.
func (c *Connection) Progress() Progress {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.progress
}

func (c *Connection) advance(scanner *scan.Scanner, total int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.progress = Progress{scanner.Read, total, scanner.Tally.Rows, scanner.Tally.Bad}
}

// account notes what a pass saw. Where nobody takes the reads, only the latest are kept.
func (c *Connection) account(t *Table, seen record.Tally, p *plan.Plan) {
	const mostKept = 256
	i := slices.IndexFunc(c.reads, func(r Read) bool { return r.Table == t.name.Name })
	if i < 0 {
		c.reads = append(c.reads[max(len(c.reads)-mostKept, 0):], Read{Table: t.name.Name})
		i = len(c.reads) - 1
	}
	r := &c.reads[i]
	r.Explained = r.Explained || p.Explains
	for _, note := range t.notesFor(p) {
		if !slices.ContainsFunc(r.Notes, func(known Note) bool { return known.Column == note.Column && known.Reason == note.Reason }) {
			r.Notes = append(r.Notes, note)
		}
	}
	if seen.Lines() >= r.Lines() {
		r.Tally = seen
	}
}
