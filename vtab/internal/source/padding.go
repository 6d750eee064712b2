package source

import (
	"bytes"
	"io"
	"slices"
)

// padding holds the bytes that are not data at the end of a file: the NULs that
// fill a last block, and the Ctrl-Z with which DOS ended a text.
const padding = "\x00\x1a"

// longestPadding bounds the look ahead. A longer run of padding is data.
const longestPadding = 1 << 20

// unpaddedReader reads a text without the padding at its end.
type unpaddedReader struct {
	reader io.Reader
	ahead  []byte // read to see whether some padding ends the text
	err    error  // what reader gave after ahead
}

func (r *unpaddedReader) Read(p []byte) (int, error) {
	n := copy(p, r.ahead)
	r.ahead = r.ahead[n:]
	if n == 0 && r.err == nil {
		n, r.err = r.reader.Read(p)
	}
	text := bytes.TrimRight(p[:n], padding)
	if len(text) < n && r.onlyPaddingFollows() {
		r.ahead = nil
		return len(text), io.EOF
	}
	if len(r.ahead) > 0 {
		return n, nil
	}
	return n, r.err
}

func (r *unpaddedReader) onlyPaddingFollows() bool {
	const step = 4 << 10
	for checked := 0; len(bytes.TrimLeft(r.ahead[checked:], padding)) == 0; {
		checked = len(r.ahead)
		if r.err != nil || checked > longestPadding {
			ended, _ := Ended(r.err)
			return ended
		}
		r.ahead = slices.Grow(r.ahead, step)
		var n int
		n, r.err = r.reader.Read(r.ahead[checked : checked+step])
		r.ahead = r.ahead[:checked+n]
	}
	return false
}

// unpadded returns a text without the padding at its end.
func unpadded(text *io.SectionReader) (*io.SectionReader, error) {
	size := text.Size()
	block := make([]byte, 512)
	for size > 0 && text.Size()-size < longestPadding {
		tail := block[:min(size, int64(len(block)))]
		_, err := text.ReadAt(tail, size-int64(len(tail)))
		if _, err := Ended(err); err != nil {
			return nil, err
		}
		kept := len(bytes.TrimRight(tail, padding))
		size -= int64(len(tail) - kept)
		if kept > 0 {
			break
		}
	}
	return io.NewSectionReader(text, 0, size), nil
}
