package machine

import (
	"slices"
	"weak"
)

// inquiries are those that a caller may still ask about, which it can after their queries have ended.
type inquiries []weak.Pointer[Inquiry]

func (p *Program) markInquiries(k *marker) {
	p.inquiries = slices.DeleteFunc(p.inquiries, func(held weak.Pointer[Inquiry]) bool {
		q := held.Value()
		walkValue(k, q)
		return q == nil
	})
}
