package outfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
)

// SetAside writes the content of a file to the first of path.old, path.old2, ...
// that does not exist, and returns that name. It is no easier to read than the file.
func SetAside(path string, content []byte) (string, error) {
	old, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	writing.RLock()
	defer writing.RUnlock()
	for n, name := 2, path+".old"; ; n, name = n+1, path+".old"+strconv.Itoa(n) {
		f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, private)
		if errors.Is(err, fs.ErrExist) {
			continue
		}
		if err == nil {
			_, err = f.Write(content)
			err = errors.Join(err, inherit(f, old), f.Sync(), f.Close())
		}
		if err != nil {
			return "", fmt.Errorf("cannot keep a copy of %s: %w", path, err)
		}
		return name, nil
	}
}
