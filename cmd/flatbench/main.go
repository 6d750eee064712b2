// Command flatbench generates dirty files, and times flatsift on them beside
// DuckDB and sqlite3, as whole processes. It checks that their answers agree, and
// prints a Markdown table.
package main

import (
	"cmp"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"

	"github.com/dustin/go-humanize"
	"github.com/spf13/pflag"
)

type bench struct {
	flatsift, duckdb, sqlite string
	folder                   string
	rows                     []int
	bad                      []float64
	shapes, only             []string
	runs                     int
}

func main() {
	log.SetFlags(0)
	var b bench
	pflag.StringVar(&b.flatsift, "flatsift", "flatsift", "the flatsift command")
	pflag.StringVar(&b.duckdb, "duckdb", "duckdb", "the DuckDB command")
	pflag.StringVar(&b.sqlite, "sqlite3", "sqlite3", "the sqlite3 command")
	pflag.StringVar(&b.folder, "dir", "", "keep the files in this folder, and reuse them (default: a temporary one)")
	pflag.IntSliceVar(&b.rows, "rows", []int{50_000, 5_000_000}, "sizes of file; the wide one has a twentieth of the rows")
	pflag.Float64SliceVar(&b.bad, "bad", []float64{0, 1, 100}, "percentages of bad rows")
	pflag.StringSliceVar(&b.shapes, "shapes", []string{"narrow", "quoted", "wide"}, "kinds of file")
	pflag.StringSliceVar(&b.only, "jobs", nil, "jobs to time, by their names in the table (default: all)")
	pflag.IntVar(&b.runs, "runs", 3, "runs of each, of which the median counts")
	pflag.Parse()
	if err := b.run(); err != nil {
		log.Fatal("flatbench: ", err)
	}
}

func (b *bench) run() (err error) {
	if b.folder == "" {
		b.folder, err = os.MkdirTemp("", "flatbench")
		if err != nil {
			return err
		}
		defer func() { err = cmp.Or(err, os.RemoveAll(b.folder)) }()
	}
	fmt.Println("| File | Rows | Bad | Job | flatsift s | Peer s | Ratio | flatsift MiB | Peer MiB |")
	fmt.Println("|---|--:|--:|---|--:|--:|--:|--:|--:|")
	for _, s := range slices.DeleteFunc(shapes(), func(s shape) bool { return !slices.Contains(b.shapes, s.name) }) {
		for _, rows := range b.rows {
			for _, bad := range b.bad {
				if err := b.timeFile(s, rows/s.rowShare, bad); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (b *bench) timeFile(s shape, rows int, bad float64) error {
	path := filepath.Join(b.folder, fmt.Sprintf("%s-%d-%g.csv", s.name, rows, bad))
	if _, err := os.Stat(path); err != nil {
		if err := s.generate(path, rows, bad); err != nil {
			return err
		}
	}
	for _, j := range b.jobs(s, path) {
		// With no good row there is nothing to add up, a load is refused, and
		// DuckDB leaves some rows out of its rejects.
		if len(b.only) > 0 && !slices.Contains(b.only, j.name) || bad == 100 && j.name != "count" {
			continue
		}
		ours, peer, err := j.measure(max(b.runs, 1))
		if err != nil {
			return fmt.Errorf("%s, %s: %w", path, j.name, err)
		}
		fmt.Printf("| %s | %s | %g%% | %s | %.3f | %.3f | %.1fx | %d | %d |\n", s.name, humanize.Comma(int64(rows)), bad, j.name,
			ours.elapsed.Seconds(), peer.elapsed.Seconds(), peer.elapsed.Seconds()/ours.elapsed.Seconds(), ours.peak>>20, peer.peak>>20)
	}
	return nil
}
