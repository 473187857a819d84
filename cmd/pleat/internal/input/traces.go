package input

import (
	"path/filepath"
	"slices"
	"strings"
)

// TraceExtension ends the name of a trace in a folder.
const TraceExtension = ".trace"

// Traces returns the files that the operands stand for. A folder stands for all the traces under it.
func Traces(operands []string) (traces []File) {
	for _, name := range operands {
		if isFolder(name) {
			traces = append(traces, under(name, func(path string) bool { return extension(path) == TraceExtension })...)
		} else {
			traces = append(traces, File{Name: name})
		}
	}
	return traces
}

// TracesOf picks the traces of the model with that key, which is its name in a folder of outputs.
// If the model is alone it has those too that are named by an operand, or are named for no model.
func TracesOf(key string, alone bool, traces []File) (own []File) {
	for _, t := range traces {
		model, name := key, t.Within
		if name == "" {
			model, name = filepath.Base(key), filepath.Base(t.Name)
		}
		whole := strings.TrimSuffix(name, filepath.Ext(name))
		unnumbered := whole
		if part := filepath.Ext(whole); len(part) > 1 && '0' <= part[1] && part[1] <= '9' { // as in ring.pl.2of4.trace
			unnumbered = strings.TrimSuffix(whole, part)
		}
		stem := strings.TrimSuffix(model, filepath.Ext(model))
		names := []string{model, stem}
		if alone && (t.Within == "" || !isModel(unnumbered)) || t.Err != nil || slices.Contains(names, whole) || slices.Contains(names, unnumbered) {
			own = append(own, t)
		}
	}
	return own
}
