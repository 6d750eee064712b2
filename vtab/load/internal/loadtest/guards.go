package loadtest

import (
	"context"
	"errors"
	"sync"

	"github.com/flatsift/flatsift/vtab/load"
)

const oneRow = "id,name\n1,a\n"

func guards(f *fixture) {
	source := f.source(plain, "id,name,more\n1,a,\nx,b,\n", "id,name\n2,c\n")
	tooMany, enough := int64(3), int64(2)
	f.fail(source, load.Options{MinRows: &tooMany}, "--min-rows")
	f.fail(source, load.Options{StrictHeader: true}, "more")
	for _, query := range []string{"SELECT sum(id) = 4 FROM source", "SELECT NULL", "SELECT 1 WHERE 0", "SELECT id = 1 FROM source"} {
		f.fail(source, load.Options{Assertions: []string{query}}, "is false")
	}
	f.load(source, load.Options{MinRows: &enough, Assertions: []string{"SELECT sum(id) = 3 FROM source"}}, 2, 0, 0, 1)
}

func rejectsOfFailure(f *fixture) {
	source, rejects := f.source(plain, "id,name\nx,a\ny,b\n3,c\nz,d\n"), f.path()
	source.Options = source.Options.Set("max_errors", "1")
	f.fail(source, load.Options{RejectsFile: rejects}, "max_errors")
	f.wantFile(rejects, "id,name\nx,a\ny,b\nz,d\n")
}

func sameContentTwice(f *fixture) {
	source := f.source(plain, oneRow, oneRow)
	f.fail(source, load.Options{}, "already loaded")
	f.load(source, load.Options{IfLoaded: load.SkipIfLoaded}, 1, 0, 0, 0)
	f.wantRows("1|a")
}

func secondDelivery(f *fixture) {
	f.load(f.source(plain, oneRow), load.Options{}, 1, 0, 0, 0)
	again := f.source(plain, oneRow)
	f.fail(again, load.Options{Mode: load.Append}, "already loaded")
	f.load(again, load.Options{Mode: load.Append, IfLoaded: load.SkipIfLoaded}, 0, 0, 0, 0)
	f.load(again, load.Options{Mode: load.Append, IfLoaded: load.AppendIfLoaded}, 1, 0, 0, 0)
	f.fail(f.source(plain, "id,name\n"), load.Options{Mode: load.Replace}, "--min-rows")
	f.load(f.source(plain, "id,name\n2,b\n"), load.Options{Mode: load.Replace}, 1, 0, 0, 0)
	f.load(again, load.Options{Mode: load.Append}, 1, 0, 0, 0)
	f.wantRows("1|a", "2|b")
}

func race(f *fixture) {
	content, rows := numbered(2000)
	source := f.source(plain, content)
	var loads sync.WaitGroup
	for range 2 {
		loads.Go(func() {
			_, _ = load.Run(f.Context(), source, f.table.Target, load.Options{Mode: load.Append}) // one of them fails
		})
	}
	loads.Wait()
	f.wantRows(rows...)
}

func cancelling(f *fixture) {
	ctx, cancel := context.WithCancel(f.Context())
	cancel()
	if _, err := f.try(ctx, f.source(plain, oneRow), load.Options{}); !errors.Is(err, context.Canceled) {
		f.Errorf("the error is %v, want the context's", err)
	}
	f.wantRows()
}

func updates(f *fixture) {
	const twoKeys = "id INTEGER PRIMARY KEY, name TEXT UNIQUE, n INTEGER"
	updating := load.Options{Mode: load.Append, OnConflict: load.UpdateConflicts}
	f.load(f.source(twoKeys, "id,name,n\n1,a,1\n2,b,2\n1,a,3\n"), updating, 2, 1, 0, 0)
	f.load(f.source(twoKeys, "id,name,n\n1,b,4\n5,b,5\n3,c,6\n"), updating, 1, 1, 0, 1)
	f.load(f.source(keyed, "id,name\n1,z\n"), updating, 0, 1, 0, 0)
	f.wantRows("1|z|3", "5|b|5", "3|c|6")
}

func ignores(f *fixture) {
	f.load(f.source(keyed, "id,name\n1,a\n1,b\nx,c\n2,d\n"), load.Options{OnConflict: load.IgnoreConflicts}, 2, 0, 1, 1)
	f.wantRows("1|a", "2|d")
}
