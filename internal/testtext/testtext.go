// Package testtext writes the long inputs of tests of limits.
package testtext

import (
	"fmt"
	"strings"
)

// Numbered formats i and i+1 for each i below n, and joins the texts with a separator.
func Numbered(n int, format, separator string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = fmt.Sprintf(format, i, i+1)
	}
	return strings.Join(parts, separator)
}
