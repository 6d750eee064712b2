package source

import (
	"bufio"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
)

// gzipMembers reads each member of a gzip file in turn. Like the gzip command,
// it passes over the zeros with which some writers fill their last block.
type gzipMembers struct {
	packed *bufio.Reader
	member gzip.Reader
}

func openGzip(_ *Stream, packed *bufio.Reader, _ io.Reader) (io.Reader, error) {
	g := &gzipMembers{packed: bufio.NewReaderSize(packed, 64<<10)}
	return g, g.nextMember()
}

func (g *gzipMembers) Read(p []byte) (int, error) {
	for {
		n, err := g.member.Read(p)
		if errors.Is(err, io.EOF) {
			err = g.nextMember()
		}
		if n > 0 || err != nil || len(p) == 0 {
			return n, err
		}
	}
}

// nextMember returns io.EOF if only zeros are left.
func (g *gzipMembers) nextMember() error {
	for {
		c, err := g.packed.ReadByte()
		if err != nil {
			return err
		}
		if c != 0 {
			break
		}
	}
	_ = g.packed.UnreadByte() // cannot fail after a ReadByte
	err := g.member.Reset(g.packed)
	g.member.Multistream(false)
	if errors.Is(err, io.EOF) { // within the header
		return io.ErrUnexpectedEOF
	}
	return err
}
