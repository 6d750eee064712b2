package source

import (
	"bytes"
	"io"
	"strings"
)

// RecordEnd is the line end that a Stream puts after each record of a fixed length.
// Unicode keeps U+FFFF for such internal use, so the records may hold any text.
const RecordEnd = "\uffff"

// nextLine is EBCDIC's NL, as Unicode has it.
const nextLine = "\u0085"

// Framing says how a source is divided into lines.
type Framing struct {
	Newline      string // "" for the usual line ends
	RecordLength int    // of each record, if there are no line ends
	Characters   bool   // RecordLength counts characters, and not bytes
}

// Frame makes the stream's text a run of lines: it ends each record of a fixed length
// with RecordEnd, turns EBCDIC's NL into a line feed, and drops the padding at the
// end of the file. The stream must not have been read.
func (s *Stream) Frame(framing Framing) error {
	s.framing = framing
	if framing.RecordLength > 0 {
		records := &recordReader{}
		if s.Encoding.codec != nil {
			records.decoder = s.Encoding.codec.NewDecoder()
			records.asciiOf = s.Encoding.asciiTable()
		}
		records.lines, records.cutter = s.storedLines(s.bytes, "")
		s.text = records
		s.Random = nil
		return nil
	}
	if framing.Newline == "" && s.Encoding.isEBCDIC() {
		s.text = s.Encoding.decode(nextLineReader{s.bytes})
	}
	if strings.ContainsAny(framing.Newline, padding) {
		return nil
	}
	s.text = &unpaddedReader{reader: s.text}
	var err error
	if s.Random != nil {
		s.Random, err = unpadded(s.Random)
	}
	return s.WrapError(err)
}

// The line ends of EBCDIC.
const (
	ebcdicNL = 0x15
	ebcdicLF = 0x25
)

func (e Encoding) isEBCDIC() bool { return bytes.Equal(e.encode(nextLine), []byte{ebcdicNL}) }

// nextLineReader reads EBCDIC with an LF in place of each NL.
type nextLineReader struct{ io.Reader }

func (r nextLineReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	for rest := p[:n]; ; {
		i := bytes.IndexByte(rest, ebcdicNL)
		if i < 0 {
			return n, err
		}
		rest[i] = ebcdicLF
		rest = rest[i:]
	}
}
