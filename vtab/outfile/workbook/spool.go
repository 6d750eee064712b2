package workbook

import (
	"bufio"
	"encoding/binary"
	"io"
	"os"
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/cell"
)

// spool is a temporary file of values, which is written and then read once.
type spool struct {
	file    *os.File
	hasName bool // the system does not let an open file be removed
	out     *bufio.Writer
	in      *bufio.Reader
	buffer  []byte
}

func newSpool() (*spool, error) {
	file, err := os.CreateTemp("", "flatsift-")
	if err != nil {
		return nil, err
	}
	removal := os.Remove(file.Name()) // so that not even a kill leaves it behind
	return &spool{file: file, hasName: removal != nil, out: bufio.NewWriterSize(file, 64<<10)}, nil
}

// add stores each value as its kind, its bits and its bytes.
func (s *spool) add(values []cell.Value) error {
	s.buffer = s.buffer[:0]
	for _, v := range values {
		s.buffer = append(s.buffer, byte(v.Kind))
		s.buffer = binary.AppendUvarint(s.buffer, v.Bits)
		s.buffer = append(s.buffer, v.Bytes()...)
	}
	_, err := s.out.Write(s.buffer)
	return err
}

// rewind ends the writing.
func (s *spool) rewind() error {
	if err := s.out.Flush(); err != nil {
		return err
	}
	s.in = bufio.NewReaderSize(s.file, 64<<10)
	_, err := s.file.Seek(0, io.SeekStart)
	return err
}

// next returns a value that expires with the next call.
func (s *spool) next() (cell.Value, error) {
	kind, err := s.in.ReadByte()
	if err != nil {
		return cell.Value{}, err
	}
	bits, err := binary.ReadUvarint(s.in)
	if err != nil || cell.Kind(kind) < cell.Text {
		return cell.Value{Kind: cell.Kind(kind), Bits: bits}, err
	}
	s.buffer = slices.Grow(s.buffer[:0], int(bits))[:bits]
	_, err = io.ReadFull(s.in, s.buffer)
	return cell.OfText(s.buffer), err
}

func (s *spool) remove() {
	_ = s.file.Close()
	if s.hasName {
		_ = os.Remove(s.file.Name())
		s.hasName = false
	}
}
