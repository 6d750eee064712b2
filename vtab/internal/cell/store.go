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
	v.Kinds, v.Bits = append(v.Kinds, Null), append(v.Bits, 0)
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

// Length returns how many bytes the Bits of a text stand for.
func Length(bits uint64) int { return int(bits & (1<<lengthBits - 1)) }

// Shorten returns the Bits of the first so many bytes of a text.
func Shorten(bits uint64, length int) uint64 { return bits&^(1<<lengthBits-1) | uint64(length) }

// AppendText is append, for text that is mostly short. Where there is room, it
// copies sixteen bytes in place of calling a function that copies the exact number.
func AppendText(out, text []byte) []byte {
	type short = [16]byte
	if len(text) > len(short{}) || cap(text) < len(short{}) || cap(out)-len(out) < len(short{}) {
		return append(out, text...)
	}
	*(*short)(out[len(out):cap(out)]) = short(text[:cap(text)])
	return out[:len(out)+len(text)]
}
