package source

import (
	"io"
	"strings"
)

// Unpacked returns all of the source's bytes, unpacked but not decoded. The stream
// must not have been read.
func (s *Stream) Unpacked() io.Reader {
	s.text = s.bytes
	return io.MultiReader(strings.NewReader(s.Encoding.mark), s)
}
