package statement_test

import (
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/transform/statement"
)

// A caller that drops the error of Read must still get no verdict.
func TestAFaultyFileIsNeitherProvedNorChecked(t *testing.T) {
	file, err := statement.Read(syntax.Source{Name: "f.pl", Data: []byte("term_expansion(a, b). a.")})
	if err == nil {
		t.Fatal("the file has no fault")
	}
	if _, err := file.Theory(nil); err == nil {
		t.Error("it has a theory")
	}
	if _, err := file.Program(nil); err == nil {
		t.Error("it has a program for the checker")
	}
}
