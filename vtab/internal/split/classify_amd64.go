//go:build !purego

package split

import "golang.org/x/sys/cpu"

var accelerated = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasPOPCNT

// classify fills out with the masks of as many blocks of data.
func classify(out []masks, data []byte, a alphabet) {
	if !accelerated {
		classifyPortable(out, data, a)
		return
	}
	_ = data[len(out)*blockSize-1]
	classifyAVX2(&out[0], &data[0], len(out), a.delimiter, a.quote, a.escape)
}

//go:noescape
func classifyAVX2(out *masks, data *byte, blocks int, delimiter, quote, escape byte)

// flatten writes the offset of each bit of the masks, and returns their count. It
// may write junk after them, so out has room for a block more than they can need.
func flatten(out []uint32, masks []uint64, base uint32, dense int) int {
	if !accelerated {
		return flattenPortable(out, masks, base)
	}
	_ = out[(len(masks)+1)*blockSize-1]
	return flattenBMI(&out[0], &masks[0], len(masks), dense, base)
}

//go:noescape
func flattenBMI(out *uint32, masks *uint64, blocks, dense int, base uint32) int
