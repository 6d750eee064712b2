package load

import (
	"context"
	"fmt"
	"slices"

	"github.com/flatsift/flatsift/vtab/session"
)

// delivery is one file of a load, or the text of the option data.
type delivery struct {
	name string // "" for the option data

	hashed chan struct{} // closed once hash or err is set
	hash   string
	err    error
}

// awaitHash returns the SHA-256 of the content.
func (d *delivery) awaitHash() (string, error) {
	<-d.hashed
	return d.hash, d.err
}

// definition returns the options of a table over this delivery alone.
func (d *delivery) definition(options session.Definition) session.Definition {
	if d.name == "" {
		return options
	}
	return options.Set("filename", d.name)
}

// startHashing makes a delivery of each file, and hashes them in turn while the
// load goes on. The function that it returns ends that, and waits for it.
func (l *loader) startHashing() (stop func()) {
	names := l.sources
	if len(names) == 0 {
		names = []string{""}
	}
	for _, name := range names {
		l.deliveries = append(l.deliveries, &delivery{name: name, hashed: make(chan struct{})})
	}
	all := slices.Clone(l.deliveries)
	ctx, cancel := context.WithCancel(l.ctx)
	go func() {
		for _, d := range all {
			d.err = context.Cause(ctx)
			if d.err == nil {
				d.hash, d.err = l.session.Hash(ctx, d.definition(l.tableOptions))
			}
			close(d.hashed)
		}
	}()
	return func() {
		cancel()
		<-all[len(all)-1].hashed
	}
}

// earlierLoad returns the log's entry for content that has put rows into the
// table, if those rows are to stay.
func (l *loader) earlierLoad(hash string) (*LogEntry, error) {
	if !l.keepsRows() {
		return nil, nil
	}
	return l.destination.FindLoad(hash)
}

func (l *loader) keepsRows() bool { return l.hadRows && l.options.Mode != Replace }

// skipLoaded drops the deliveries whose content was loaded before, or comes earlier in this load.
func (l *loader) skipLoaded() error {
	var kept []*delivery
	seen := map[string]bool{}
	for _, d := range l.deliveries {
		hash, err := d.awaitHash()
		if err != nil {
			return err
		}
		earlier, err := l.earlierLoad(hash)
		if err != nil {
			return err
		}
		if earlier != nil || seen[hash] {
			l.skipped = append(l.skipped, fileLabel(d.name))
		} else {
			kept = append(kept, d)
		}
		seen[hash] = true
	}
	l.deliveries = kept
	return nil
}

// refuseSecondDelivery fails for a file whose content has already put rows into the table.
func (l *loader) refuseSecondDelivery(entry LogEntry) error {
	const advice = "give --if-loaded skip to leave it out, or --if-loaded append to load it again"
	if first, ok := l.loadedHashes[entry.Hash]; ok {
		return fmt.Errorf("the content of %s was %w from %s, in this same load; %s", fileLabel(entry.File), ErrAlreadyLoaded, first, advice)
	}
	if entry.Loaded+entry.Updated > 0 {
		l.loadedHashes[entry.Hash] = entry.File
	}
	earlier, err := l.earlierLoad(entry.Hash)
	if err != nil || earlier == nil {
		return err
	}
	return fmt.Errorf("the content of %s was %w from %s, at %s UTC; %s",
		fileLabel(entry.File), ErrAlreadyLoaded, fileLabel(earlier.File), earlier.LoadedAt, advice)
}

// deliveredFiles returns the names of the files that are not skipped.
func (l *loader) deliveredFiles() (files []string) {
	for _, d := range l.deliveries {
		if d.name != "" {
			files = append(files, d.name)
		}
	}
	return files
}
