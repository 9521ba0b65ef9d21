package redact

import (
	"net/netip"
	"regexp"
	"strings"
)

// knownToken matches the tokens of Hugging Face, GitHub and OpenAI.
const knownToken = `\b(?:hf_[A-Za-z0-9]{16,}|hf_oauth_[\w.-]{15,}[\w-]|` +
	`gh[pousr]_[A-Za-z0-9]{16,}|github_pat_\w{16,}|sk-[\w-]{16,})`

const secretAssigned = `(?i)((?:\b|_)(?:token|api[_-]?key|secret|password|passwd)=["']?)[^\s"'&$][^\s"'&]*`

var credentials = []struct {
	pattern *regexp.Regexp
	mark    string
}{
	{regexp.MustCompile(knownToken), secretMark},
	{regexp.MustCompile(`(?i)\b(Bearer +)[\w.~+/=-]{6,}`), "${1}" + secretMark},
	{regexp.MustCompile(secretAssigned), "${1}" + secretMark},
	{regexp.MustCompile(`(://)[^\s/@]+@`), "${1}" + secretMark + "@"},
	{regexp.MustCompile(`\b(GPU-|MIG-)[0-9a-fA-F]{8}[0-9a-fA-F-]*`), "${1}" + uuidMark},
}

func hideCredentials(text string) string {
	for _, credential := range credentials {
		text = credential.pattern.ReplaceAllString(text, credential.mark)
	}
	return text
}

var (
	email       = regexp.MustCompile(`[\pL\pN_.%+-]+@[\pL\pN-]+(?:\.[\pL\pN-]+)*\.\pL{2,}\b`)
	mac         = regexp.MustCompile(`(?i)\b[0-9a-f]{2}(?:(?::[0-9a-f]{2}){5}|(?:-[0-9a-f]{2}){5})\b`)
	privateHost = regexp.MustCompile(`(?i)\b(?:[a-z0-9-]+\.)+(?:local|localdomain|lan|internal|home\.arpa|ts\.net)\b`)
	colonGroups = regexp.MustCompile(`\w*(?::\w*){2,}(?:\.\d+)*`)
	dotGroups   = regexp.MustCompile(`\d+(?:\.\d+){3,}`)

	versionBefore = regexp.MustCompile(`(?i)(?:\bv|==|\b(?:version|cuda|cudnn|nccl|driver|kernel|tensorrt):? )$`)
	versionAfter  = regexp.MustCompile(`^[-+]?[A-Za-z]`)
	portAfter     = regexp.MustCompile(`^[:/]\d`)
)

func hideAddresses(text string) string {
	text = replace(email.ReplaceAllString(text, addressMark), colonGroups, hideIPv6)
	text = replace(mac.ReplaceAllString(text, addressMark), dotGroups, hideIPv4)
	return privateHost.ReplaceAllString(text, addressMark)
}

// hideIPv6 allows for a label before the address and a colon after it.
func hideIPv6(_, match, _ string) string {
	_, unlabelled, _ := strings.Cut(match, ":")
	for _, text := range []string{match, strings.TrimSuffix(match, ":"), unlabelled} {
		if addr, err := netip.ParseAddr(text); err == nil {
			if isGeneric(addr) {
				break
			}
			return strings.Replace(match, text, addressMark, 1)
		}
	}
	return match
}

func hideIPv4(before, match, after string) string {
	addr, err := netip.ParseAddr(match)
	if err != nil || isGeneric(addr) || isVersion(before, addr, after) {
		return match
	}
	return addressMark
}

func isGeneric(addr netip.Addr) bool { return addr.IsLoopback() || addr.IsUnspecified() }

// isVersion tells 12.8.0.1 from an address by the words around it, and failing
// that by its small numbers.
func isVersion(before string, addr netip.Addr, after string) bool {
	const lookBack = 16
	parts := addr.As4()
	switch {
	case strings.HasSuffix(before, "//") || strings.HasSuffix(before, "@") || portAfter.MatchString(after):
		return false
	case versionBefore.MatchString(before[max(0, len(before)-lookBack):]):
		return true
	case addr.IsPrivate():
		return false
	}
	return parts[0] < 20 && (versionAfter.MatchString(after) || parts[1] < 20 && parts[2] < 10)
}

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
