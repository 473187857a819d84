package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/pleat/pleat/cmd/pleat/internal/exit"
)

func pleatIn(ts *testscript.TestScript, args []string) *exec.Cmd {
	cmd := exec.Command("pleat", args...)
	cmd.Dir, cmd.Stderr = ts.MkAbs("."), ts.Stderr()
	return cmd
}

// interrupt is the script command `interrupt N ARG...`: pleat ARG... gets Ctrl-C
// after its first line of output, and exits with status N.
func interrupt(ts *testscript.TestScript, _ bool, args []string) {
	cmd := pleatIn(ts, args[1:])
	pipe, err := cmd.StdoutPipe()
	ts.Check(err)
	ts.Check(cmd.Start())
	out := bufio.NewReader(io.TeeReader(pipe, ts.Stdout()))
	_, err = out.ReadString('\n')
	ts.Check(err)
	ts.Check(cmd.Process.Signal(os.Interrupt))
	_, err = io.Copy(io.Discard, out)
	ts.Check(err)
	if err := cmd.Wait(); strconv.Itoa(cmd.ProcessState.ExitCode()) != args[0] {
		ts.Fatalf("ended with %v, want exit status %s", err, args[0])
	}
}

// blocked is the script command `blocked SIGNAL N ARG...`: pleat ARG... gets TERM, KILL or
// HUP after its first line of output, of which nothing more is read. It exits with status N.
func blocked(ts *testscript.TestScript, _ bool, args []string) {
	cmd := pleatIn(ts, args[2:])
	pipe, err := cmd.StdoutPipe()
	ts.Check(err)
	cmd.Stderr = cmd.Stdout
	ts.Check(cmd.Start())
	_, err = bufio.NewReader(pipe).ReadString('\n')
	ts.Check(err)
	time.Sleep(200 * time.Millisecond) // for the pipe to fill; if it has not, the test still passes
	ts.Check(cmd.Process.Signal(map[string]os.Signal{"TERM": syscall.SIGTERM, "HUP": syscall.SIGHUP, "KILL": os.Kill}[args[0]]))
	if err := cmd.Wait(); strconv.Itoa(cmd.ProcessState.ExitCode()) != args[1] {
		ts.Fatalf("ended with %v, want exit status %s", err, args[1])
	}
}

// closedPipe is the script command `closedpipe ARG...`: nothing reads the output
// of pleat ARG..., and it ends as a filter does.
func closedPipe(ts *testscript.TestScript, _ bool, args []string) {
	r, w, err := os.Pipe()
	ts.Check(err)
	defer w.Close()
	ts.Check(r.Close())
	cmd := pleatIn(ts, args)
	cmd.Stdin, cmd.Stdout = strings.NewReader("help\n"), w // a line for the shell
	if err := cmd.Run(); err == nil || err.Error() != "signal: broken pipe" && cmd.ProcessState.ExitCode() != int(exit.BrokenPipe) {
		ts.Fatalf("ended with %v, want a broken pipe", err)
	}
}
