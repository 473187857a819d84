//go:build unix

package outfile

import (
	"os"
	"syscall"
)

// inherit gives f the owner, group and permissions of the file that it replaces,
// as far as this user may. Another group does not get the old one's rights.
func inherit(f *os.File, old os.FileInfo) error {
	ids, permissions := old.Sys().(*syscall.Stat_t), old.Mode().Perm()
	if f.Chown(int(ids.Uid), int(ids.Gid)) != nil && f.Chown(-1, int(ids.Gid)) != nil {
		permissions &^= 0o070
	}
	return f.Chmod(permissions)
}
