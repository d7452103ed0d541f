package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/fruitninjas/fruitninjas/labs/report/internal/analysis"
)

// numberFormat gives all of a metric's figures the same number of decimals:
// enough for three digits in the largest mean, or in the range of the means.
func numberFormat(result analysis.Result) func(float64) string {
	low, high := math.Inf(1), math.Inf(-1)
	for _, c := range result.Cells {
		low, high = min(low, c.Mean), max(high, c.Mean)
	}
	decimals := 1 // for a percentage
	if size := max(-low, high); size > 0 && result.Metric.High != 100 {
		decimals = 2 - int(math.Floor(math.Log10(size)))
		if spread := high - low; spread > size*1e-6 {
			decimals = max(decimals, -int(math.Floor(math.Log10(spread))))
		}
	}
	return func(v float64) string { return fixed(v, min(max(decimals, 0), 12)) }
}

// fixed never writes a negative zero.
func fixed(v float64, decimals int) string {
	s := strconv.FormatFloat(v, 'f', decimals, 64)
	if strings.Trim(s, "-0.") == "" {
		return strings.TrimPrefix(s, "-")
	}
	return s
}

func formatP(p float64) string {
	if p < 0.0001 {
		return "<0.0001"
	}
	return fixed(p, 4)
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %s", n, plural(noun))
}

// countRange is count for numbers that may differ: "2 to 3 runs".
func countRange(numbers []int, noun string) string {
	least, most := slices.Min(numbers), slices.Max(numbers)
	if least == most {
		return count(most, noun)
	}
	return fmt.Sprintf("%d to %s", least, count(most, noun))
}

func plural(noun string) string {
	if strings.HasSuffix(noun, "ch") {
		return noun + "es"
	}
	return noun + "s"
}

// starred marks a p that is significant.
func starred(p float64) string {
	if p < 0.05 {
		return "* " + formatP(p)
	}
	return formatP(p)
}

// joined puts a comma between two texts, either of which may be empty.
func joined(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + ", " + b
}

// bare is a title without its unit.
func bare(title string) string {
	name, _, _ := strings.Cut(title, " (")
	return name
}

// lower is a title as it stands within a sentence.
func lower(title string) string {
	first, size := utf8.DecodeRuneInString(title)
	return string(unicode.ToLower(first)) + bare(title[size:])
}

// phrase turns "Length (s)" and "50" into "length 50 s".
func phrase(title, value string) string {
	name, unit, _ := strings.Cut(strings.TrimSuffix(title, ")"), " (")
	return strings.Replace(strings.TrimSpace(strings.ToLower(name)+" "+value+" "+unit), " %", "%", 1)
}

// listOrRange lists a few sorted values, or gives the ends of many.
func listOrRange(values []string) string {
	if len(values) > 4 {
		return values[0] + " to " + values[len(values)-1]
	}
	return strings.Join(values, " / ")
}
