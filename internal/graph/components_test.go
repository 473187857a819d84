package graph

import (
	"strings"
	"testing"
)

func TestComponents(t *testing.T) {
	graph := map[rune]string{'a': "bfe", 'b': "c", 'c': "dbe", 'd': "c", 'e': "e", 'f': "da", 'z': "a"}
	var got []string
	Components('a', func(p rune) []rune { return []rune(graph[p]) }, func(members []rune) { got = append(got, string(members)) })
	if want := "e bcd af"; strings.Join(got, " ") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}
