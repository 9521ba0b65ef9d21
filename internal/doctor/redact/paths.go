package redact

import (
	"regexp"
	"strings"
)

// pathTail runs to the end of a path, short of a full stop after it.
const pathTail = `(?:[^\s"'` + "`" + `,;:()<>\[\]{}|]*[^\s"'` + "`" + `,;:()<>\[\]{}|.])?`

var (
	unixPath    = regexp.MustCompile(`(?:~[\w.-]*|/[\pL\pN_.-]+)/` + pathTail)
	windowsPath = regexp.MustCompile(`\b[A-Za-z]:\\` + pathTail)
	// publicPath is the same on every machine, or is a route of the server.
	publicPath = regexp.MustCompile(`^/(?:v1|usr|dev|proc|sys|etc|bin|lib|var/run|var/lib/docker)(?:/|$)`)
	homeFolder = regexp.MustCompile(`/(?:home|Users)/` + pathTail)
)

func hidePaths(text string, folders []string) string {
	for _, folder := range longestFirst(folders) {
		folder = strings.TrimRight(folder, "/")
		if folder == "" {
			continue
		}
		below := regexp.MustCompile(literal(folder).String() + `(?:/` + pathTail + `)?`)
		text = hideTokens(text, below, pathMark)
	}
	text = replace(text, unixPath, func(before, match, _ string) string {
		inURL := strings.HasSuffix(before, ":/") || strings.HasSuffix(before, "]")
		if !isToken(before, "") || inURL || publicPath.MatchString(match) {
			return homeFolder.ReplaceAllString(match, "/"+pathMark)
		}
		return pathMark
	})
	return windowsPath.ReplaceAllString(text, pathMark)
}
