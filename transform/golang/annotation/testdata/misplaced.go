package p

//@ requires true // at requires: just above a function

// @ assert true // at assert: in the body
// @ invariant true // at invariant: in the body
// @ decreases n
// @ decreases n // at decreases: already a decreases
func f(n int) {
	//@ ensures true // at ensures: just above a function
	//@ assume r: true // at assume: belongs to the package
	//@ invariant true // at invariant: just above a for
	n++
	for n > 0 {
		//@ decreases n // at decreases: just above a for
	}
	switch n {
	//@ assert true // at assert: between two statements
	case 1:
	}
	_ = []int{
		//@ assert true // at assert: between two statements
	}
	_ = func() {
		//@ assert true // at assert: function literal
	}
	//@ assert later > 0 // at later: undefined: later
	later := n
	_ = later
}

// @ ensures true // at ensures: just above a function
type T int

//@ assume true // at assume: expected assume NAME: E
//@ assume r: true
//@ assume r: true // at r:: already a rule
