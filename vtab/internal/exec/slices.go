package exec

import "slices"

// resize returns a slice of the given length, whose content is unspecified.
func resize[T any](s []T, length int) []T { return slices.Grow(s[:0], length)[:length] }

// extend lengthens a slice to at least the given length, with zero values. It
// doubles the capacity, so that a long slice is seldom copied.
func extend[T any](s []T, length int) []T {
	if length <= len(s) {
		return s
	}
	if length > cap(s) {
		s = append(make([]T, 0, max(length, 2*cap(s))), s...)
	}
	clear(s[len(s):length])
	return s[:length]
}
