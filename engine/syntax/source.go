package syntax

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize is the size in bytes of the largest file that [Open] reads.
const MaxSize = 1 << 30

// A Source is the bytes of a file. Name is its path: positions show it, and the
// files that it includes are looked for beside it.
type Source struct {
	Name string
	Data []byte
	// FS, if not nil, holds the files that it includes or loads. They are then never looked for on the disk.
	FS fs.FS
	// Afford, if not nil, is asked before each of those files is opened. Its error ends the reading.
	Afford func(path string) error
}

// Open reads the file at path.
func Open(path string) (Source, error) { return OpenFS(nil, path) }

// OpenFS reads the file at path in files, such as an [embed.FS], or on the disk if that is nil.
func OpenFS(files fs.FS, path string) (Source, error) {
	var f fs.File
	var err error
	if files == nil {
		f, err = os.Open(path)
	} else {
		f, err = files.Open(path)
	}
	if err != nil {
		return Source{}, err
	}
	defer f.Close()
	data := new(bytes.Buffer)
	tooLarge := fmt.Errorf("%s: the file is larger than the limit of %d MiB", path, MaxSize>>20)
	if info, err := f.Stat(); err == nil {
		if info.Size() > MaxSize {
			return Source{}, tooLarge
		}
		// Unlike Grow, this touches no page before it is read, so a limit on memory can act in time.
		data = bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	}
	// A pipe does not tell its size beforehand.
	if _, err := data.ReadFrom(io.LimitReader(f, MaxSize+1)); err != nil {
		return Source{}, err
	}
	if data.Len() > MaxSize {
		return Source{}, tooLarge
	}
	return Source{Name: path, Data: data.Bytes(), FS: files}, nil
}

// Text decodes the source as UTF-8, or as UTF-16 if a byte-order mark says so.
// Every line break in the result is "\n". Bytes that are not text give an *[Error].
func (s Source) Text() (string, error) { return s.decode(false) }

// LaxText is like [Source.Text], but lets bytes through that are not UTF-8, for a
// reader that takes them only in comments and quotes.
func (s Source) LaxText() (string, error) { return s.decode(true) }

func (s Source) decode(lax bool) (string, error) {
	// Copying piece by piece lets a limit on memory act in the midst of a large file.
	var decoded strings.Builder
	decoded.Grow(len(s.Data))
	if _, err := io.Copy(&decoded, transform.NewReader(bytes.NewReader(s.Data), unicode.BOMOverride(transform.Nop))); err != nil {
		return "", &Error{Pos: Pos{s.Name, 1, 1}, Msg: "cannot decode the file: " + err.Error()}
	}
	text := unixLines(decoded.String())
	if (lax || utf8.ValidString(text)) && !strings.Contains(text, "\x00") {
		return text, nil
	}
	bad := 0
	for {
		r, size := utf8.DecodeRuneInString(text[bad:])
		if r == 0 || r == utf8.RuneError && size == 1 && !lax {
			break
		}
		bad += size
	}
	at := locator{text: text, start: Pos{s.Name, 1, 1}}
	return "", &Error{Pos: at.pos(bad), Msg: fmt.Sprintf("byte 0x%02X is not UTF-8 text: save the file as UTF-8", text[bad])}
}

func unixLines(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}
