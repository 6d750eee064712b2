package exec

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// preferHugePages asks the kernel to back some memory with pages of 2 MiB. A large
// table is then filled with far fewer page faults, and searched with fewer TLB misses.
func preferHugePages(memory []byte) {
	const hugePage = 2 << 20
	start := int(-uintptr(unsafe.Pointer(unsafe.SliceData(memory))) % hugePage)
	if len(memory) >= start+hugePage {
		_ = unix.Madvise(memory[start:start+(len(memory)-start)/hugePage*hugePage], unix.MADV_HUGEPAGE) // it is only advice
	}
}
