package machine

// provenance is what a program knows of where its clauses came from.
type provenance struct{ files []string }

func newProvenance() provenance { return provenance{files: []string{""}} }
