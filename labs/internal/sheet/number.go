package sheet

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/width"
)

// ErrNotNumber is wrapped by the error for a cell that is no number at all, as
// opposed to one that is ambiguous or too large.
var ErrNotNumber = errors.New("is not a number")

// maxNumber keeps whole numbers exact and sums of squares finite.
const maxNumber = 1e15

// The two ways to write a number, with or without marks between thousands.
var (
	pointNumber = regexp.MustCompile(`^[-+]?((\d+|[1-9]\d{0,2}([, ]\d{3})+)(\.\d*)?|\.\d+)([eE][-+]?\d+)?$`)
	commaNumber = regexp.MustCompile(`^[-+]?(\d+|[1-9]\d{0,2}([. ]\d{3})+)(,\d+)?([eE][-+]?\d+)?$`)

	fromPoint = strings.NewReplacer(",", "", " ", "")
	fromComma = strings.NewReplacer(".", "", " ", "", ",", ".")
)

// Number reads a cell as a finite number. A per cent sign is dropped. A number
// such as 1,234, whose mark may be a decimal one or stand between thousands, is
// accepted only if that is the file's decimal mark.
func (t *Table) Number(cell string) (float64, error) {
	if n, err := strconv.ParseInt(cell, 10, 32); err == nil {
		return float64(n), nil // the commonest case, quickly
	}
	s := bareNumber(cell)
	point, comma := pointNumber.MatchString(s), commaNumber.MatchString(s)
	if mark := strings.IndexAny(s, ".,"); point && comma && mark >= 0 {
		if rune(s[mark]) != t.decimal {
			return 0, fmt.Errorf("%.60q could be a decimal or have a mark between thousands; write it as %.60s or as %.60s0, whichever you mean",
				cell, s[:mark]+s[mark+1:], s)
		}
		point = t.decimal == '.'
	}
	switch {
	case point:
		s = fromPoint.Replace(s)
	case comma:
		s = fromComma.Replace(s)
	default:
		return 0, fmt.Errorf("%.60q %w", cell, ErrNotNumber)
	}
	n, err := strconv.ParseFloat(s, 64)
	if err != nil || math.Abs(n) > maxNumber {
		return 0, fmt.Errorf("%.60q is beyond the limit of ±%g", cell, maxNumber)
	}
	return n, nil
}

func bareNumber(cell string) string {
	s := strings.Replace(width.Narrow.String(Text(cell)), "−", "-", 1)
	return strings.TrimSpace(strings.TrimSuffix(s, "%"))
}

// decimalMark goes by the numbers that can be read only one way, and if there
// are none, by what is usual with the separator.
func decimalMark(rows []Row, separator rune) rune {
	var points, commas bool
	for _, row := range rows {
		for _, cell := range row.Cells {
			if !points && strings.Contains(cell, ".") || !commas && strings.Contains(cell, ",") {
				s := bareNumber(cell)
				point, comma := pointNumber.MatchString(s), commaNumber.MatchString(s)
				points, commas = points || point && !comma, commas || comma && !point
			}
		}
	}
	switch {
	case points && commas && separator != ',':
		return 0
	case !points && (commas || separator == ';'):
		return ','
	}
	return '.'
}
