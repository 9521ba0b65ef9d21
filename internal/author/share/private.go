package share

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"club/internal/host"
	"club/internal/variant"
)

// portableKeys are the Compose keys that mean the same on every machine. Any
// other stays behind, so a key that nobody thought of cannot leak.
var portableKeys = []string{
	"command", "entrypoint", "init", "ipc", "shm_size", "ulimits", "tmpfs", "read_only", "healthcheck",
	"stop_signal", "stop_grace_period", "cap_add", "cap_drop", "privileged", "security_opt",
}

var (
	// placeName is a flag or a variable that names a place on a network or a device.
	placeName = regexp.MustCompile(`(?i)(^|[-_])(proxy|endpoint|url|host|hostname|ip|addr|address|origins|` +
		`ifname|hca|visible_devices|tz|user|username)$`)
	hostPath  = regexp.MustCompile(`(^|["=])~?/\w`)
	secretKey = regexp.MustCompile(`(?i)[-_"](token|key|secret|password)":"|--(api-key|hf-token)\b`)
	comment   = regexp.MustCompile(`(?m)(^|\s)#`)
)

func (s *stripper) whyDropArg(name string, value any, lostFiles []string) string {
	text := variant.Text(value)
	_, isText := value.(string)
	isNamed := func(file string) bool { return text == file || strings.Contains(text, `"`+file+`"`) }
	switch {
	case isText && variant.IsSecret(strings.ReplaceAll(name, "-", "_")):
		return isSecret
	case slices.ContainsFunc(lostFiles, isNamed):
		return "it names a file on this machine"
	case placeName.MatchString(name):
		return isLocal
	case s.holdsPrivate(text) || hostPath.MatchString(text):
		return isPrivate
	}
	return ""
}

func (s *stripper) whyDropEnv(name, value string) string {
	switch {
	case variant.IsSecret(name):
		return isSecret
	case placeName.MatchString(name):
		return isLocal
	case s.holdsPrivate(value) || s.private.Finds(value) || hostPath.MatchString(value):
		return isPrivate
	}
	return ""
}

func (s *stripper) whyDropCompose(key string, value any) string {
	text := variant.Text(value)
	switch {
	case !slices.Contains(portableKeys, key):
		return isLocal
	case s.holdsPrivate(text) || s.private.Finds(text):
		return isPrivate
	}
	return ""
}

// holdsPrivate goes by all but names: a user called marlin may well use that kernel.
func (s *stripper) holdsPrivate(text string) bool {
	unnamed := s.private
	unnamed.Names = nil
	return unnamed.Finds(text) || strings.Contains(text, "://") || secretKey.MatchString(text)
}

// noteComments tells of comments, none of which the shared file has.
func (s *stripper) noteComments(files []string) {
	for _, file := range files {
		text, _ := host.ReadText(file) // it was read a moment ago
		// "club new" leaves a comment for editors.
		if comment.Match(bytes.ReplaceAll(text, []byte("# yaml-language-server:"), nil)) {
			s.note("comments", "they may hold anything; say what matters in the description")
			return
		}
	}
}

// noteOutside tells of what override.yaml and the settings add on this machine.
func (s *stripper) noteOutside(asRun variant.Variant) {
	for _, value := range asRun.Values {
		parts := strings.SplitN(value.Key, ".", 3)
		key := strings.Join(parts[:min(2, len(parts))], ".")
		removal := Removal{key, "it comes from override.yaml or your settings"}
		if value.Outside && !slices.Contains(s.removed, removal) {
			s.removed = append(s.removed, removal)
		}
	}
}
