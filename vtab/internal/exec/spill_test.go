package exec

import (
	"fmt"
	"testing"
)

func TestASpilledRunGivesEverySegmentOfAKey(t *testing.T) {
	const keys = 2000
	keyOf := func(number int) []byte { return fmt.Appendf(nil, "%05d", number) }
	var data []byte
	for number := range keys {
		size := number % 50
		if number%97 == 1 {
			size = 3 * pageSize // more than a finder buffers
		}
		for range number % 3 {
			data = appendSegment(data, segment{key: keyOf(number), rows: make([]byte, size)})
		}
	}
	var s spill
	defer s.close()
	if err := s.addRun(&runReader{run: run{data: data}}, func() bool { return false }); err != nil {
		t.Fatal(err)
	}
	var finder fileFinder
	for number := range keys {
		s.seek(&finder, keyOf(number))
		count := 0
		for {
			found, err := finder.next()
			if err != nil {
				t.Fatal(err)
			}
			if found == nil {
				break
			}
			count++
		}
		if count != number%3 {
			t.Errorf("key %d has %d segments, want %d", number, count, number%3)
		}
	}
}
