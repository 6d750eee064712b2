//go:build !amd64 || purego

package split

// classify fills out with the masks of as many blocks of data.
func classify(out []masks, data []byte, a alphabet) { classifyPortable(out, data, a) }

// flatten writes the offset of each bit of the masks, and returns their count.
func flatten(out []uint32, masks []uint64, base uint32, _ int) int {
	return flattenPortable(out, masks, base)
}
