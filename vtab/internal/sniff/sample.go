package sniff

import (
	"bytes"
	"fmt"
	"io"
	"regexp"

	"github.com/flatsift/flatsift/vtab/internal/record"
	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/source"
	"github.com/flatsift/flatsift/vtab/internal/split"
)

// The size of the sample.
const (
	headSize    = 64 << 10
	headLines   = 32      // the head grows to hold this many lines,
	longestHead = 4 << 20 // up to this size
	pieceCount  = 16
	pieceSize   = 8 << 10
	wholeRest   = 192 << 10 // a rest this short is read whole
	streamDepth = 1 << 20   // how far the pieces reach in a source that cannot seek
)

// sample is the part of a file that detection looks at.
type sample struct {
	*schema.Schema
	file   *File
	lines  *split.Dialect // knows only the line end
	offset int64          // of head in the file's text
	head   []byte         // whole lines, from after those that skip passes over
	whole  bool           // head reaches the footer
	// complete is set once the head and the pieces are known to be the whole file.
	complete  bool
	named     string // the delimiter that a sep= line names
	decorated bool   // the file ends in decoration that is passed over

	rest     [][]byte // the pieces, once they have been read
	restRead bool
	restEnds bool  // the last piece reaches the footer
	err      error // of reading the pieces
}

var separatorLine = regexp.MustCompile(`^"?(?i:sep)=([^"])"?[,;\t ]*$`)

// sample consumes the lines that are to be skipped, and looks at what follows.
func (f *File) sample(s *schema.Schema) (*sample, error) {
	p := &sample{Schema: s, file: f, decorated: s.Decorated, lines: &split.Dialect{Newline: s.Newline, Delimiter: ","}}
	for first := true; ; first = false {
		if err := p.readHead(); err != nil {
			return nil, fmt.Errorf("line %d: %w", f.Preamble.Lines()+1, err)
		}
		skip := s.Skip
		if end, _ := p.lines.LineEnd(p.head, 0); first && !s.Settings.Has("skip") && end < 16 {
			if match := separatorLine.FindSubmatch(p.head[:end]); match != nil {
				p.named = string(match[1])
				skip = 1
			}
		}
		if f.skip >= skip || len(p.head) == 0 {
			break
		}
		at := 0
		for ; f.skip < skip && at < len(p.head); f.skip++ {
			end, next := p.lines.LineEnd(p.head, at)
			kind := TitleLine
			if len(bytes.Trim(p.head[at:end], " \t,;|")) == 0 && !s.KeepBlank {
				kind = BlankLine
			}
			f.pass(kind, p.lines.Lines(p.head[at:next]), next-at)
			at = next
		}
		p.offset = f.offset
	}
	p.complete = p.whole
	if p.whole {
		p.head = p.withoutFooter(p.head)
	}
	return p, nil
}

func (p *sample) readHead() error {
	for size := headSize; ; size = min(4*size, p.MaxRecord+headSize) {
		text, err := p.file.Records.Peek(size)
		if p.whole, err = source.Ended(err); err != nil {
			return err
		}
		if !p.whole {
			text = text[:p.lines.LastLineStart(text)]
		}
		last := size >= p.MaxRecord+headSize
		if len(text) == 0 && !p.whole && last {
			return record.TooLongError(p.MaxRecord)
		}
		if p.whole || last || len(text) > 0 && (size >= longestHead || p.hasLines(text, headLines)) {
			p.head = append(p.head[:0], text...) // a deeper Peek would move text
			return nil
		}
	}
}

func (p *sample) hasLines(text []byte, count int) bool {
	for at := 0; at < len(text) && count > 0; count-- {
		_, at = p.lines.LineEnd(text, at)
	}
	return count == 0
}

// pieces returns runs of whole lines from after the head. If it cannot read them, it sets err.
func (p *sample) pieces() [][]byte {
	if !p.whole && !p.restRead {
		p.restRead = true
		p.rest, p.err = p.readPieces()
	}
	return p.rest
}

// tail returns the part of the sample that ends the file, or nil if none does.
func (p *sample) tail() []byte {
	if p.whole {
		return p.head
	}
	if pieces := p.pieces(); p.restEnds && len(pieces) > 0 {
		return pieces[len(pieces)-1]
	}
	return nil
}

// withoutFooter returns the end of the file's text without its footer.
func (p *sample) withoutFooter(text []byte) []byte {
	if p.decorated {
		text = text[:p.lines.DecorationStart(text)]
	}
	return text[:p.lines.FooterStart(text, p.SkipFooter, p.Comment)]
}

// readPieces spreads the pieces evenly to the end of the file or, if it cannot seek,
// to streamDepth.
func (p *sample) readPieces() ([][]byte, error) {
	var rest *io.SectionReader
	ends := true
	if random := p.file.Random; random != nil {
		start := p.offset + int64(len(p.head))
		rest = io.NewSectionReader(random, start, random.Size()-start)
	} else {
		text, err := p.file.Records.Peek(len(p.head) + streamDepth)
		if ends, err = source.Ended(err); err != nil {
			return nil, err
		}
		rest = io.NewSectionReader(bytes.NewReader(text), int64(len(p.head)), int64(len(text)-len(p.head)))
	}
	count, size := int64(pieceCount), int64(max(pieceSize, len(p.head)/8))
	if rest.Size() <= max(wholeRest, count*size) {
		count, size = 1, rest.Size()
		p.complete = ends
	}
	var pieces [][]byte
	for i := range count {
		piece := make([]byte, size)
		n, err := rest.ReadAt(piece, (rest.Size()-size)*(i+1)/count)
		if _, err = source.Ended(err); err != nil {
			return nil, err
		}
		piece = piece[:n]
		if count > 1 {
			_, next := p.lines.LineEnd(piece, 0)
			piece = piece[next:]
		}
		if ends && i == count-1 {
			pieces = append(pieces, p.withoutFooter(piece))
			p.restEnds = true
		} else {
			pieces = append(pieces, piece[:p.lines.LastLineStart(piece)])
		}
	}
	return pieces, nil
}
