package load

import (
	"bufio"
	"fmt"
	"io"
	"slices"

	"github.com/flatsift/flatsift/vtab/outfile"
	"github.com/flatsift/flatsift/vtab/session"
)

// rejectsFile is the file of Options.RejectsFile. Its lines are copied from the
// sources once all are loaded, so that they keep their bytes in any encoding.
type rejectsFile struct {
	file    *outfile.File
	sources []*rejectedLines
	list    *rejectList // nil unless a RejectsFormat writes the file
}

// rejectedLines is the lines of one source that go into the file.
type rejectedLines struct {
	about  *session.Description
	bits   []uint64 // one for each line, up to the last that is rejected
	footer int64    // the first line of its footer
}

// addRow adds the lines of a row. It does nothing if r is nil.
func (r *rejectedLines) addRow(firstLine int64, raw []byte) {
	if r == nil {
		return
	}
	for i := range r.about.Lines(raw) {
		line := firstLine + i
		for line/64 >= int64(len(r.bits)) {
			r.bits = append(r.bits, 0)
		}
		r.bits[line/64] |= 1 << (line % 64)
	}
}

func (r *rejectedLines) has(line int64) bool {
	return line/64 < int64(len(r.bits)) && r.bits[line/64]&(1<<(line%64)) != 0
}

func createRejectsFile(s *session.Session, sources []string, options Options) (*rejectsFile, error) {
	name := options.RejectsFile
	guard := outfile.Guard{Session: s, Inputs: slices.Concat(sources, options.Protected)}
	if err := guard.Check(name); err != nil {
		return nil, err
	}
	if outfile.WouldReplace(name) && !options.Overwrite {
		return nil, fmt.Errorf("%s exists; give --force to replace it", name)
	}
	file, err := outfile.Create(name, guard.Check)
	if err != nil {
		return nil, err
	}
	f := &rejectsFile{file: file}
	if options.RejectsFormat != nil {
		f.list, err = newRejectList(options.RejectsFormat)
	}
	if err != nil {
		file.Discard()
		return nil, err
	}
	return f, nil
}

// clear forgets the rejects so far.
func (f *rejectsFile) clear() {
	f.sources = nil
	if f.list != nil {
		f.list.clear()
	}
}

// close drops the file, unless it has taken its place.
func (f *rejectsFile) close() {
	f.file.Discard()
	if f.list != nil {
		f.list.close()
	}
}

// add takes the rejects of a source that has been read to its end. Given holds the
// user's options, without those that the load has detected.
func (f *rejectsFile) add(lines *rejectedLines, tally session.Tally, given session.Definition) {
	lines.footer = tally.Lines() - tally.Tail + 1
	// A line of totals that was detected would not be that of the rejects, and so would load as a row.
	if lines.about.Detected.Get("footer") != "" && given.Get("footer") == "" {
		lines.footer = tally.Lines() + 1
	}
	f.sources = append(f.sources, lines)
}

// write fills the file, so that it has only to take its place.
func (f *rejectsFile) write() error {
	out := bufio.NewWriter(f.file)
	fill := f.copyLines
	if f.list != nil {
		fill = f.list.write
	}
	if err := fill(out); err != nil {
		return err
	}
	if err := out.Flush(); err != nil {
		return err
	}
	return f.file.Sync()
}

// copyLines writes the title and header of the first source that has
// rejects, the rejects, and the footer of the last.
func (f *rejectsFile) copyLines(out io.Writer) error {
	sources := slices.DeleteFunc(slices.Clone(f.sources), func(r *rejectedLines) bool { return len(r.bits) == 0 })
	if len(sources) == 0 {
		sources = f.sources[:1]
	}
	var missingNewline []byte // that the source before did not end with
	for i, source := range sources {
		if !source.about.Alike(sources[0].about) {
			return fmt.Errorf("%s and %s are written differently, so their rejects cannot share a file; load them one at a time, or without --rejects",
				sources[0].about.Files[0], source.about.Files[0])
		}
		_, err := out.Write(missingNewline)
		if err != nil {
			return err
		}
		isFirst, isLast := i == 0, i == len(sources)-1
		missingNewline, err = source.about.CopyLines(out, isFirst, func(line int64) bool {
			return source.has(line) || isFirst && line <= source.about.PreambleLines || isLast && line >= source.footer
		})
		if err != nil {
			return err
		}
	}
	return nil
}
