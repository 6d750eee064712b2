package parquet

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"slices"

	"github.com/klauspost/compress/s2"
	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// column is a column of the file that is being written.
type column struct {
	name      string
	form      form
	hasValues bool          // some page depends on the form; one of NULLs does not
	widened   *WidenedError // set if the form has changed since

	// These are of the row group that is being filled.
	chunk      chunk
	dictionary dictionary
}

// chunk is the pages of one column in one row group.
type chunk struct {
	pages                            [][]byte
	compressedSize, uncompressedSize int
	nulls                            int64
	bounds                           bounds
}

// encoder holds the buffers with which one goroutine makes pages.
type encoder struct {
	values                    values
	numbers                   []int32
	runs, content, compressed []byte
}

// addPage makes a page of a column of a batch, which follows rowsBefore others.
func (e *encoder) addPage(c *column, from *cells, rowsBefore int64) error {
	for {
		refused, row, ok := e.values.convert(from, &c.form)
		if ok {
			break
		}
		if err := c.widen(refused, rowsBefore+int64(row)+1); err != nil {
			return err
		}
	}
	if c.widened != nil {
		return nil //nolint:nilerr // The writer reports it, once it has seen all of the columns.
	}
	rows, nulls := len(from.kinds), bytes.Count(e.values.levels, []byte{0})
	c.hasValues = c.hasValues || nulls < rows
	c.chunk.nulls += int64(nulls)
	if err := e.encodeLevels(); err != nil {
		return err
	}
	encoding := format.Plain
	if nulls < rows {
		var err error
		encoding, err = e.encodeValues(c)
		if err != nil {
			return err
		}
	}
	page, err := e.seal(&c.chunk, e.content, format.PageHeader{
		Type: format.DataPage,
		DataPageHeader: thrift.New(format.DataPageHeader{
			NumValues:               int32(rows),
			Encoding:                encoding,
			DefinitionLevelEncoding: format.RLE,
			RepetitionLevelEncoding: format.RLE,
			Statistics:              format.Statistics{NullCount: int64(nulls)},
		}),
	})
	c.chunk.pages = append(c.chunk.pages, page)
	return err
}

// encodeLevels starts the content of a page with which of its rows are NULL.
func (e *encoder) encodeLevels() error {
	var err error
	e.runs, err = (&rle.Encoding{BitWidth: 1}).EncodeLevels(e.runs, e.values.levels)
	e.content = binary.LittleEndian.AppendUint32(e.content[:0], uint32(len(e.runs)))
	e.content = append(e.content, e.runs...)
	return err
}

// encodeValues appends the values to the content, by their numbers if the dictionary has room.
func (e *encoder) encodeValues(c *column) (format.Encoding, error) {
	physical := c.form.physical()
	c.chunk.bounds.include(&e.values, physical)
	var numbered bool
	e.numbers, numbered = c.dictionary.number(&e.values, physical, e.numbers)
	if !numbered {
		e.content = appendPlain(e.content, e.values.words, physical)
		e.content = append(e.content, e.values.arrays...)
		return format.Plain, nil
	}
	var err error
	e.runs, err = new(rle.DictionaryEncoding).EncodeInt32(e.runs, e.numbers)
	e.content = append(e.content, e.runs...)
	return format.RLEDictionary, err
}

// appendPlain appends values of up to 64 bits in the plain encoding.
func appendPlain(out []byte, words []uint64, physical format.Type) []byte {
	switch physical {
	case format.Boolean:
		for eight := range slices.Chunk(words, 8) {
			var packed byte
			for i, word := range eight {
				packed |= byte(word) << i
			}
			out = append(out, packed)
		}
	case format.Int32:
		for _, word := range words {
			out = binary.LittleEndian.AppendUint32(out, uint32(word))
		}
	default:
		for _, word := range words {
			out = binary.LittleEndian.AppendUint64(out, word)
		}
	}
	return out
}

// dictionaryPage returns the page that a chunk's data pages refer to.
func (e *encoder) dictionaryPage(c *column) ([]byte, error) {
	return e.seal(&c.chunk, c.dictionary.plain, format.PageHeader{
		Type:                 format.DictionaryPage,
		DictionaryPageHeader: thrift.New(format.DictionaryPageHeader{NumValues: int32(c.dictionary.entries), Encoding: format.Plain}),
	})
}

// seal compresses the content of a page, puts its header before it, and adds its sizes to the chunk's.
func (e *encoder) seal(c *chunk, content []byte, header format.PageHeader) ([]byte, error) {
	e.compressed = s2.EncodeSnappy(e.compressed[:cap(e.compressed)], content)
	header.UncompressedPageSize = int32(len(content))
	header.CompressedPageSize = int32(len(e.compressed))
	header.CRC = int32(crc32.ChecksumIEEE(e.compressed))
	encoded, err := thrift.Marshal(new(thrift.CompactProtocol), &header)
	c.uncompressedSize += len(encoded) + len(content)
	c.compressedSize += len(encoded) + len(e.compressed)
	return slices.Concat(encoded, e.compressed), err
}
