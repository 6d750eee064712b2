package pagefile

import (
	"encoding/binary"
	"errors"
)

// The layout of a page of a table's b-tree. See https://sqlite.org/fileformat2.html#b_tree_pages.
const (
	interiorPage, leafPage              = 5, 13
	cellCountAt, contentAt, rightmostAt = 3, 5, 8
	leafHeaderSize, interiorHeaderSize  = 8, 12
	pointerSize, pageNumberSize         = 2, 4
	longestVarint                       = 9
)

// Table appends rows to one table, and gives them the rowids 1, 2, 3 and so on.
type Table struct {
	writer *Writer
	root   []byte // its page in the writer's start
	rows   uint64
	leaf   page    // that is being filled
	leaves []child // that are written
}

// child is a page, and the greatest rowid in it or below it.
type child struct {
	number    uint32
	lastRowID uint64
}

// page is a b-tree page that is being filled. Its pointers grow from the front, and its cells from the back.
type page struct {
	content     []byte
	front, back int
	cells       int
}

func (p *page) reset(headerSize int) {
	p.front, p.back, p.cells = headerSize, len(p.content), 0
}

func (p *page) hasRoom(size int) bool { return p.front+pointerSize+size <= p.back }

// addCell returns the room for a cell.
func (p *page) addCell(size int) []byte {
	p.back -= size
	binary.BigEndian.PutUint16(p.content[p.front:], uint16(p.back))
	p.front += pointerSize
	p.cells++
	return p.content[p.back : p.back+size]
}

// copyTo writes the page, with its header, over one of zeros.
func (p *page) copyTo(out []byte, kind byte) {
	p.content[0] = kind
	binary.BigEndian.PutUint16(p.content[cellCountAt:], uint16(p.cells))
	binary.BigEndian.PutUint16(p.content[contentAt:], uint16(p.back))
	copy(out, p.content[:p.front])
	copy(out[p.back:], p.content[p.back:])
}

// Table returns the table whose root is the given page. It must be empty, have a
// rowid and no index, and be asked for only once.
func (w *Writer) Table(rootPage int64) (*Table, error) {
	if rootPage < 2 || rootPage > int64(len(w.start)/w.pageSize) {
		return nil, errors.New("pagefile: there is no such root page")
	}
	root := w.start[(int(rootPage)-1)*w.pageSize:][:w.pageSize]
	if root[0] != leafPage || binary.BigEndian.Uint16(root[cellCountAt:]) != 0 {
		return nil, errors.New("pagefile: the page is not that of an empty table")
	}
	t := &Table{writer: w, root: root, leaf: page{content: make([]byte, w.pageSize)}}
	t.leaf.reset(leafHeaderSize)
	w.tables = append(w.tables, t)
	return t, nil
}

// Append adds a row for each record in a list that an Encoder made.
func (t *Table) Append(records []byte) error {
	for len(records) > 0 {
		end := sizePrefix + int(binary.LittleEndian.Uint32(records))
		t.appendRow(records[sizePrefix:end])
		records = records[end:]
	}
	return t.writer.err
}

func (t *Table) appendRow(record []byte) {
	local := t.localSize(len(record))
	size := varintSize(uint64(len(record))) + varintSize(t.rows+1) + local
	if local < len(record) {
		size += pageNumberSize
	}
	if !t.leaf.hasRoom(size) {
		t.writeLeaf()
	}
	t.rows++
	out := appendVarint(t.leaf.addCell(size)[:0:size], uint64(len(record)))
	out = appendVarint(out, t.rows)
	out = append(out, record[:local]...)
	if local < len(record) {
		binary.BigEndian.PutUint32(out[len(out):size], t.writer.writeOverflow(record[local:]))
	}
}

// localSize returns how much of a record stays in its leaf.
func (t *Table) localSize(recordSize int) int {
	pageSize := t.writer.pageSize
	most := pageSize - 35
	if recordSize <= most {
		return recordSize
	}
	least := (pageSize-12)*32/255 - 23
	if filling := least + (recordSize-least)%(pageSize-pageNumberSize); filling <= most {
		return filling // so the last overflow page is full
	}
	return least
}

// writeOverflow writes a chain of pages, each of which begins with the number of
// the next, and returns that of the first.
func (w *Writer) writeOverflow(data []byte) (first uint32) {
	first = w.after(w.pages)
	for len(data) > 0 {
		number, content := w.addPage()
		data = data[copy(content[pageNumberSize:], data):]
		if len(data) > 0 {
			binary.BigEndian.PutUint32(content, w.after(number))
		}
	}
	return first
}

func (t *Table) writeLeaf() {
	number, content := t.writer.addPage()
	t.leaf.copyTo(content, leafPage)
	t.leaves = append(t.leaves, child{number, t.rows})
	t.leaf.reset(leafHeaderSize)
}

// finish writes the last leaf, and the levels above the leaves up to the root.
func (t *Table) finish() {
	if t.rows == 0 {
		return
	}
	clear(t.root)
	if len(t.leaves) == 0 {
		t.leaf.copyTo(t.root, leafPage)
		return
	}
	t.writeLeaf()
	mostChildren := (t.writer.pageSize - interiorHeaderSize) / (pointerSize + pageNumberSize + longestVarint)
	level := t.leaves
	for len(level) > mostChildren {
		// The children are shared out evenly, since a page with only one would be corrupt.
		parents := make([]child, (len(level)+mostChildren-1)/mostChildren)
		for i := range parents {
			children := level[i*len(level)/len(parents) : (i+1)*len(level)/len(parents)]
			number, content := t.writer.addPage()
			writeInterior(content, children)
			parents[i] = child{number, children[len(children)-1].lastRowID}
		}
		level = parents
	}
	writeInterior(t.root, level)
}

// writeInterior fills a page of zeros. Its last child has a place in the header and needs no key.
func writeInterior(content []byte, children []child) {
	p := page{content: content}
	p.reset(interiorHeaderSize)
	last := len(children) - 1
	for _, c := range children[:last] {
		out := p.addCell(pageNumberSize + varintSize(c.lastRowID))
		binary.BigEndian.PutUint32(out, c.number)
		appendVarint(out[:pageNumberSize], c.lastRowID)
	}
	binary.BigEndian.PutUint32(content[rightmostAt:], children[last].number)
	p.copyTo(content, interiorPage)
}
