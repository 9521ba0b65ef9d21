// Package systemd writes text as a unit file needs it.
package systemd

import (
	"strconv"
	"strings"
)

// Quote makes text one word of a setting such as Environment.
func Quote(word string) string {
	// Go's escapes are all systemd's too.
	if quoted := strconv.Quote(word); quoted != `"`+word+`"` || word == "" || strings.ContainsAny(word, " ';") {
		word = quoted
	}
	return strings.ReplaceAll(word, "%", "%%")
}

// Command makes words the value of ExecStart, where "$" is special too.
func Command(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = strings.ReplaceAll(Quote(word), "$", "$$")
	}
	return strings.Join(quoted, " ")
}
