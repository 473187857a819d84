package terms

import "github.com/pleat/pleat/engine/term"

// RelationSign returns how a comparison is shown to a reader: negated or not, and with its
// sides swapped or not. It returns "" for a name that is no comparison of the kernel's.
func RelationSign(name term.Atom, negated, swapped bool) string {
	var signs [4]string
	switch name {
	case "=<":
		signs = [...]string{"=<", ">", ">=", "<"}
	case "<":
		signs = [...]string{"<", ">=", ">", "=<"}
	case "=:=", "=":
		signs = [...]string{"=", `\=`, "=", `\=`}
	case `=\=`:
		signs = [...]string{`\=`, "=", `\=`, "="}
	}
	form := 0
	if negated {
		form++
	}
	if swapped {
		form += 2
	}
	return signs[form]
}
