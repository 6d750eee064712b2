package function

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/flatsift/flatsift/vtab/internal/cell"
)

func TestSelectionAgreesWithSorting(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		keys := make([]int64, 2+r.IntN(300))
		distinct := 1 + r.Int64N(1<<r.IntN(10))
		var bag ranking
		for i := range keys {
			keys[i] = math.MaxInt64 - r.Int64N(distinct)
			bag.add(keys[i])
		}
		slices.Sort(keys)
		rank := r.IntN(len(keys) - 1)
		if key, next := bag.pairAt(rank); key != keys[rank] || next != keys[rank+1] {
			t.Fatalf("rank %d of %v: got %d and %d", rank, keys, key, next)
		}
	}
}

// BenchmarkAggregates times one row of each aggregate, with its share of the result.
func BenchmarkAggregates(b *testing.B) {
	for _, f := range All() {
		if f.NewAggregate == nil {
			continue
		}
		b.Run(f.Name, func(b *testing.B) {
			state, row := f.NewAggregate(), []cell.Value{{}, cell.OfReal(0.5)}[:f.Arguments]
			for i := range b.N {
				row[0] = cell.OfReal(float64(i*7919%20011) / 100)
				if err := state.Step(row); err != nil {
					b.Fatal(err)
				}
			}
			if _, err := state.Result(); err != nil {
				b.Fatal(err)
			}
		})
	}
}
