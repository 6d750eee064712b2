//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/flatsift/flatsift/vtab/session"
)

var (
	consoleBlock = regexp.MustCompile("(?s)```console\n.*?```")
	// A command goes on over the lines that are indented by four spaces, after a backslash or within quotes.
	commandLines = regexp.MustCompile(`(?m)^\$ ((?:.*\\\n|.* "\n(?:    .*[^"]\n)*)*.*)\n`)
)

func readPage(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// shellIn returns a function that runs command lines in a folder that has the examples.
func shellIn(t *testing.T) func(line string) string {
	t.Helper()
	folder := t.TempDir()
	if err := os.CopyFS(filepath.Join(folder, "testdata"), os.DirFS("../../testdata")); err != nil {
		t.Fatal(err)
	}
	return func(line string) string {
		c := exec.CommandContext(t.Context(), "sh", "-c", line)
		c.Dir = folder
		output, err := c.CombinedOutput()
		if err != nil && c.ProcessState.ExitCode() != exitBadRows {
			t.Errorf("%s: %v\n%s", line, err, output)
		}
		return string(output)
	}
}

func TestDocsShowWhatTheirExamplesPrint(t *testing.T) {
	pages, err := filepath.Glob("../../docs/*.md")
	if err != nil || len(pages) == 0 {
		t.Fatal("no pages: ", err)
	}
	for _, page := range pages {
		run := shellIn(t)
		text := consoleBlock.ReplaceAllStringFunc(readPage(t, page), func(block string) string {
			got := "```console\n"
			for _, match := range commandLines.FindAllStringSubmatch(block, -1) {
				got += match[0] + run(match[1])
			}
			got += "```"
			if got != block && !*update {
				t.Errorf("%s has:\n%s\nbut it prints:\n%s", page, block, got)
			}
			return got
		})
		if *update {
			if err := os.WriteFile(page, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestTheReadmeRunsTheMainJob(t *testing.T) {
	match := regexp.MustCompile(`(?m)^go run ./cmd/(flatsift .*)$`).FindStringSubmatch(readPage(t, "../../README.md"))
	if match == nil {
		t.Fatal("the README has no command")
	}
	output := shellIn(t)(match[1])
	for _, want := range []string{`│  5 │ 12" pipe │ 2024-03-19 │  14.5 │    6 │`, "expected 5 fields, found 6", "2|Nut|zinc|15/03/2024|0.10|250"} {
		if !strings.Contains(output, want) {
			t.Errorf("%q is not in:\n%s", want, output)
		}
	}
}

func TestEveryOptionIsInTheReference(t *testing.T) {
	page := readPage(t, "../../docs/table.md")
	for _, option := range session.Options() {
		if !strings.Contains(page, "\n| `"+option.Name+"` |") {
			t.Errorf("%s is not described", option.Name)
		}
	}
}
