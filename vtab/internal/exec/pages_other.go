//go:build !linux

package exec

// preferHugePages is for Linux alone.
func preferHugePages([]byte) {}
