// Package outfile replaces output files all at once, and refuses paths that would lose other work.
package outfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
)

const (
	usual   os.FileMode = 0o666 // less the umask
	private os.FileMode = 0o600
)

// writing is held, as a reader, while a temporary file exists.
var writing sync.RWMutex

// Settle waits for the files that are being replaced, and lets no other begin.
// It is for a process that is about to exit.
var Settle = sync.OnceFunc(func() {
	writing.Lock()
	Unlock()
})

// Replace writes a file all at once: a failure leaves what was there.
func Replace(path string, content io.WriterTo) error {
	old, err := os.Stat(path)
	exists := err == nil
	if exists && !old.Mode().IsRegular() { // a pipe or a device
		f, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		_, err = content.WriteTo(f)
		return errors.Join(err, f.Close())
	}
	permissions := usual
	if exists { // others may not be meant to read it, and could keep an open file for later
		permissions = private
	}
	writing.RLock()
	defer writing.RUnlock()
	f, target, err := createBeside(path, permissions)
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	if _, err = content.WriteTo(f); err == nil && exists {
		err = inherit(f, old)
	}
	if err := errors.Join(err, f.Sync(), f.Close()); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return os.Rename(f.Name(), target)
}

// createBeside makes a temporary file that can be renamed to target, which is
// path with its links followed.
func createBeside(path string, permissions os.FileMode) (f *os.File, target string, err error) {
	target = followLinks(path)
	f, err = os.OpenFile(filepath.Join(filepath.Dir(target), ".pleat-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, permissions)
	if err != nil {
		return nil, "", fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	return f, target, nil
}

// followLinks returns the file that a path leads to, which need not exist yet.
func followLinks(path string) string {
	const most = 40 // links in a row, since they may form a cycle
	for range most {
		folder, name := filepath.Split(path)
		folder, err := filepath.EvalSymlinks(folder + ".")
		if err != nil {
			break
		}
		path = filepath.Join(folder, name)
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		path = target
		if !filepath.IsAbs(target) {
			path = folder + string(filepath.Separator) + target // Join would drop a link before ..
		}
	}
	return path
}
