//go:build !linux

package outfile

import (
	"errors"
	"os"
)

// Only Linux has files without a name that can be given one.

func createUnnamed(string, os.FileMode) (*os.File, error) { return nil, errors.ErrUnsupported }

func giveName(*os.File, string) error { return errors.ErrUnsupported }

func startStoring(*os.File, int64, int64) {}
