package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var updateManual = flag.Bool("update", false, "rewrite the output of the manual's examples")

const projectRoot = "../.."

var (
	fencedBlock  = regexp.MustCompile("(?ms)^```(.*?)\n(.*?)^```$")
	shownFile    = regexp.MustCompile(`^(\w+) (file|append)=(\S+)$`)
	shownCommand = regexp.MustCompile(`(?m)^\$ (.*)\n`)
	shownTime    = regexp.MustCompile(` *\d+\.\d+ ?s\b|"seconds":[\d.e+-]+`)
)

// TestManual follows each page from the top, in a folder of its own that starts
// with a copy of testdata. What it does with a code block depends on its fence:
//
//	LANGUAGE file=NAME    writes the file, or with the language diff patches it
//	LANGUAGE append=NAME  adds to the file
//	sh                    runs the lines that call pleat, which must not exit with 2
//
// In a block that starts with "$ ", it runs each such line and compares the output,
// times aside, with the lines below it. With -update it rewrites those lines instead.
func TestManual(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the examples are written for sh")
	}
	for _, page := range manualPages(t) {
		t.Run(strings.TrimSuffix(filepath.Base(page), ".md"), func(t *testing.T) {
			t.Parallel()
			r := &manualReader{T: t, folder: t.TempDir()}
			r.must(os.CopyFS(filepath.Join(r.folder, "testdata"), os.DirFS(filepath.Join(projectRoot, "testdata"))))
			before := pageText(t, page)
			after := fencedBlock.ReplaceAllStringFunc(before, func(block string) string {
				parts := fencedBlock.FindStringSubmatch(block)
				return "```" + parts[1] + "\n" + r.follow(parts[1], parts[2]) + "```"
			})
			if *updateManual && after != before {
				r.must(os.WriteFile(page, []byte(after), 0o666))
			}
		})
	}
}

func manualPages(t *testing.T) []string {
	pages, err := filepath.Glob(filepath.Join(projectRoot, "docs", "*.md"))
	if err != nil || len(pages) == 0 {
		t.Fatalf("no pages: %v", err)
	}
	return append(pages, filepath.Join(projectRoot, "README.md"))
}

func pageText(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// A manualReader does what one page shows.
type manualReader struct {
	*testing.T
	folder string
	status int // of the last command
}

func (r *manualReader) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

// follow acts on a block, and returns its text as it should be.
func (r *manualReader) follow(fence, text string) string {
	switch file := shownFile.FindStringSubmatch(fence); {
	case file != nil:
		r.save(file[1], file[2], file[3], text)
	case strings.HasPrefix(text, "$ "):
		return r.session(text)
	case fence == "sh":
		for line := range strings.Lines(strings.ReplaceAll(text, "go run ./cmd/pleat ", "pleat ")) {
			if !strings.HasPrefix(line, "pleat ") {
				continue
			}
			if output := r.run(line); r.status == 2 {
				r.Errorf("$ %s%s", line, output)
			}
		}
	}
	return text
}

func (r *manualReader) save(language, how, name, text string) {
	path := filepath.Join(r.folder, name)
	switch {
	case how == "append":
		text = pageText(r.T, path) + text
	case language == "diff":
		text = r.patch(pageText(r.T, path), text)
	case language == "go":
		r.joinWorkspace()
	}
	r.must(os.MkdirAll(filepath.Dir(path), 0o777))
	r.must(os.WriteFile(path, []byte(text), 0o666))
}

// patch applies a diff, whose hunks have no header and are parted by empty lines.
func (r *manualReader) patch(text, diff string) string {
	for hunk := range strings.SplitAfterSeq(diff, "\n\n") {
		var before, after string
		for line := range strings.Lines(strings.TrimRight(hunk, "\n") + "\n") {
			if line[0] != '+' {
				before += line[1:]
			}
			if line[0] != '-' {
				after += line[1:]
			}
		}
		if strings.Count(text, before) != 1 {
			r.Fatalf("the file does not have these lines once:\n%s", before)
		}
		text = strings.Replace(text, before, after, 1)
	}
	return text
}

// joinWorkspace makes the folder a module of its own, which can import this one.
func (r *manualReader) joinWorkspace() {
	root, err := filepath.Abs(projectRoot)
	r.must(err)
	if output := r.run(fmt.Sprintf("test -f go.work || { go mod init example && go work init . %q; }", root)); r.status != 0 {
		r.Fatal(output)
	}
}

func (r *manualReader) session(text string) string {
	outputs := shownCommand.Split(text, -1)[1:]
	var updated strings.Builder
	for i, command := range shownCommand.FindAllStringSubmatch(text, -1) {
		got, want := r.run(command[1]), outputs[i]
		if timeless(got) == timeless(want) {
			got = want
		} else if !*updateManual {
			r.Errorf("%sgot:\n%sthe page has:\n%s(-update rewrites the page)", command[0], got, want)
		}
		updated.WriteString(command[0] + got)
	}
	return updated.String()
}

func timeless(output string) string {
	return shownTime.ReplaceAllString(strings.TrimRight(output, "\n"), " TIME")
}

// run returns all that a command line prints. In it, $? is the status of the last one.
func (r *manualReader) run(line string) string {
	cmd := exec.CommandContext(r.Context(), "sh", "-c", fmt.Sprintf("(exit %d); %s", r.status, line))
	cmd.Dir = r.folder
	output, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		r.must(err)
	}
	r.status = cmd.ProcessState.ExitCode()
	return string(output)
}

var (
	codeSpan    = regexp.MustCompile("`[^`\n]*`")
	pageLink    = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	pageHeading = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)
)

func TestManualLinks(t *testing.T) {
	pages := manualPages(t)
	readme := pages[len(pages)-1]
	listed := map[string]bool{readme: true}
	for _, page := range pages {
		for _, link := range pageLink.FindAllStringSubmatch(codeSpan.ReplaceAllString(pageProse(t, page), ""), -1) {
			if strings.Contains(link[1], "://") {
				continue
			}
			name, anchor, _ := strings.Cut(link[1], "#")
			target := page
			if name != "" {
				target = filepath.Join(filepath.Dir(page), name)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor != "" && !slices.Contains(pageAnchors(t, target), anchor) {
				t.Errorf("%s: %s has no heading #%s", page, target, anchor)
			}
			listed[target] = listed[target] || page == readme
		}
	}
	for _, page := range pages {
		if !listed[page] {
			t.Errorf("the README does not list %s", page)
		}
	}
}

func pageProse(t *testing.T, page string) string {
	return fencedBlock.ReplaceAllString(pageText(t, page), "")
}

// pageAnchors returns the names that GitHub gives to a page's headings.
func pageAnchors(t *testing.T, page string) (anchors []string) {
	for _, heading := range pageHeading.FindAllStringSubmatch(pageProse(t, page), -1) {
		anchors = append(anchors, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return anchors
}
