package shell

import (
	"github.com/flatsift/flatsift/shell/internal/report"
	"github.com/flatsift/flatsift/vtab/session"
)

// These are the loader's names for the wording in package report.

func plainName(name string) string { return report.PlainName(name) }

func filesLabel(files []string) string { return report.Files(files) }

func reconcileLines(t *session.Tally) string { return report.Lines(*t) }

func repairedPart(t *session.Tally) string { return report.Repaired(*t) }
