package outfile

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// Check refuses, before any long work, an output that cannot be written, is named
// twice, or would replace an input or a file of another kind.
func Check(inputs []string, outputs ...Output) error {
	named := map[string]bool{}
	for _, o := range outputs {
		path := o.path
		if path == "" {
			continue
		}
		if err := cmp.Or(checkPath(path, inputs), o.checkKind()); err != nil {
			return err
		}
		whole, err := filepath.Abs(followLinks(path))
		if err != nil {
			return err
		}
		if named[whole] {
			return fmt.Errorf("cannot write %s: it is named for two outputs", path)
		}
		named[whole] = true
	}
	return nil
}

func checkPath(path string, inputs []string) error {
	if path == "-" {
		return errors.New("cannot write -: standard output carries the verdicts, so name a file")
	}
	if out, err := os.Stat(path); err == nil {
		for _, name := range inputs {
			if source, err := os.Stat(name); err == nil && os.SameFile(source, out) {
				return fmt.Errorf("cannot write %s: it is the input", path)
			}
		}
		switch {
		case out.Mode().IsRegular() && (IsOpenAs(os.Stdout, out) || IsOpenAs(os.Stderr, out)):
			return fmt.Errorf("cannot write %s: the verdicts or warnings go there", path)
		case out.IsDir():
			return fmt.Errorf("cannot write %s: it is a folder", path)
		case !out.Mode().IsRegular():
			return nil
		case out.Mode().Perm()&0o222 == 0:
			return fmt.Errorf("cannot write %s: it is read-only", path)
		}
	}
	f, _, err := createBeside(path, private)
	if err != nil {
		return err
	}
	return errors.Join(f.Close(), os.Remove(f.Name()))
}

// IsOpenAs reports whether a stream writes to that file.
func IsOpenAs(stream *os.File, file os.FileInfo) bool {
	info, err := stream.Stat()
	return err == nil && os.SameFile(info, file)
}

// HasContent reports whether replacing a path would lose something: it is a file, and not empty.
func HasContent(path string) bool {
	old, err := os.Stat(path)
	return err == nil && old.Mode().IsRegular() && old.Size() > 0
}
