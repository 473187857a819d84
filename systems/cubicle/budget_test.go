package cubicle_test

import (
	"errors"
	"math"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/systems/cubicle"
)

func TestReadingStopsWhenAsked(t *testing.T) {
	src, err := syntax.Open("../../testdata/readers/formulas.cub")
	if err != nil {
		t.Fatal(err)
	}
	enough := errors.New("enough")
	// read lets so many calls pass, and returns how many were made.
	read := func(allowed int) (calls int, err error) {
		_, err = cubicle.Language.Read(src, func(int) error {
			calls++
			if calls > allowed {
				return enough
			}
			return nil
		})
		return calls, err
	}
	all, err := read(math.MaxInt)
	if err != nil || all < 1000 {
		t.Fatalf("%d calls, %v", all, err)
	}
	for allowed := 0; allowed < all; allowed += 1 + allowed/4 {
		if calls, err := read(allowed); err != enough || calls != allowed+1 {
			t.Errorf("stopped at call %d: %d calls, %v", allowed+1, calls, err)
		}
	}
}
