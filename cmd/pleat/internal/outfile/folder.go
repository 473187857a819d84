package outfile

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// IsFolder reports whether an output's path is written as a folder's, with a slash at its end.
func IsFolder(path string) bool { return path != "" && os.IsPathSeparator(path[len(path)-1]) }

// CheckFolder refuses, as the folder for a flag's outputs, a path that is a file or is named like one.
func CheckFolder(flag, path string) error {
	info, err := os.Stat(path)
	likeFile := slices.Contains([]string{".trace", ".html", ".htm", ".dot", ".gv"}, strings.ToLower(filepath.Ext(path)))
	if err == nil && !info.IsDir() || err != nil && likeFile || path == "-" {
		return fmt.Errorf("cannot write %s: with several files or sizes, %s takes a folder", path, flag)
	}
	return nil
}

// Within returns the path of a file in a folder, and makes the folders that lead to it.
func Within(folder, name string) (string, error) {
	path := filepath.Join(folder, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return "", fmt.Errorf("cannot write %s: %w", path, err)
	}
	return path, nil
}

// Overlay makes a folder for tests, unless its name is empty, and returns the path of its overlay.json.
// It refuses a file, and a folder whose overlay.json is none of Go's.
func Overlay(folder string) (string, error) {
	if folder == "" {
		return "", nil
	}
	if info, err := os.Stat(folder); err == nil && !info.IsDir() || folder == "-" {
		return "", fmt.Errorf("cannot write %s: --tests takes a folder", folder)
	}
	path, err := Within(folder, "overlay.json")
	if err != nil {
		return "", err
	}
	if text, err := os.ReadFile(path); err == nil && len(text) > 0 && !strings.Contains(string(text), `"Replace"`) {
		return "", fmt.Errorf("cannot write %s: it exists and is not an overlay", path)
	}
	return path, checkPath(path, nil)
}
