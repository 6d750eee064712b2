package cell

// Store puts a value in a vector that belongs with b. Its bytes are copied to the Arena.
func (b *Block) Store(v *Vector, row uint32, value Value) {
	if value.Kind >= Text {
		value.Bits = b.Keep(value.Bytes())
	}
	v.Put(row, value.Kind, value.Bits)
}

// Append adds a value to the end of a column. Its bytes are copied to the Arena.
func (b *Block) Append(column int, value Value) {
	v := &b.Columns[column]
	row := len(v.Kinds)
	if row == cap(v.Bits) { // append grows a long slice in small steps, and so copies it too often
		v.Bits = append(make([]uint64, 0, 2*row+16), v.Bits...)
	}
	v.Kinds, v.Bits = append(v.Kinds, Null), v.Bits[:row+1]
	b.Store(v, uint32(row), value)
}

// Size returns the bytes that the block's values take, apart from its Source.
func (b *Block) Size() int {
	const bytesPerValue = 9
	size := len(b.Arena)
	for i := range b.Columns {
		size += bytesPerValue * len(b.Columns[i].Kinds)
	}
	return size
}

// Shorten returns the Bits of the first so many bytes of a text.
func Shorten(bits uint64, length int) uint64 { return bits&^(1<<lengthBits-1) | uint64(length) }
