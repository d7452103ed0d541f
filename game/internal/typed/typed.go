// Package typed reads what a person types or pastes, in any script.
package typed

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// styling matches the colours and links that come with text copied from a terminal.
var styling = regexp.MustCompile(`\x1b(\[[0-?]*[ -/]*[@-~]|\][^\a\x1b\r\n]*(\a|\x1b\\)|\(B)`)

// Text returns text without what could drive a terminal. Unlike game.CleanLines
// it keeps joiners and special spaces, which are part of many languages' spelling.
func Text(text string) string {
	text = strings.ReplaceAll(styling.ReplaceAllString(text, ""), "\r\n", "\n")
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t':
			return ' '
		case strings.ContainsRune("\n\v\f\r\u0085\u2028\u2029", r):
			return '\n'
		case unicode.IsControl(r), r == utf8.RuneError, r == '\ufeff', reorders(r):
			return -1
		}
		return r
	}, text)
}

// reorders reports whether r turns round all the text that follows it.
func reorders(r rune) bool { return '\u202a' <= r && r <= '\u202e' || '\u2066' <= r && r <= '\u2069' }

// Fold returns text as it would be with Caps Lock and any full-width input method off.
func Fold(text string) string { return strings.ToLower(width.Fold.String(text)) }

// grouped matches a number whose comma may as well mark thousands as decimals.
var grouped = regexp.MustCompile(`^-?[1-9]\d{0,2},\d{3}$`)

// Number returns a number with ASCII digits and a decimal point. It leaves in
// place whatever it cannot be sure of, for the caller to refuse.
func Number(text string) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case unicode.IsDigit(r):
			return '0' + digitValue(r)
		case r == '−', r == 'ー':
			return '-'
		case r == '٫', r == '。':
			return '.'
		case r == '،', r == '、':
			return ','
		case unicode.Is(unicode.Bidi_Control, r):
			return -1
		}
		return r
	}, width.Fold.String(strings.TrimSpace(text)))
	if grouped.MatchString(text) {
		return text
	}
	return strings.Replace(text, ",", ".", 1)
}

// digitValue relies on Unicode giving every script's digits in order, from 0 to 9.
func digitValue(digit rune) rune {
	first := digit
	for unicode.IsDigit(first - 1) {
		first--
	}
	return (digit - first) % 10
}
