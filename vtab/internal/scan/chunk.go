package scan

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/flatsift/flatsift/vtab/internal/record"
	"github.com/flatsift/flatsift/vtab/internal/sniff"
	"github.com/flatsift/flatsift/vtab/internal/source"
	"github.com/flatsift/flatsift/vtab/internal/split"
)

// chunk is a stretch of one file. Its records are those that start before limit.
// The rest of Data is a look at the next chunk, for records that run over.
type chunk struct {
	record.Text
	file   *sniff.File
	limit  int
	first  bool   // of its file
	footer []byte // after Data, in the final chunk
	read   int64  // stored bytes of all the files, up to here
	err    error  // why there is no Data, and will be no more chunks

	isArgument bool // it is the text of _input, which has no footer
}

// chunker cuts a table's files into chunks at line ends.
type chunker struct {
	names []string
	open  func(name string) (*sniff.File, error)
	size  int // of the next chunk
	most  int
	// fitting is the size that would fill a batch, if that is known. What does not fit
	// is left to the scanner's own worker, and so is not done in parallel.
	fitting atomic.Int64

	file  *sniff.File // nil between files
	carry []byte      // what follows the last chunk's limit
	read  int64       // stored bytes of the files before
}

// done reports whether there are no more chunks.
func (k *chunker) done() bool { return k.file == nil && len(k.names) == 0 }

func (k *chunker) close() {
	if k.file != nil {
		k.read += k.file.Consumed()
		k.file.Close()
	}
	k.file = nil
	k.carry = k.carry[:0]
}

// next makes c the next chunk, and reuses its memory.
func (k *chunker) next(c *chunk) {
	buffer := c.Data[:0]
	if cap(buffer) > 4*k.most {
		buffer = nil // left by a long record
	}
	*c = chunk{Text: record.Text{Data: buffer}, first: k.file == nil}
	if c.first {
		k.file, c.err = k.open(k.names[0])
		if c.err != nil {
			k.names = nil
			return
		}
		k.names = k.names[1:]
	}
	c.file = k.file
	c.err = k.fill(c)
	c.read = k.read + k.file.Consumed()
	if c.err != nil {
		k.names = nil
	}
	if c.err != nil || c.Final {
		k.close()
	}
	k.size = min(2*k.size, k.most, cmp.Or(int(k.fitting.Load()), k.most))
}

func (k *chunker) fill(c *chunk) error {
	layout := k.file.Layout
	d, footer, longest := layout.Dialects[0], layout.Schema.SkipFooter, layout.Schema.MaxRecord
	buffer := c.Data
	buffer = append(buffer, k.carry...)
	// The chunk is of a steady size, so that buffers are not grown again and again.
	for more := max(k.size-len(buffer), k.size/2+1); ; more = min(len(buffer), max(longest+k.size-len(buffer), k.size)) {
		buffer = slices.Grow(buffer, more+slack)
		n, err := k.file.Records.Fill(buffer[len(buffer) : len(buffer)+more])
		buffer = buffer[:len(buffer)+n]
		if c.Final, err = source.Ended(err); err != nil {
			return err
		}
		if c.first && d.Ranges != nil {
			if err := k.checkOnlyLine(buffer, c.Final); err != nil {
				return err
			}
		}
		if c.Final {
			c.limit = layout.FooterStart(buffer)
			c.Data = buffer[:c.limit]
			c.footer = buffer[c.limit:]
			return nil
		}
		lines := d.LastLineStart(buffer)
		c.Data = buffer[:lines]
		if footer > 0 || layout.Decorated {
			c.Data = buffer[:d.FooterStart(c.Data, footer+split.FooterReach, layout.Schema.Comment)]
		}
		switch {
		case len(c.Data) > 0:
			c.limit = cut(d, c.Data, k.size/64)
			k.carry = append(k.carry[:0], buffer[c.limit:]...)
			c.Unclosed, err = k.neverCloses(c.Data, buffer[len(c.Data):])
			return err
		case len(buffer)-lines > longest+len(d.Newline)+1:
			return record.TooLongError(longest)
		case lines > max(longest, 16<<20):
			return errors.New("the lines that skip_footer holds back are longer than max_record")
		}
	}
}

// checkOnlyLine fails if text, which starts a fixed-width file, is all of the file and
// one line that seems to hold several records.
func (k *chunker) checkOnlyLine(text []byte, final bool) error {
	layout := k.file.Layout
	end, next := layout.Dialects[0].LineEnd(text, 0)
	if next < len(text) {
		return nil
	}
	if !final {
		_, err := k.file.Records.Peek(1)
		if ended, err := source.Ended(err); !ended {
			return err
		}
	}
	return layout.CheckOnlyLine(text[:end])
}

// cut guesses where a record starts, about overlap bytes before the end of data.
// A wrong guess costs time, and nothing else.
func cut(d *split.Dialect, data []byte, overlap int) int {
	limit := d.LastLineStart(data[:max(len(data)-overlap, 0)])
	if limit == 0 {
		return len(data)
	}
	from := max(limit-overlap, 0)
	if opener := lastOpeningQuote(d, data[from:limit]); opener >= 0 {
		if start := d.LastLineStart(data[:from+opener+1]); start > 0 {
			return start
		}
	}
	return limit
}

// lastOpeningQuote returns the offset of the last quote in data that is not doubled,
// if it looks as though it opens a field, or else -1.
func lastOpeningQuote(d *split.Dialect, data []byte) int {
	const window = 1024
	for end := len(data); end > 0 && d.Quote != 0; {
		from := max(end-window, 0)
		if bytes.IndexByte(data[from:end], d.Quote) < 0 {
			end = from
			continue
		}
		last := from + bytes.LastIndexByte(data[from:end], d.Quote)
		for end = last; end > 0 && data[end-1] == d.Quote; {
			end--
		}
		if (last-end)%2 == 1 {
			continue
		}
		if before := bytes.TrimRight(data[:end], " "); len(before) == 0 || mayEndField(d, before[len(before)-1]) {
			return end
		}
		break
	}
	return -1
}

// mayEndField reports whether a byte is part of a delimiter or a line end.
func mayEndField(d *split.Dialect, c byte) bool {
	return c == '\n' || c == '\r' || strings.IndexByte(d.Delimiter, c) >= 0 || strings.IndexByte(d.Newline, c) >= 0
}

// neverCloses looks ahead from a chunk that seems to end within quotes, which is
// what a stray quote does to it. It reports true if it is sure that the next
// quote closes no field, or is out of reach. That lets a worker parse the chunk
// without the ones after it.
func (k *chunker) neverCloses(data, partial []byte) (bool, error) {
	layout := k.file.Layout
	d, reach := layout.Dialects[0], layout.Schema.MaxRecord
	if len(layout.Dialects) > 1 || d.Terminators != nil || d.Escape != 0 || d.Spaced() || lastOpeningQuote(d, data) < 0 {
		return false, nil
	}
	closesNothing := func(ahead []byte, quote int) bool {
		return quote+1 < len(ahead) && ahead[quote+1] != d.Quote && ahead[quote+1] != ' ' && !mayEndField(d, ahead[quote+1])
	}
	if i := bytes.IndexByte(partial, d.Quote); i >= 0 {
		return closesNothing(partial, i), nil
	}
	for searched, depth := 0, min(k.size/8, reach)+1; ; depth = min(2*depth, reach+1) {
		ahead, err := k.file.Records.Peek(depth)
		ended, err := source.Ended(err)
		if i := bytes.IndexByte(ahead[searched:], d.Quote); i >= 0 {
			return closesNothing(ahead, searched+i), err
		}
		searched = len(ahead)
		if ended || err != nil || searched > reach {
			return true, err
		}
	}
}
