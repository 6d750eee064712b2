package table

import (
	"bufio"
	"io"
	"math"

	"github.com/flatsift/flatsift/vtab/internal/sniff"
	"github.com/flatsift/flatsift/vtab/internal/source"
	"github.com/flatsift/flatsift/vtab/internal/split"
)

// preambleReader reads the lines before a file's first record.
type preambleReader struct {
	// The line that next found.
	kind   string
	number int64
	text   []byte

	stream  *source.Stream
	dialect *split.Dialect
	lines   *bufio.Scanner
	ranges  []sniff.LineRange // those that are left
	passed  int64             // lines so far
}

func (t *Table) openPreamble(file *sniff.File) (*preambleReader, error) {
	stream, err := t.stream(file.Name, t.db.Interrupted)
	if err != nil {
		return nil, err
	}
	p := &preambleReader{stream: stream, dialect: file.Layout.Dialects[0], ranges: file.Skipped}
	p.lines = bufio.NewScanner(io.LimitReader(stream, p.ranges[len(p.ranges)-1].End))
	p.lines.Buffer(nil, math.MaxInt) // detection has held the lines to max_record
	p.lines.Split(p.cut)
	return p, nil
}

// cut is a bufio.SplitFunc that leaves each line its end.
func (p *preambleReader) cut(data []byte, atEOF bool) (advance int, line []byte, err error) {
	_, next := p.dialect.LineEnd(data, 0)
	if next == 0 || next == len(data) && !atEOF {
		return 0, nil, nil
	}
	return next, data[:next], nil
}

// next moves to the next line, and reports whether there is one.
func (p *preambleReader) next() bool {
	if !p.lines.Scan() {
		return false
	}
	line := p.lines.Bytes()
	end, _ := p.dialect.LineEnd(line, 0)
	p.text = line[:end]
	p.number = p.passed + 1
	p.passed += int64(p.dialect.Lines(line))
	for len(p.ranges) > 1 && p.ranges[0].Last < p.number {
		p.ranges = p.ranges[1:]
	}
	p.kind = p.ranges[0].Kind.String()
	return true
}

func (p *preambleReader) close() { p.stream.Close() }
