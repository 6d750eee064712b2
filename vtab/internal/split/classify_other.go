//go:build !amd64 || purego

package split

// classify fills out with the masks of as many blocks of data.
func classify(out []masks, data []byte, a alphabet) { classifyPortable(out, data, a) }
