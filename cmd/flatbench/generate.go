package main

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"time"
)

// column is a column of a generated file.
type column struct {
	name, flatType, duckType string
	value                    func(r *rand.Rand, row int) string
}

// shape is a kind of file. Each has the columns city, qty and price, which the jobs use.
type shape struct {
	name     string
	columns  []column
	newline  string
	rowShare int // the number of rows is divided by this, so that all files are about as large
}

var (
	cities = strings.Fields("Lisbon Oslo Nairobi Lima Osaka Perth Quebec Tunis Austin Bergen Cairo Dublin Essen Fresno Geneva Hanoi")
	places = []string{"São Paulo", "Zürich", "Kraków", "東京", "Reykjavík", "Washington, D.C.", "Αθήνα", "Montréal", "Oslo", "Leeds"}
	words  = strings.Fields("bolt washer rivet bracket hinge spring gasket flange dowel clamp anchor staple")
	epoch  = time.Date(2019, 1, 1, 0, 0, 0, 0, time.UTC)
)

func pick(r *rand.Rand, list []string) string { return list[r.IntN(len(list))] }

func quote(text string) string { return `"` + strings.ReplaceAll(text, `"`, `""`) + `"` }

func integer(name string, limit int) column {
	return column{name, "INTEGER", "BIGINT", func(r *rand.Rand, _ int) string { return fmt.Sprint(r.IntN(limit)) }}
}

func amount(name string) column {
	return column{name, "REAL", "DOUBLE", func(r *rand.Rand, _ int) string { return fmt.Sprintf("%d.%02d", r.IntN(2000), r.IntN(100)) }}
}

func text(name string, value func(r *rand.Rand) string) column {
	return column{name, "TEXT", "VARCHAR", func(r *rand.Rand, _ int) string { return value(r) }}
}

func moment(name, flatType, duckType, layout string) column {
	return column{name, flatType, duckType, func(r *rand.Rand, _ int) string {
		return epoch.Add(time.Duration(r.IntN(6*365*86400)) * time.Second).Format(layout)
	}}
}

func note(r *rand.Rand) string {
	switch first, second := pick(r, words), pick(r, words); r.IntN(20) {
	case 0:
		return quote(first + "\r\nund Größe " + second)
	case 1:
		return quote(first + ` 12" ` + second)
	case 2, 3, 4, 5:
		return quote(first + ", " + second + " à côté")
	default:
		return quote(first + " " + second)
	}
}

func shapes() []shape {
	id := column{"id", "INTEGER", "BIGINT", func(_ *rand.Rand, row int) string { return fmt.Sprint(row) }}
	city := text("city", func(r *rand.Rand) string { return pick(r, cities) })
	item := func(r *rand.Rand) string { return fmt.Sprint(pick(r, words), "-", r.IntN(1e5)) }
	paid := column{"paid", "BOOLEAN", "BOOLEAN", func(r *rand.Rand, _ int) string { return fmt.Sprint(r.IntN(2) == 0) }}
	wide := []column{id, city, integer("qty", 1000), amount("price")}
	for i := len(wide); i < 200; i++ {
		name := fmt.Sprint("c", i)
		wide = append(wide, [...]column{integer(name, 1e5), amount(name), text(name, func(r *rand.Rand) string { return pick(r, words) })}[i%3])
	}
	return []shape{
		{"narrow", []column{
			id, integer("customer", 1e6), text("item", item), city, integer("qty", 1000), amount("price"), moment("day", "DATE", "DATE", time.DateOnly), paid,
		}, "\n", 1},
		{"quoted", []column{
			id, text("item", func(r *rand.Rand) string { return quote(item(r)) }), text("city", func(r *rand.Rand) string { return quote(pick(r, places)) }),
			text("note", note), integer("qty", 1000), amount("price"), moment("stamp", "DATETIME", "TIMESTAMP", time.DateTime), paid,
		}, "\r\n", 1},
		{"wide", wide, "\n", 20},
	}
}

// generate writes a file in which about the given percentage of rows are bad:
// in equal parts a field too many, a field too few, and a word for a number.
func (s shape) generate(path string, rows int, badPercent float64) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	defer file.Close()
	out := bufio.NewWriterSize(file, 1<<20)
	r := rand.New(rand.NewPCG(1, 2))
	write := func(line string) { _, _ = out.WriteString(line + s.newline) } // Flush reports any error
	write(s.list(",", func(c column) string { return c.name }))
	var fields []string
	for row := range rows {
		damage := -1
		if r.Float64()*100 < badPercent {
			damage = r.IntN(3)
		}
		fields = fields[:0]
		for _, c := range s.columns {
			value := c.value(r, row)
			if damage == 0 && c.name == "qty" {
				value = "many"
			}
			if damage > 0 { // the tools count a broken span of lines differently
				value = strings.ReplaceAll(value, "\r\n", " ")
			}
			fields = append(fields, value)
		}
		switch damage {
		case 1:
			fields = append(fields, "extra")
		case 2:
			fields = fields[:len(fields)-1]
		}
		write(strings.Join(fields, ","))
	}
	if err := out.Flush(); err != nil {
		return err
	}
	return file.Close()
}

// list joins one text for each column.
func (s shape) list(separator string, describe func(column) string) string {
	parts := make([]string, len(s.columns))
	for i, c := range s.columns {
		parts[i] = describe(c)
	}
	return strings.Join(parts, separator)
}
