package check_test

import (
	"context"
	"fmt"
	"log"

	"github.com/flatsift/flatsift/vtab/check"
	"github.com/flatsift/flatsift/vtab/session"
)

func ExampleRun() {
	// For files, give Files: []string{"orders.csv"} in place of the option data.
	source := session.Source{Options: session.Definition{
		"data":   {"id,item,qty\n1,bolt,10\n2,nut, small,4\n3,washer,7\n"},
		"schema": {"id INTEGER, item TEXT, qty INTEGER"},
	}}
	report, err := check.Run(context.Background(), source, check.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Good(), "good,", report.Tally.Bad, "bad")
	for _, problem := range report.Problems {
		fmt.Printf("%s, first on line %d\n", problem.Kind, problem.Examples[0].Line)
	}
	for _, remedy := range report.Remedies {
		fmt.Println(remedy.Option, remedy.Values, "recovers", remedy.Recovers)
	}
	// Output:
	// 2 good, 1 bad
	// too_many_fields, first on line 3
	// repair [delimiters] recovers 1
}

func ExampleTable() {
	s, err := session.Open(":memory:", nil)
	if err != nil {
		log.Fatal(err)
	}
	defer s.Close()
	err = s.Create("stock", session.Definition{"data": {"id,qty\n1,10\n2,many\n3,7\n"}, "schema": {"id INTEGER, qty INTEGER"}})
	if err != nil {
		fmt.Println(err)
		return
	}
	report, err := check.Table(context.Background(), s, "stock")
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(report.Problems[0].Examples[0].Error)
	// Output: qty: "many" is not an INTEGER
}
