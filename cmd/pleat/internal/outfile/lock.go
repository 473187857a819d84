package outfile

import (
	"errors"
	"os"
	"path/filepath"
	"sync"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// held lists the lock files of this process, for [Unlock] to remove.
var held struct {
	sync.Mutex
	files []*lockedfile.File
}

// Lock waits until no other pleat has an output open that it reads and then adds
// to. The lock lasts until [Unlock], or the end of the process. It is a file of its own, because the
// output is replaced by another file.
func Lock(path string) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil
	}
	folder, base := filepath.Split(followLinks(path))
	name := filepath.Join(folder, "."+base+".lock")
	for {
		f, err := lockedfile.Edit(name)
		if errors.Is(err, errors.ErrUnsupported) { // by this file system
			return nil
		} else if err != nil {
			return err
		}
		mine, _ := f.Stat()
		if now, err := os.Stat(name); err == nil && os.SameFile(mine, now) {
			held.Lock()
			defer held.Unlock()
			held.files = append(held.files, f)
			return nil
		}
		f.Close() // its last holder has removed it
	}
}

// Unlock gives up the locks of this process.
func Unlock() {
	held.Lock()
	defer held.Unlock()
	for _, f := range held.files {
		os.Remove(f.Name()) // one that stays does no harm
		f.Close()
	}
	held.files = nil
}
