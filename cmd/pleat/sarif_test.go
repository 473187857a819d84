package main

import (
	"encoding/json"
	"fmt"

	"github.com/rogpeppe/go-internal/testscript"
)

// listSARIF is the script command `sarif FILE`: it prints a line for each result, and for each step of its run.
func listSARIF(ts *testscript.TestScript, _ bool, args []string) {
	type text struct{ Text string }
	type location struct {
		PhysicalLocation struct {
			ArtifactLocation struct{ URI string }
			Region           struct{ StartLine int }
		}
		Message text
	}
	var log struct {
		Version string
		Runs    []struct {
			Results []struct {
				RuleID, Level string
				Message       text
				Locations     []location
				CodeFlows     []struct {
					ThreadFlows []struct{ Locations []struct{ Location location } }
				}
			}
		}
	}
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &log))
	if log.Version != "2.1.0" || len(log.Runs) != 1 {
		ts.Fatalf("version %q, with %d runs", log.Version, len(log.Runs))
	}
	place := func(l location) string {
		return fmt.Sprint(l.PhysicalLocation.ArtifactLocation.URI, ":", l.PhysicalLocation.Region.StartLine)
	}
	out := ts.Stdout()
	for _, r := range log.Runs[0].Results {
		fmt.Fprintln(out, r.RuleID, r.Level, place(r.Locations[0]), r.Message.Text)
		for _, flow := range r.CodeFlows {
			for _, step := range flow.ThreadFlows[0].Locations {
				fmt.Fprintln(out, " ", place(step.Location), step.Location.Message.Text)
			}
		}
	}
}
