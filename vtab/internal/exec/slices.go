package exec

import (
	"slices"
	"unsafe"
)

// resize returns a slice of the given length, whose content is unspecified.
func resize[T any](s []T, length int) []T { return slices.Grow(s[:0], length)[:length] }

// reserve makes room for so many more elements. It grows a slice much faster than
// append does, so that a long one is seldom copied. Room that is never used costs no real memory.
func reserve[T any](s []T, more int) []T {
	if len(s)+more <= cap(s) {
		return s
	}
	return append(allocate[T](max(len(s)+more, 4*cap(s)))[:0], s...)
}

// allocate is make, for a slice that may be large.
func allocate[T any](length int) []T {
	s := make([]T, length)
	preferHugePages(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), uintptr(length)*unsafe.Sizeof(s[0])))
	return s
}

// extend lengthens a slice to at least the given length, with zero values.
func extend[T any](s []T, length int) []T {
	if length <= len(s) {
		return s
	}
	s = reserve(s, length-len(s))
	clear(s[len(s):length])
	return s[:length]
}
