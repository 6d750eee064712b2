package parquet

import (
	"bufio"
	"encoding/binary"
	"io"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

const magic = "PAR1"

// file lays out row groups and the footer that describes them.
type file struct {
	to        io.Writer
	out       *bufio.Writer // nil until the file is begun; it keeps its first error for Flush
	offset    int64
	rowGroups []format.RowGroup
}

func (f *file) begin() {
	if f.out == nil {
		f.out = bufio.NewWriterSize(f.to, 64<<10)
		f.write([]byte(magic))
	}
}

func (f *file) write(data []byte) {
	_, _ = f.out.Write(data)
	f.offset += int64(len(data))
}

func (f *file) writeRowGroup(columns []*column, rows int64, e *encoder) error {
	f.begin()
	group := format.RowGroup{
		Columns:    make([]format.ColumnChunk, len(columns)),
		NumRows:    rows,
		FileOffset: f.offset,
		Ordinal:    int16(len(f.rowGroups)),
	}
	for i, c := range columns {
		about := &group.Columns[i].MetaData
		if err := f.writeChunk(c, about, e); err != nil {
			return err
		}
		about.NumValues = rows
		group.TotalByteSize += about.TotalUncompressedSize
		group.TotalCompressedSize += about.TotalCompressedSize
	}
	f.rowGroups = append(f.rowGroups, group)
	return f.out.Flush()
}

func (f *file) writeChunk(c *column, about *format.ColumnMetaData, e *encoder) error {
	about.Encoding = []format.Encoding{format.Plain, format.RLE}
	if c.dictionary.entries > 0 {
		page, err := e.dictionaryPage(c)
		if err != nil {
			return err
		}
		about.Encoding = append(about.Encoding, format.RLEDictionary)
		about.DictionaryPageOffset = f.offset
		f.write(page)
	}
	about.DataPageOffset = f.offset
	for _, page := range c.chunk.pages {
		f.write(page)
	}
	about.PathInSchema = []string{c.name}
	about.Codec = format.Snappy
	about.TotalCompressedSize = int64(c.chunk.compressedSize)
	about.TotalUncompressedSize = int64(c.chunk.uncompressedSize)
	about.Statistics = c.chunk.statistics(c.form.physical())
	return nil
}

// writeFooter ends the file. Only now are the types final: a column may have had
// nothing but NULLs in its first row groups.
func (f *file) writeFooter(columns []*column) error {
	f.begin()
	footer := format.FileMetaData{
		Version:   1,
		CreatedBy: "flatsift",
		Schema:    []format.SchemaElement{{Name: "schema", NumChildren: thrift.New(int32(len(columns)))}},
		RowGroups: append([]format.RowGroup{}, f.rowGroups...),
	}
	for _, c := range columns {
		footer.Schema = append(footer.Schema, c.form.element(c.name))
		footer.ColumnOrders = append(footer.ColumnOrders, format.ColumnOrder{Value: new(format.TypeDefinedOrder)})
	}
	for _, group := range footer.RowGroups {
		footer.NumRows += group.NumRows
		for i, c := range columns {
			group.Columns[i].MetaData.Type = c.form.physical()
		}
	}
	encoded, err := thrift.Marshal(new(thrift.CompactProtocol), &footer)
	if err != nil {
		return err
	}
	f.write(encoded)
	f.write(binary.LittleEndian.AppendUint32(nil, uint32(len(encoded))))
	f.write([]byte(magic))
	return f.out.Flush()
}
