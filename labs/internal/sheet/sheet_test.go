package sheet

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
)

const clean = "participant,sliced_pct,comment\nZoë,81.5,\"a, \"\"b\"\"; c\nd\"\nP2,77.125,'=1+1\n"

func savedForms() map[string]string {
	const semicolons = "participant;sliced_pct;comment\nZoë;81,5;\"a, \"\"b\"\"; c\nd\"\nP2;77,125;'=1+1\n"
	const tabs = "participant\t\tsliced_pct\tcomment\nZoë\t\t81.5\t\"a, \"\"b\"\"; c\nd\"\nP2\t\t77.125\t'=1+1"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(tabs)
	return map[string]string{
		"clean":          clean,
		"BOM and CRLF":   "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"old Mac":        strings.ReplaceAll(clean, "\n", "\r"),
		"Windows-1252":   strings.ReplaceAll(clean, "ë", "\xeb"),
		"decomposed":     strings.ReplaceAll(clean, "ë", "e\u0308"),
		"header words":   strings.Replace(clean, "participant,sliced_pct,comment", " Participant , Sliced %,COMMENT,", 1),
		"empty rows":     strings.Replace(clean, "P2", "\n , ,\n  \nP2", 1) + ",,\n\n",
		"joined files":   strings.Replace(clean, "P2", "participant,sliced_pct,comment\nP2", 1),
		"semicolons":     semicolons,
		"title":          "Lag, again\nby us, today\nx, y\nz, z\n\n" + semicolons,
		"separator hint": "sep=;\n" + semicolons,
		"tabs":           tabs,
		"UTF-16":         utf16,
	}
}

func TestSavedFormsReadTheSame(t *testing.T) {
	const want = `"Zoë" 81.5 "a, \"b\"; c\nd"|"P2" 77.125 "=1+1"|`
	for name, text := range savedForms() {
		table, err := Read(strings.NewReader(text), "participant", "sliced_pct")
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		got := ""
		for _, row := range table.Rows {
			n, _ := table.Number(row.Cell(table.Column("sliced_pct")))
			got += fmt.Sprintf("%q %v %q|", row.Cell(table.Column("participant")), n, Text(row.Cell(table.Column("comment"))))
		}
		if got != want {
			t.Errorf("%s: read %s, want %s", name, got, want)
		}
	}
}

func TestNoHeader(t *testing.T) {
	for _, text := range []string{"0.5,100.5\n\n1.5,2.5\n", "0,5;100,5\r\n\r\n1,5;2,5", "0,5\t100,5\n\t\n1,5\t2,5\n"} {
		table, err := Read(strings.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		last := table.Rows[len(table.Rows)-1]
		if n, _ := table.Number(last.Cell(1)); len(table.Rows) != 2 || last.Number != 3 || n != 2.5 {
			t.Errorf("%q: read %+v", text, table.Rows)
		}
	}
}

func TestNumbers(t *testing.T) {
	for _, c := range []struct{ row, want string }{ // the first cell is read
		{"1.234,x", "1.234"},
		{"1,234;x", "1.234"},
		{"1.234;0.5", "1.234"},
		{"1.234;0,5", "write it as 1234 or as 1.2340"},
		{"1,234;0,5;0.5", "could be a decimal"},
		{`"1,234",x`, "could be a decimal"},
		{`"1,234.5",x`, "1234.5"},
		{"1.234,5;x", "1234.5"},
		{"1\u00a0234,5;x", "1234.5"},
		{"−2.5e1,x", "-25"},
		{"'-3,x", "-3"},
		{"８１.５ %,x", "81.5"},
		{"1e400,x", "beyond the limit"},
		{"Inf,x", "not a number"},
		{"0x10,x", "not a number"},
		{"1.2.3,x", "not a number"},
	} {
		table, err := Read(strings.NewReader(c.row))
		if err != nil {
			t.Fatal(err)
		}
		n, err := table.Number(table.Rows[0].Cell(0))
		if err == nil && fmt.Sprint(n) != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, %v; want %s", c.row, n, err, c.want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"\n,,\n":                           "empty",
		"PK\x03\x04":                       "save it as CSV",
		"title\na;c\n":                     `no column is named b; row 2 has "a, c"`,
		"a,b,A\n":                          "columns 1 and 3",
		"a,b\n\"x\ny\",1\nz,1,5\n":         "row 3, column 3",
		"a,b\n1,2\n3,\"open\n4,5\n":        "row 3, column 2",
		strings.Repeat("x,", MaxColumns+1): "limit of 256 columns",
		strings.Repeat("a,b\n", MaxRows+2): "limit of 200000 rows",
		strings.Repeat(",", MaxCells+1):    "limit of 10000000 cells",
	} {
		if _, err := Read(strings.NewReader(text), "a", "b"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q: got %v, want %s", text, err, want)
		}
	}
	if _, err := ReadText(strings.NewReader(strings.Repeat("x", 1025)), 1024); err == nil {
		t.Error("text past its limit was read")
	}
}

func FuzzRead(f *testing.F) {
	for _, text := range savedForms() {
		f.Add(text, true)
		f.Add(text, false)
	}
	f.Fuzz(func(t *testing.T, text string, headed bool) {
		var required []string
		if headed {
			required = []string{"participant"}
		}
		table, err := Read(strings.NewReader(text), required...)
		if err != nil {
			return
		}
		previous := 0
		for _, row := range table.Rows {
			if row.Number <= previous {
				t.Errorf("row %d follows row %d", row.Number, previous)
			}
			previous = row.Number
			for _, cell := range row.Cells {
				if n, _ := table.Number(cell); !(math.Abs(n) <= maxNumber) || !utf8.ValidString(cell) {
					t.Errorf("%q reads as %v", cell, n)
				}
			}
		}
	})
}
