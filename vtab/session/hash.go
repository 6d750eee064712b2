package session

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"

	"github.com/flatsift/flatsift/vtab/internal/source"
)

// Hash returns the SHA-256, in hexadecimal, of the unpacked content of a definition's
// first file or of its option data. Any goroutine may call it while the session is
// open, even during a scan of the same file or pipe.
func (s *Session) Hash(ctx context.Context, d Definition) (string, error) {
	stream := source.Text(d.Get("data"))
	if len(d["filename"]) > 0 {
		var err error
		stream, err = s.files.Open(d.Get("filename"), d.Get("encoding"), func() bool { return ctx.Err() != nil })
		if err != nil {
			return "", err
		}
	}
	defer stream.Close()
	content, hash := stream.Unpacked(), sha256.New()
	buffer := make([]byte, 256<<10)
	for ctx.Err() == nil {
		n, err := content.Read(buffer)
		hash.Write(buffer[:n])
		if errors.Is(err, io.EOF) {
			return hex.EncodeToString(hash.Sum(nil)), nil
		}
		if err != nil {
			return "", stream.WrapError(err)
		}
	}
	return "", context.Cause(ctx)
}
