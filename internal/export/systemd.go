package export

import (
	"strconv"
	"strings"
)

// SystemdQuote makes text one word of a setting such as Environment.
func SystemdQuote(word string) string {
	// Go's escapes are all systemd's too.
	if quoted := strconv.Quote(word); quoted != `"`+word+`"` || word == "" || strings.ContainsAny(word, " ';") {
		word = quoted
	}
	return strings.ReplaceAll(word, "%", "%%")
}

// SystemdCommand makes words the value of ExecStart, where "$" is special too.
func SystemdCommand(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = strings.ReplaceAll(SystemdQuote(word), "$", "$$")
	}
	return strings.Join(quoted, " ")
}
