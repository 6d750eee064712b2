package shell

import (
	"bufio"
	"fmt"
	"slices"

	"github.com/flatsift/flatsift/vtab/session"
)

// rejectsFile is the file of --rejects. Its lines are copied from the sources
// once all are loaded, so that they keep their bytes in any encoding.
type rejectsFile struct {
	file    *outputFile
	sources []rejectedLines
}

// rejectedLines is the lines of one source that go into the file.
type rejectedLines struct {
	about  *session.Description
	lines  []uint64 // a bit for each
	footer int64    // the first line of its footer
}

func (r *rejectedLines) add(line int64) {
	r.lines[line/64] |= 1 << (line % 64)
}

func (r *rejectedLines) has(line int64) bool {
	return line/64 < int64(len(r.lines)) && r.lines[line/64]>>(line%64)&1 != 0
}

// collectRejects notes the lines of the rejects after the given rowid.
func (l *loader) collectRejects(about *session.Description, t *session.Tally, after int64) error {
	if l.rejects == nil {
		return nil
	}
	r := rejectedLines{about, make([]uint64, t.Lines()/64+2), t.Lines() - t.Tail + 1}
	err := l.session.Each("SELECT _line, _raw FROM "+l.target.rejectsSQL()+" WHERE rowid > ?", []session.Value{session.Int(after)},
		func(row []session.Value) error {
			for i := range about.Lines(row[1].Bytes()) {
				r.add(row[0].Int() + i)
			}
			return nil
		})
	l.rejects.sources = append(l.rejects.sources, r)
	return err
}

// write fills the file, which may be nil: the title and header of the first
// source that has rejects, the rejects, and the footer of the last.
func (f *rejectsFile) write() error {
	if f == nil {
		return nil
	}
	sources := slices.DeleteFunc(slices.Clone(f.sources), func(r rejectedLines) bool { return slices.Max(r.lines) == 0 })
	if len(sources) == 0 {
		sources = f.sources[:1]
	}
	out := bufio.NewWriter(f.file)
	var lacks []byte
	for i, r := range sources {
		if !r.about.Alike(sources[0].about) {
			return fmt.Errorf("%s and %s are written differently, so their rejects cannot share a file; load them one at a time, or without --rejects",
				sources[0].about.Files[0], r.about.Files[0])
		}
		_, err := out.Write(lacks)
		if err == nil {
			lacks, err = r.about.CopyLines(out, i == 0, func(line int64) bool {
				return r.has(line) || i == 0 && line <= r.about.PreambleLines || i == len(sources)-1 && line >= r.footer
			})
		}
		if err != nil {
			return err
		}
	}
	if err := out.Flush(); err != nil {
		return err
	}
	return f.file.sync()
}

func (f *rejectsFile) discard() {
	if f != nil {
		f.file.discard()
	}
}
