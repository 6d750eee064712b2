package profile

import (
	"math"
	"math/bits"
)

const (
	registerBits = 14
	registers    = 1 << registerBits
)

// sketch is a HyperLogLog, which estimates how many distinct hashes it was given,
// with a standard error of 0.8%. The first bits of a hash choose a register, which
// keeps the longest run of zeros that the rest of any hash began with, plus one.
type sketch [registers]uint8

func (s *sketch) add(hash uint64) {
	register := &s[hash>>(64-registerBits)]
	*register = max(*register, uint8(bits.LeadingZeros64(hash<<registerBits|1<<(registerBits-1)))+1)
}

func (s *sketch) estimate() int64 {
	var sum, empty float64
	for _, run := range s {
		sum += math.Ldexp(1, -int(run))
		if run == 0 {
			empty++
		}
	}
	const correction = 0.7213 / (1 + 1.079/registers)
	estimate := correction * registers * registers / sum
	if estimate < 3*registers && empty > 0 { // for few hashes, the empty registers tell more
		estimate = registers * math.Log(registers/empty)
	}
	return int64(math.Round(estimate))
}
