package redact

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// ordinary are names that people give accounts, machines and networks, and that
// mean something else in a text about inference.
var ordinary = strings.Fields(`address admin agent agents api app arch auto base bridge chat club code cpu cuda data
	debian default desktop dev docker dual engine fedora gate gpu hidden home host inference lab linux llama llm local
	localhost long main max mini model models name none nvidia nvlink pass path proxy quad qwen rig root server single
	test the tools turbo ubuntu user uuid vllm web workstation wsl`)

// hideName takes out a distinctive name wherever it is a token. An ordinary one
// goes only from where it must be a name, as in "root@rig".
func hideName(text, name string) string {
	isWord := utf8.RuneCountInString(name) > 2 && strings.ContainsFunc(name, unicode.IsLetter)
	if isWord && !slices.Contains(ordinary, strings.ToLower(name)) {
		return hideTokens(text, literal(name), nameMark)
	}
	return replace(text, literal(name), func(before, match, after string) string {
		mustBeName := strings.HasPrefix(after, "@") || strings.HasSuffix(before, "@") || strings.HasSuffix(before, "~")
		if mustBeName && isToken(before, after) {
			return nameMark
		}
		return match
	})
}

func hideTokens(text string, pattern *regexp.Regexp, mark string) string {
	return replace(text, pattern, func(before, match, after string) string {
		if isToken(before, after) {
			return mark
		}
		return match
	})
}

func literal(text string) *regexp.Regexp {
	return regexp.MustCompile("(?i)" + regexp.QuoteMeta(strings.ToValidUTF8(text, "\uFFFD")))
}

// isToken reports whether what stands between two texts is no part of a longer word.
func isToken(before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	return !inWord(last) && !inWord(next)
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' || r == '_' }

// replace is ReplaceAllStringFunc with a view of each match's surroundings.
func replace(text string, pattern *regexp.Regexp, with func(before, match, after string) string) string {
	var out strings.Builder
	done := 0
	for _, span := range pattern.FindAllStringIndex(text, -1) {
		start, end := span[0], span[1]
		out.WriteString(text[done:start])
		out.WriteString(with(text[:start], text[start:end], text[end:]))
		done = end
	}
	return out.String() + text[done:]
}
