package exec

import (
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/host"
	"github.com/flatsift/flatsift/vtab/internal/plan"
	"github.com/flatsift/flatsift/vtab/internal/scan"
	"github.com/flatsift/flatsift/vtab/internal/schema"
)

// Index keeps a table's rows by key, for the inner side of a join or a correlated
// subquery. It is filled by Add, sealed, and then searched any number of times.
type Index struct {
	Keys      []plan.Key
	selection Selection
	limits    Limits
	packer    *packer // if the workers cannot pack

	table   keyTable
	runs    []run
	pages   pages
	arrived []arrival // the segments, until they are arranged

	arranged []address // the segments, by key
	starts   []uint32  // by key: where its segments start in arranged
	spill    spill

	search search
}

// address is where a segment is.
type address struct{ run, offset uint32 }

type arrival struct {
	address
	key uint32
}

// NewIndex returns an empty index.
func NewIndex(selection Selection, keys []plan.Key, limits Limits) *Index {
	x := &Index{Keys: keys, selection: selection, limits: limits}
	// Workers do not know the numbers of their rows and lines.
	if slices.ContainsFunc(keys, func(k plan.Key) bool { return k.Column == host.RowID || k.Column == schema.Line }) {
		x.packer = x.newPacker()
	}
	return x
}

func (x *Index) newPacker() *packer { return &packer{keys: x.Keys, columns: x.selection.columns} }

// Request returns the request for the scan whose batches Add takes.
func (x *Index) Request() scan.Request {
	newFinish := func() func(*scan.Batch) { return x.newPacker().pack }
	if x.packer != nil {
		newFinish = nil
	}
	request := x.selection.request(x.Keys, newFinish)
	request.ChunkSize = packedChunkSize
	return request
}

// Add stores the rows of a batch.
func (x *Index) Add(b *scan.Batch) error {
	if len(b.Rows) == 0 {
		return nil
	}
	added := run{firstID: b.FirstID, firstLine: b.FirstLine}
	if x.packer != nil {
		x.packer.pack(b)
		added.firstLine = 0 // the lines are numbered by now
	}
	added.data = x.pages.copy(b.Packed)
	var s segment
	for rest := added.data; len(rest) > 0; {
		at := address{uint32(len(x.runs)), uint32(len(added.data) - len(rest))}
		rest = s.read(rest)
		key, _ := x.table.add(s.key)
		x.arrived = append(x.arrived, arrival{at, key})
	}
	x.runs = append(x.runs, added)
	if x.size() > x.limits.Budget {
		return x.flush()
	}
	return nil
}

// size returns the bytes of memory that the index takes, and will take to be arranged.
func (x *Index) size() int {
	const perArrival, toArrangeSegment, toSortKey = 12, 8, 40
	return x.pages.size + x.table.size() + perArrival*cap(x.arrived) + toArrangeSegment*len(x.arrived) + toSortKey*x.table.len()
}

// arrange brings the segments of each key together, by a counting sort.
func (x *Index) arrange() {
	starts := make([]uint32, x.table.len()+2)
	for _, a := range x.arrived {
		starts[a.key+2]++
	}
	for i := 2; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	x.arranged = make([]address, len(x.arrived))
	for _, a := range x.arrived {
		x.arranged[starts[a.key+1]] = a.address
		starts[a.key+1]++
	}
	x.starts, x.arrived = starts, nil
}

// addresses returns where the segments of a key are, by its number.
func (x *Index) addresses(key uint32) []address { return x.arranged[x.starts[key]:x.starts[key+1]] }

// flush moves what is in memory to the temporary file.
func (x *Index) flush() error {
	x.arrange()
	sorted := make([]address, 0, len(x.arranged))
	for _, key := range new(keySorter).sort(&x.table.keyList) {
		sorted = append(sorted, x.addresses(key)...)
	}
	err := x.spill.addRun(&memoryFinder{runs: x.runs, addresses: sorted}, x.limits.Stop)
	x.table, x.runs, x.pages, x.arranged, x.starts = keyTable{}, nil, pages{}, nil, nil
	return err
}

// Seal ends the filling.
func (x *Index) Seal() error {
	if len(x.spill.runs) == 0 {
		x.arrange()
		return nil
	}
	if err := x.flush(); err != nil {
		return err
	}
	return x.spill.mergeRuns(x.limits.Stop)
}

// Close removes the temporary file, if there is one.
func (x *Index) Close() { x.spill.close() }

// memoryFinder yields the segments at some addresses.
type memoryFinder struct {
	runs      []run
	addresses []address
	reader    runReader
}

func (f *memoryFinder) next() (*segment, error) {
	if len(f.addresses) == 0 {
		return nil, nil
	}
	at := f.addresses[0]
	f.addresses = f.addresses[1:]
	f.reader.run = f.runs[at.run]
	f.reader.data = f.reader.data[at.offset:]
	return f.reader.next()
}
