package plan

import "math"

// estimate gives the planner costs that rank plans as they really run. The
// figures mean nothing alone: they are chosen for the plans that they make win.
//
//   - Any look-up beats comparing each row of one table with each of another.
//   - Of two joined tables the larger is streamed, and the smaller is stored. The
//     planner has no place for the cost of storing, so a look-up's cost grows
//     faster with the table than its count of rows does.
//   - A look-up that may be the only one reads the whole file, and costs over half
//     a scan. Then OR is never split into two of them, which would read the file
//     twice and leave its order.
func (c *chooser) estimate() {
	const fewestRows = 100
	rows := float64(max(c.table.Rows, fewestRows))
	if c.info.Hints == nil {
		c.estimateWithoutHints(rows)
		return
	}
	lookup := math.Pow(rows, 1.25)
	scan := 1024 * lookup
	switch {
	case c.Input != 0:
		c.info.Cost, c.info.Rows = 1, 1
	case c.joinKeys > 0:
		c.info.Cost, c.info.Rows = lookup*(1+1/float64(1+len(c.Lookup()))), 2
	case c.varyingKeys > 0: // a correlated subquery
		c.info.Cost, c.info.Rows = scan*shareOfScan(c.varyingKeys), 2
	default:
		c.info.Cost, c.info.Rows = scan, int64(256*rows)
	}
}

// estimateWithoutHints cannot tell a join from a parameter, so each look-up costs
// over half a scan. It makes look-ups win by the many rows that a scan gives.
// A larger table claims a few less, so that it becomes the outer one; but never so
// many less that this outweighs a look-up.
func (c *chooser) estimateWithoutHints(rows float64) {
	const scan = 1000
	switch {
	case c.Input != 0:
		c.info.Cost, c.info.Rows = scan*shareOfScan(math.MaxInt8), 1
	case c.varyingKeys > 0:
		c.info.Cost, c.info.Rows = scan*shareOfScan(c.varyingKeys), int64(max(8/c.varyingKeys, 1))
	default:
		digits := min(max(math.Log10(rows), 3), 8)
		c.info.Cost, c.info.Rows = scan, int64(1<<21*math.Pow(0.93, digits))
	}
}

// shareOfScan is what a look-up by so many keys costs: less with more keys, but over a half.
func shareOfScan(keys int) float64 { return 0.52 + 0.06/float64(keys) }
