package function

import (
	"math/bits"
	"slices"
	"sort"
)

// ranking is a bag of integers that finds the one of a given rank, from 0.
//
// A group asks once, so its keys stay unsorted and the answer is selected. A
// window asks for each row, so from the second question on they are kept sorted.
type ranking struct {
	count    int
	unsorted []int64
	wasAsked bool
	sorted   *sortedPages // nil until it takes the place of unsorted
}

func (r *ranking) add(key int64) {
	r.count++
	if r.sorted != nil {
		r.sorted.insert(key)
		return
	}
	if len(r.unsorted) == cap(r.unsorted) { // append would grow by only a quarter, and copy far more
		r.unsorted = append(make([]int64, 0, max(2*len(r.unsorted), 4)), r.unsorted...)
	}
	r.unsorted = append(r.unsorted, key)
}

// remove takes out a key that is there.
func (r *ranking) remove(key int64) {
	r.count--
	r.keepSorted().remove(key)
}

// convert changes each key by a function that keeps their order.
func (r *ranking) convert(change func(int64) int64) {
	pages := [][]int64{r.unsorted}
	if r.sorted != nil {
		pages = r.sorted.pages
	}
	for _, page := range pages {
		for i, key := range page {
			page[i] = change(key)
		}
	}
}

func (r *ranking) at(rank int) int64 {
	if r.wasAsked || r.sorted != nil {
		return r.keepSorted().at(rank)
	}
	r.wasAsked = true
	selectRank(r.unsorted, rank)
	return r.unsorted[rank]
}

// pairAt returns the keys of a rank and of the next.
func (r *ranking) pairAt(rank int) (key, next int64) {
	key = r.at(rank)
	if r.sorted != nil {
		return key, r.sorted.at(rank + 1)
	}
	return key, slices.Min(r.unsorted[rank+1:])
}

func (r *ranking) keepSorted() *sortedPages {
	if r.sorted == nil {
		slices.Sort(r.unsorted)
		r.sorted = &sortedPages{pages: slices.Collect(slices.Chunk(r.unsorted, pageSize))}
		r.unsorted = nil
	}
	return r.sorted
}

// selectRank moves the key of a rank to that place, with none greater before it and
// none less after it. This is quickselect, which sorts once its pivots have done badly.
func selectRank(keys []int64, rank int) {
	const few = 16
	for tries := 2 * bits.Len(uint(len(keys))); tries > 0 && len(keys) > few; tries-- {
		a, b, c := keys[len(keys)/4], keys[len(keys)/2], keys[len(keys)/4*3]
		pivot := max(min(a, b), min(max(a, b), c))
		less := partition(keys, pivot)
		switch {
		case rank < less:
			keys = keys[:less]
		case less > 0:
			keys, rank = keys[less:], rank-less
		case slices.Max(keys) == pivot:
			return // all are equal
		default: // the pivot is the least key, so its copies are set aside
			equal := partition(keys, pivot+1)
			if rank < equal {
				return
			}
			keys, rank = keys[equal:], rank-equal
		}
	}
	slices.Sort(keys)
}

// partition moves the keys that are less than the pivot to the front, and counts
// them. It swaps every key, so that no branch depends on the data.
func partition(keys []int64, pivot int64) (less int) {
	for i, key := range keys {
		keys[i] = keys[less]
		keys[less] = key
		step := 0
		if key < pivot {
			step = 1
		}
		less += step
	}
	return less
}

// pageSize is how many keys a page starts with. It is split at twice that.
const pageSize = 512

// sortedPages is a sorted list in short pieces, so that a change moves few keys.
type sortedPages struct {
	pages [][]int64 // none is empty
	// The page where the last answer was, and how many keys are before it. The next is close by.
	current, before int
}

// find returns the page that has a key or should get it, and the place in that page.
func (s *sortedPages) find(key int64) (page, place int) {
	page = sort.Search(len(s.pages)-1, func(i int) bool { return s.pages[i][len(s.pages[i])-1] >= key })
	place, _ = slices.BinarySearch(s.pages[page], key)
	return page, place
}

func (s *sortedPages) insert(key int64) {
	if len(s.pages) == 0 {
		s.pages = append(s.pages, []int64{key})
		return
	}
	page, place := s.find(key)
	keys := slices.Insert(s.pages[page], place, key)
	s.pages[page] = keys
	if page < s.current {
		s.before++
	}
	if len(keys) < 2*pageSize {
		return
	}
	s.pages[page] = keys[:pageSize]
	s.pages = slices.Insert(s.pages, page+1, slices.Clone(keys[pageSize:]))
	if page < s.current {
		s.current++
	}
}

func (s *sortedPages) remove(key int64) {
	page, place := s.find(key)
	s.pages[page] = slices.Delete(s.pages[page], place, place+1)
	if page < s.current {
		s.before--
	}
	if len(s.pages[page]) == 0 {
		s.pages = slices.Delete(s.pages, page, page+1)
		s.current, s.before = 0, 0
	}
}

func (s *sortedPages) at(rank int) int64 {
	for rank < s.before {
		s.current--
		s.before -= len(s.pages[s.current])
	}
	for rank >= s.before+len(s.pages[s.current]) {
		s.before += len(s.pages[s.current])
		s.current++
	}
	return s.pages[s.current][rank-s.before]
}
