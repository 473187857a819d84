//go:build unix

package outfile

import (
	"io"
	"os"
	"path/filepath"
	"testing"
)

// A spy notes the permissions of the file that it is written to.
type spy struct{ seen os.FileMode }

func (s *spy) WriteTo(w io.Writer) (int64, error) {
	info, err := w.(*os.File).Stat()
	if err == nil {
		s.seen = info.Mode().Perm()
	}
	return 0, err
}

func TestReplacementIsNeverMoreOpenThanTheOldFile(t *testing.T) {
	for _, want := range []os.FileMode{0o600, 0o640, 0o664} {
		path := filepath.Join(t.TempDir(), "out")
		if err := os.WriteFile(path, nil, 0); err != nil {
			t.Fatal(err)
		}
		if err := os.Chmod(path, want); err != nil {
			t.Fatal(err)
		}
		var content spy
		if err := Replace(path, &content); err != nil {
			t.Fatal(err)
		}
		after, err := os.Stat(path)
		if err != nil {
			t.Fatal(err)
		}
		if content.seen&^want != 0 || after.Mode().Perm() != want {
			t.Errorf("a file of %v was %v while it was written, and %v afterwards", want, content.seen, after.Mode())
		}
	}
}
