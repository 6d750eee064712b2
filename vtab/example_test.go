package vtab_test

import (
	"database/sql"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/flatsift/flatsift/vtab"
)

func Example() {
	db, err := sql.Open("flatsift", ":memory:")
	if err != nil {
		log.Panic(err)
	}
	defer db.Close()
	db.SetMaxOpenConns(1) // each connection to :memory: has a database of its own

	if _, err := db.Exec("CREATE VIRTUAL TABLE temp.orders USING flatfile(data = 'item,qty\nbolt,1\nnut,4\nbolt,100')"); err != nil {
		log.Panic(err)
	}
	var item string
	var qty float64
	if err := db.QueryRow("SELECT mode(item), median(qty) FROM orders").Scan(&item, &qty); err != nil {
		log.Panic(err)
	}
	fmt.Println(item, qty)
	// Output: bolt 4
}

func ExampleRegister() {
	if err := vtab.Register(); err != nil {
		log.Panic(err)
	}
	db, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		log.Panic(err)
	}
	defer db.Close()
	db.SetMaxOpenConns(1) // each connection to :memory: has a database of its own

	_, err = db.Exec(`
		CREATE VIRTUAL TABLE temp.orders USING flatfile(
		  filename = '../testdata/orders.txt', id INTEGER NOT NULL, item TEXT, qty INTEGER);
		CREATE TABLE clean(id INTEGER, item TEXT, qty INTEGER);
		INSERT INTO clean SELECT * FROM orders WHERE _error IS NULL;`)
	if err != nil {
		log.Panic(err)
	}
	rows, err := db.Query("SELECT _line, _error FROM orders WHERE _error IS NOT NULL")
	if err != nil {
		log.Panic(err)
	}
	defer rows.Close()
	for rows.Next() {
		var line int
		var problem string
		if err := rows.Scan(&line, &problem); err != nil {
			log.Panic(err)
		}
		fmt.Println(line, problem)
	}
	if err := rows.Err(); err != nil {
		log.Panic(err)
	}
	// Output:
	// 3 expected 5 fields, found 6
	// 5 qty: "many" is not an INTEGER
	// 7 field 2 opens a quote that does not close (repair = quotes reads it as text)
}

// The module is registered once for the process, as a program would at its start.
var errUploads = vtab.RegisterFS("uploads", fstest.MapFS{"prices.csv": {Data: []byte("item;price\nbolt;0,25\nnut;1.250,50\n")}})

func ExampleRegisterFS() {
	// In a server, the file system could be that of os.OpenRoot("uploads").
	if errUploads != nil {
		log.Panic(errUploads)
	}
	db, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		log.Panic(err)
	}
	defer db.Close()
	db.SetMaxOpenConns(1)

	var total float64
	if _, err := db.Exec("CREATE VIRTUAL TABLE temp.prices USING uploads(filename = 'prices.csv')"); err != nil {
		log.Panic(err)
	}
	if err := db.QueryRow("SELECT sum(price) FROM prices").Scan(&total); err != nil {
		log.Panic(err)
	}
	_, err = db.Exec("CREATE VIRTUAL TABLE temp.other USING uploads(filename = '../secret.csv')")
	fmt.Println(total, err != nil)
	// Output: 1250.75 true
}
