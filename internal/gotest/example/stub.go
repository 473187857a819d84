package example

func (e *Example) stubs(p *printer, roots []root) []Stub { return nil }
