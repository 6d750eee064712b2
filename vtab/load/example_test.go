package load_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/flatsift/flatsift/vtab/load"
	"github.com/flatsift/flatsift/vtab/load/sqlite"
)

// folderWith makes a temporary folder that holds one file.
func folderWith(name, text string) (folder string, remove func()) {
	folder, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
		log.Fatal(err)
	}
	return folder, func() { _ = os.RemoveAll(folder) }
}

func ExampleRun() {
	folder, remove := folderWith("orders.csv", "id,qty\n1,5\n2,many\n1,7\n3,2\n")
	defer remove()

	source := load.Source{
		Files:   []string{filepath.Join(folder, "orders.csv")},
		Options: map[string][]string{"schema": {"id INTEGER PRIMARY KEY, qty INTEGER"}},
	}
	target := sqlite.Target{Path: filepath.Join(folder, "shop.db"), Table: "orders"}
	result, err := load.Run(context.Background(), source, target, load.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(result.Loaded, "loaded into", result.Table)
	fmt.Println(result.Rejected, "in", result.RejectsTable, "of which", result.Refused, "broke a constraint")
	// Output:
	// 2 loaded into orders
	// 2 in orders_rejects of which 1 broke a constraint
}

// The rejects file has the source's header and its rejected lines, ready to be fixed and appended.
func ExampleRun_rejectsFile() {
	folder, remove := folderWith("orders.csv", "id;qty\n1;5\n2;many\n3;2\n")
	defer remove()

	source := load.Source{
		Files:   []string{filepath.Join(folder, "*.csv")},
		Options: map[string][]string{"schema": {"id INTEGER, qty INTEGER"}},
	}
	target := sqlite.Target{Path: filepath.Join(folder, "shop.db"), Table: "orders"}
	options := load.Options{Mode: load.Append, RejectsFile: filepath.Join(folder, "rejects.txt")}
	if _, err := load.Run(context.Background(), source, target, options); err != nil {
		fmt.Println(err)
		return
	}
	rejects, err := os.ReadFile(options.RejectsFile)
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Print(string(rejects))
	// Output:
	// id;qty
	// 2;many
}
