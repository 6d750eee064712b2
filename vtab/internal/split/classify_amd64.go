//go:build !purego

package split

import "golang.org/x/sys/cpu"

// classify fills out with the masks of as many blocks of data.
func classify(out []masks, data []byte, a alphabet) {
	if !cpu.X86.HasAVX2 {
		classifyPortable(out, data, a)
		return
	}
	_ = data[len(out)*blockSize-1]
	classifyAVX2(&out[0], &data[0], len(out), a.delimiter, a.quote, a.odd)
}

//go:noescape
func classifyAVX2(out *masks, data *byte, blocks int, delimiter, quote, odd byte)
