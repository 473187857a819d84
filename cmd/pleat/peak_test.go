package main

import (
	"fmt"
	"os"
	"os/exec"
	"reflect"
)

// peak is the program `peak ARG...` of scripts on Linux. It runs pleat ARG... with
// a limit on memory, and succeeds if that gives up in time. It is a process of its
// own because Linux starts a child's peak at that of its parent.
func peak() {
	const limit = 64 << 20
	cmd := exec.Command("pleat", append(os.Args[1:], "--memory", fmt.Sprint(limit))...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stdout
	err := cmd.Run()
	bytes := reflect.ValueOf(cmd.ProcessState.SysUsage()).Elem().FieldByName("Maxrss").Int() << 10 // a field that Windows lacks
	if cmd.ProcessState.ExitCode() != 3 || bytes > limit+limit/4+50e6 {
		fmt.Fprintf(os.Stderr, "ended with %v, and a peak of %d MiB\n", err, bytes>>20)
		os.Exit(1)
	}
}
