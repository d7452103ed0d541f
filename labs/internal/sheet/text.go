package sheet

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

var plainSpaces = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ", "\u202f", " ", "\ufeff", "")

// ReadText reads at most limit bytes of a text file in UTF-8, UTF-16 (with a
// byte-order mark) or, failing those, Windows-1252. It returns composed UTF-8
// whose lines end in "\n".
func ReadText(r io.Reader, limit int) (string, error) {
	raw, err := io.ReadAll(io.LimitReader(r, int64(limit)+1))
	if err != nil {
		return "", err
	}
	if len(raw) > limit {
		return "", fmt.Errorf("larger than the limit of %d KiB", limit>>10)
	}
	for _, magic := range []string{"PK\x03\x04", "\xd0\xcf\x11\xe0", "%PDF-", `{\rtf`} {
		if bytes.HasPrefix(raw, []byte(magic)) {
			return "", errors.New("this is a workbook or a document; save it as CSV or plain text")
		}
	}

	unmarked := unicode.UTF8
	if !utf8.Valid(raw) {
		unmarked = charmap.Windows1252
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(unmarked.NewDecoder()), raw)
	if err != nil {
		return "", err
	}
	return norm.NFC.String(plainSpaces.Replace(strings.ToValidUTF8(string(decoded), "\ufffd"))), nil
}

// ReadTextFile is [ReadText] for the file at path. Its errors name the file.
func ReadTextFile(path string, limit int) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := ReadText(file, limit)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return text, nil
}

// Text returns a cell without the apostrophe that keeps a spreadsheet from
// taking it for a formula.
func Text(cell string) string {
	rest, guarded := strings.CutPrefix(cell, "'")
	if guarded && strings.IndexAny(strings.TrimLeft(rest, "' "), "=+-@\t\n") == 0 {
		return rest
	}
	return cell
}

// Bool reads yes or no, true or false, 1 or 0, in any case.
func Bool(cell string) (bool, error) {
	switch strings.ToLower(cell) {
	case "yes", "y", "true", "1", "1.0", "1,0", "wahr", "vrai", "verdadero":
		return true, nil
	case "no", "n", "false", "0", "0.0", "0,0", "falsch", "faux", "falso":
		return false, nil
	}
	return false, fmt.Errorf("%.60q is neither yes nor no", cell)
}

// Missing reports whether a cell that should hold a number is empty, or holds
// one of the marks that people and programs write for "no value".
func Missing(cell string) bool {
	switch strings.ToLower(cell) {
	case "", "-", "–", "—", "na", "n/a", "nan", "null":
		return true
	}
	return IsError(cell)
}

// errorCell matches #DIV/0!, #NAME? and their like in any language, LibreOffice's
// Err:502, and the #### of a column that was too narrow.
var errorCell = regexp.MustCompile(`^(#[¡¿]?\p{Lu}[\p{Lu}/0_ .]*[!?]|(?i:#N/[AD]|#NV|#GETTING_DATA)|Err:\d{3}|#{3,})$`)

// IsError reports whether a cell holds what a spreadsheet shows for a formula that failed.
func IsError(cell string) bool {
	return (strings.HasPrefix(cell, "#") || strings.HasPrefix(cell, "Err:")) && errorCell.MatchString(cell)
}
