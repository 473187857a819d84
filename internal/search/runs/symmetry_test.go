package runs

import (
	"testing"

	"github.com/pleat/pleat/transform/trace"
)

func TestSymmetryKeepsRunsShortest(t *testing.T) {
	const (
		form  = ":- symmetric(processes(_)).\n"
		steps = "trans(Ps, Qs) :- select(P, Ps, Q, Qs), P < 3, Q is P + 1.\n"
		five  = form + "init([0,0,0,0,0]).\n" + steps
	)
	for what, c := range map[string]struct {
		text  string
		steps int
	}{
		"too many states without it":     {form + "init([0,0,0,0,0,0,0,0,0,0]).\n" + steps + "bad(Ps) :- sum_list(Ps, N), N > 19.", 20},
		"a claim that is not symmetric":  {five + "bad([1,3,2,3,0]).", 9},
		"a shorter run in another image": {five + "bad([1,3,2,3,0]). bad(Ps) :- sum_list(Ps, N), N > 9.", 9},
		"steps that are not symmetric":   {five + "trans([A,B,C,D,E], [7,7,7,7,7]) :- A < E, A + B + C + D + E > 7.\nbad([7,7,7,7,7]).", 9},
	} {
		if o := search(t, header+c.text, 1500); o.Result.Verdict != trace.Refuted || len(o.States) != c.steps+1 {
			t.Errorf("%s: %q by %d states, want %d steps", what, o.Result.Verdict, len(o.States), c.steps)
		}
	}
	if o := search(t, header+form+"init([0,0,0,0]).\n"+steps+"bad(Ps) :- sum_list(Ps, N), N > 12.", 5000); o.Result.Verdict != trace.Proved {
		t.Errorf("a finite system is %q, want it proved state by state", o.Result.Verdict)
	}
}
