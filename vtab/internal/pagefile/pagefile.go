// Package pagefile writes the tables of a new SQLite database straight to its
// file, as https://sqlite.org/fileformat2.html describes it.
//
// SQLite makes the start of the file: a database whose tables are empty. This
// package only appends rows to tables that have no index, by adding pages to the
// end and filling in each table's root. It never reads or changes a page that holds
// data, and the file is not a database until Finish has returned.
package pagefile

import (
	"encoding/binary"
	"errors"
	"io"
)

// The places of fields in the header of a database.
const (
	headerSize          = 100
	pageSizeAt          = 16
	reservedBytesAt     = 20
	changeCounterAt     = 24
	pageCountAt         = 28
	largestRootPageAt   = 52 // not 0 under auto-vacuum, which needs pages of its own
	textEncodingAt      = 56
	versionValidForAt   = 92
	utf8Encoding        = 1
	greatestPageNumber  = 1<<32 - 2
	lockByteOffset      = 1 << 30 // the page here is never used
	bufferedBytesTarget = 512 << 10
)

// Writer adds pages to a database. It is not safe for concurrent use.
type Writer struct {
	file     io.WriterAt
	start    []byte // the pages that SQLite made, which are written last
	pageSize int
	pages    uint32 // so far, with those in buffer
	buffer   []byte // the last pages, which are still to be written
	tables   []*Table
	err      error // the first failure
}

// NewWriter returns a writer of the database that begins as the given one, which
// is not changed.
func NewWriter(file io.WriterAt, empty []byte) (*Writer, error) {
	if len(empty) < headerSize {
		return nil, errors.New("pagefile: the start is no database")
	}
	pageSize := int(binary.BigEndian.Uint16(empty[pageSizeAt:]))
	if pageSize == 1 {
		pageSize = 1 << 16
	}
	usual := empty[reservedBytesAt] == 0 && binary.BigEndian.Uint32(empty[largestRootPageAt:]) == 0 &&
		binary.BigEndian.Uint32(empty[textEncodingAt:]) == utf8Encoding
	if !usual || pageSize < 512 || len(empty)%pageSize != 0 {
		return nil, errors.New("pagefile: the database is not of the usual kind")
	}
	w := &Writer{file: file, start: append([]byte(nil), empty...), pageSize: pageSize, pages: uint32(len(empty) / pageSize)}
	w.buffer = make([]byte, 0, bufferedBytesTarget+2*pageSize)
	return w, nil
}

// after returns the number of the usable page that follows one.
func (w *Writer) after(page uint32) uint32 {
	if int64(page)*int64(w.pageSize) == lockByteOffset {
		return page + 2
	}
	return page + 1
}

// addPage appends a page of zeros. Its content is to be filled before the next call.
func (w *Writer) addPage() (number uint32, content []byte) {
	if len(w.buffer) >= bufferedBytesTarget {
		w.flush()
	}
	if w.pages >= greatestPageNumber-1 {
		w.fail(errors.New("the database would be larger than SQLite allows"))
	}
	number = w.after(w.pages)
	w.buffer = append(w.buffer, make([]byte, int(number-w.pages)*w.pageSize)...)
	w.pages = number
	return number, w.buffer[len(w.buffer)-w.pageSize:]
}

func (w *Writer) flush() {
	if w.err == nil {
		_, w.err = w.file.WriteAt(w.buffer, int64(w.pages)*int64(w.pageSize)-int64(len(w.buffer)))
	}
	w.buffer = w.buffer[:0]
}

func (w *Writer) fail(err error) {
	if w.err == nil {
		w.err = err
	}
}

// Finish completes the tables and then writes the header. It does not sync the file.
func (w *Writer) Finish() error {
	for _, t := range w.tables {
		t.finish()
	}
	w.flush()
	if w.err != nil {
		return w.err
	}
	// SQLite believes the page count only if these two agree.
	binary.BigEndian.PutUint32(w.start[changeCounterAt:], 1)
	binary.BigEndian.PutUint32(w.start[versionValidForAt:], 1)
	binary.BigEndian.PutUint32(w.start[pageCountAt:], w.pages)
	_, err := w.file.WriteAt(w.start, 0)
	return err
}
