//go:build !unix

package outfile

import "os"

// inherit gives f the permissions of the file that it replaces.
func inherit(f *os.File, old os.FileInfo) error { return f.Chmod(old.Mode().Perm()) }
