package sheet

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// load returns a file's rows, and its warnings and error.
func load(name, text string, o Options) (rows []string, messages string) {
	o.Warn = func(at syntax.Pos, message string) { messages += at.String() + ": warning: " + message }
	s, err := Open(name, strings.NewReader(text), o)
	if err != nil {
		return nil, messages + err.Error()
	}
	for fact, err := range s.Facts {
		if err != nil {
			return nil, messages + err.Error()
		}
		rows = append(rows, syntax.Format(term.List(fact.Args...)))
	}
	return rows, messages
}

func TestSavedForms(t *testing.T) {
	for _, c := range []struct{ name, text string }{
		{"f.csv", "a,b,1.5\nb,é,2\n"},
		{"f.csv", "\xef\xbb\xbfa,b,1.5\r\nb,é,2"},
		{"f.csv", "a,b,1.5\rb,é,2\r"},
		{"f.csv", "\xff\xfea\x00\t\x00b\x00\t\x001\x00.\x005\x00\n\x00b\x00\t\x00\xe9\x00\t\x002\x00"},
		{"f.csv", "a;b;1,5\nb;é;2\n"},
		{"f.csv", "a;b;1.5\n;;\nb;é;2\n"},
		{"f.csv", "sep=;\na;b;1,5\nb;é;2\n"},
		{"f.csv", "\"a\",\"b\",\"1.5\"\n\"b\", \"é\",\"2\"\n"},
		{"f.csv", "\n,,,,\n,a, b ,1.5,\n  \n,b,é,2,\n,,,,\n"},
		{"F.TSV", "a\tb\t1.5\t\r\n\t\t\t\r\nb\t\"é\"\t2\t\r\n"},
		{"f.facts", "\xef\xbb\xbfa\tb\t1.5\r\n\r\nb\té\t2"},
	} {
		if rows, messages := load(c.name, c.text, Options{}); strings.Join(rows, " ") != "[a,b,1.5] [b,é,2]" || messages != "" {
			t.Errorf("%q gives %v and %q", c.text, rows, messages)
		}
	}
}

func TestReadings(t *testing.T) {
	long := strings.Repeat("1,2,\n", 2*sampleRows)
	for _, c := range []struct {
		name, text string
		Options
		rows, message string
	}{
		{"f.csv", "7,007,-0,+7,12E5,1.5e3,1E+3,1.2.3,10.100.200.250,123456789012345678901\n", Options{},
			"[7,'007','-0','+7','12E5',1500.0,1000.0,'1.2.3','10.100.200.250',123456789012345678901]", ""},
		{"f.csv", "1,\"x,\"\"y\"\"\nz\",\n2,,3\n", Options{}, `[1,'x,"y"\nz',''] [2,'',3]`, ""},
		{"f.tsv", "1\t5\" nail\n2\t\"so\" it is\n", Options{}, `[1,'5" nail'] [2,'"so" it is']`, ""},
		{"f.facts", "\"a\"\t 1\t1.10\t\n\t\t1.1\t\n", Options{}, `['"a"',' 1','1.10',''] ['','',1.1,'']`, ""},
		{"f.csv", "1,\"1,200.5\"\n", Options{Numbers: DecimalPoint}, "[1,1200.5]", ""},
		{"f.csv", "1;1.200;1,200\n", Options{Numbers: DecimalComma}, "[1,1200,1.2]", ""},
		{"f.csv", "1,1.10\n", Options{Numbers: NoNumbers}, "['1','1.10']", ""},
		{"f.csv", "", Options{}, "", ""},
		{"f.csv", ".5,-.25,.5.1,.\n", Options{}, "[0.5,-0.25,'.5.1','.']", ""},
		{"f.csv", "1,a\r2,\"b\nc\"\r", Options{}, `[1,a] [2,'b\nc']`, ""},
		{"f.tsv", "1\t\"a\n2\tb\n3\tc\"\n", Options{}, `[1,'"a'] [2,b] [3,'c"']`, ""},
		{"f.tsv", "1\t\"a\n2\tb\n", Options{}, `[1,'"a'] [2,b]`, ""},
		{"f.tsv", "1\t\"a\nb\"\t2\n", Options{}, `[1,'a\nb',2]`, ""},
		{"f.csv", "land,2023,2024\nno,5,6\n", Options{}, "[land,2023,2024] [no,5,6]", "is loaded as a fact"},
		{"f.csv", "ann,1980\nbob,1991\n", Options{}, "[ann,1980] [bob,1991]", ""},

		{"f.csv", "name,age\nann,30\n", Options{}, "[ann,30]", "f.csv:1:1: warning: the row \"name,age\" is taken to name"},
		{"f.csv", "X,Y\na,b\n", Options{}, "[a,b]", "is taken to name"},
		{"f.csv", "from,to\na,b\n", Options{}, "[from,to] [a,b]", "is loaded as a fact"},
		{"f.csv", "from,to\na,b\n", Options{Header: HeaderAlways}, "[a,b]", ""},
		{"f.csv", "from,to\n", Options{Header: HeaderAlways}, "", ""},
		{"f.csv", "x,y\na,b\n", Options{Header: HeaderNever}, "[x,y] [a,b]", ""},
		{"f.csv", "ann,NA\nbob,3\n", Options{}, "[ann,'NA'] [bob,3]", "is loaded as a fact"},
		{"f.csv", "é,1\né,$2\nc,3\n", Options{}, "[é,1] [é,'$2'] [c,3]", `f.csv:2:3: warning: "$2" is loaded as an atom`},
		{"f.csv", "a,1\nTotal,1\n", Options{}, "[a,1] ['Total',1]", "f.csv:2:1: warning: this row is loaded as a fact, though it looks like a total"},

		{"f.csv", "Report,\nname,age\nann,30\n", Options{Header: HeaderAlways}, "", "f.csv:1:1: the row \"Report,\" looks like a title"},
		{"f.csv", "1,2\n3\n", Options{}, "", "f.csv:2:1: this row has only 1 of the 2 cells"},
		{"f.csv", "1;2\n3;4;5\n", Options{}, "", "f.csv:2:5: this row has 3 cells, but line 1 has 2: a cell with ';'"},
		{"f.facts", "é\t2\né\t4\t5\n", Options{}, "", "f.facts:2:5: this row has 3 cells"},
		{"f.csv", long + "1,2,3,4\n", Options{}, "", "f.csv:2001:7: this row has 4 cells"},
		{"f.csv", "1,\"a\n2,b\n", Options{}, "", "f.csv:1:1: a quote that opens in this row is not closed"},
		{"f.csv", "1,5\" nail\n", Options{}, "", "f.csv:1:4: this quote is out of place"},
		{"f.csv", "1,caf\xe9\n", Options{}, "", "f.csv:1:3: this is not UTF-8"},
		{"f.csv", "1,some long\x00name of a thing\n", Options{}, "", "f.csv:1:3: this is not UTF-8"},
		{"f.csv", "1,some long\xe9name of a thing\n", Options{}, "", "f.csv:1:3: this is not UTF-8"},
		{"f.csv", "a;1.200\n", Options{}, "", "f.csv:1:3: 1.200 may be read in several ways"},
		{"f.csv", "Lee, Ann;1\nOh, Bo;2\n", Options{}, "", "both commas and semicolons"},
		{"f.csv", "PK\x03\x04", Options{}, "", "workbook"},
	} {
		rows, messages := load(c.name, c.text, c.Options)
		if strings.Join(rows, " ") != c.rows || !strings.Contains(messages, c.message) || (messages == "") != (c.message == "") {
			t.Errorf("%.60q gives %v and %q, want %s and %q", c.text, rows, messages, c.rows, c.message)
		}
	}
}

func TestAColumnThatBeginsLate(t *testing.T) {
	rows, messages := load("f.csv", strings.Repeat("1,\n", 2*sampleRows)+"2,x\n", Options{})
	if len(rows) != 2*sampleRows+1 || rows[0] != "[1,'']" || messages != "" {
		t.Errorf("got %d rows and %q", len(rows), messages)
	}
}

func TestTextStaysText(t *testing.T) {
	var out strings.Builder
	row := []term.Term{term.Int(-3), term.Float(1.5), term.New("-", term.Atom("a")), term.String("@x")}
	for _, text := range []term.Atom{"=1+1", "\t=1", "007", "1-2", "'=", "it's", "2024-01-05", "3rd", "a,b"} {
		row = append(row, text)
	}
	if err := NewWriter(&out, ',').Write(row, syntax.Style{Quoted: true}); err != nil {
		t.Fatal(err)
	}
	if want := "-3,1.5,'-a,'@x,'=1+1,'\t=1,'007,'1-2,''=,it's,2024-01-05,3rd,\"a,b\"\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := strings.Split("a|é|1|0|-|.|,|;|\"|'|=|e|E| |\t|\n|+|@", "|")
	for range 500 {
		name, separator := "f.csv", ','
		if random.IntN(2) == 0 {
			name, separator = "f.tsv", '\t'
		}
		var out strings.Builder
		var want []string
		w := NewWriter(&out, separator)
		for i := range 3 {
			row := []term.Term{term.Atom("X"), term.Atom("Y"), term.Atom("Z")}
			if i > 0 {
				text := ""
				for range random.IntN(5) {
					text += pieces[random.IntN(len(pieces))]
				}
				row = []term.Term{term.Int(random.Int64()), term.Atom(strings.TrimRight(text, " \t\n")), term.Float(random.NormFloat64() * 1e15)}
				want = append(want, syntax.Format(term.List(row...)))
			}
			if err := w.Write(row, syntax.Style{}); err != nil {
				t.Fatal(err)
			}
		}
		if rows, messages := load(name, out.String(), Options{}); strings.Join(rows, " ") != strings.Join(want, " ") {
			t.Fatalf("%q gives %v and %q, want %v", out.String(), rows, messages, want)
		}
	}
}
