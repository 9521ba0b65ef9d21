package ui

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// clean makes text one harmless line: what would control a terminal, or reorder
// what it shows, is spelled out.
func clean(text string) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == '\n' || r == '\t':
			out.WriteByte(' ')
		case unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// span is a length of time, no more exact than a person cares about.
func span(d time.Duration) string {
	const day = 24 * time.Hour
	whole := d.Round(time.Second)
	switch {
	case d < 10*time.Second:
		return fmt.Sprintf("%.1fs", d.Seconds())
	case whole < time.Minute:
		return whole.String()
	case whole < time.Hour:
		return fmt.Sprintf("%dm%02ds", whole/time.Minute, whole%time.Minute/time.Second)
	case whole < 2*day:
		return fmt.Sprintf("%dh%02dm", whole/time.Hour, whole%time.Hour/time.Minute)
	}
	return fmt.Sprintf("%d days", d/day)
}

func seconds(s float64) string { return span(time.Duration(s * float64(time.Second))) }

// count has commas between thousands, whatever the locale.
func count(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", count(n/1000), n%1000)
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return count(n) + " " + noun + "s"
}
