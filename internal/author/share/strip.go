package share

import (
	"bytes"
	"maps"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"club/internal/doctor/redact"
	"club/internal/host"
	"club/internal/variant"
)

// Removal is a part of a variant that stays on this machine.
type Removal struct {
	Key string `json:"key"`
	Why string `json:"why"`
}

const (
	isSecret  = "it is a secret"
	isLocal   = "it belongs to this machine"
	isPrivate = "it holds a private name, path, address or secret"
)

// stripper sets a variant's private parts back to its parent's, which are public.
type stripper struct {
	parent  variant.Variant
	private redact.Redactor
	removed []Removal
}

func (s *stripper) note(key, why string) { s.removed = append(s.removed, Removal{key, why}) }

func (s *stripper) strip(v variant.Variant) variant.Variant {
	s.stripIdentity(&v)
	reset(s, "bind", &v.Bind, "127.0.0.1", isLocal)
	reset(s, "cache-dir", &v.CacheDir, "", isLocal)
	reset(s, "gpus.cards", &v.GPUs.Cards, nil, isLocal)
	reset(s, "patch-set", &v.PatchSet, nil, "its folder is on this machine")
	if s.holdsPrivate(v.ModelDir) || s.private.Finds(v.ModelDir) {
		s.note("model-dir", isPrivate)
		v.ModelDir = ""
	}

	var lostFiles []string
	v.Files = resetEach(s, "files", v.Files, s.parent.Files, func(name string, file variant.File) string {
		if !filepath.IsAbs(file.Model) {
			return ""
		}
		lostFiles = append(lostFiles, "file:"+name)
		return "it is a path on this machine"
	})
	v.Args = resetEach(s, "args", v.Args, s.parent.Args, func(name string, value any) string {
		return s.whyDropArg(name, value, lostFiles)
	})
	v.Env = resetEach(s, "env", v.Env, s.parent.Env, s.whyDropEnv)
	v.Compose = resetEach(s, "compose", v.Compose, s.parent.Compose, s.whyDropCompose)
	// Last, as a description may quote what was removed above.
	s.stripDescriptions(&v)
	return v
}

// stripIdentity leaves nothing that could collide with a built-in's.
func (s *stripper) stripIdentity(v *variant.Variant) {
	reset(s, "aliases", &v.Aliases, nil, "they are your own shorthand")
	reset(s, "container", &v.Container, "club-"+v.Name, "it is named after the variant")
	reset(s, "status", &v.Status, "experimental", "a contribution starts as experimental")
	if !slices.Equal(v.ServedNames, s.parent.ServedNames) && slices.ContainsFunc(v.ServedNames, s.private.Finds) {
		reset(s, "served-name", &v.ServedNames, s.parent.ServedNames, isPrivate)
	}
}

func (s *stripper) stripDescriptions(v *variant.Variant) {
	hide := func(key string, texts ...*string) {
		var found bool
		for _, text := range texts {
			found, *text = found || s.private.Finds(*text), s.private.Text(*text)
		}
		if found {
			s.note("part of "+key, isPrivate)
		}
	}
	hide("description", &v.Description)
	v.Measured = slices.Clone(v.Measured)
	for i := range v.Measured {
		m := &v.Measured[i]
		hide("measured", &m.Rig, &m.Engine, &m.By, &m.Note)
	}
}

func reset[T any](s *stripper, key string, value *T, to T, why string) {
	if !reflect.DeepEqual(*value, to) {
		s.note(key, why)
		*value = to
	}
}

// resetEach resets the entries of a section for which whyDrop gives a reason.
func resetEach[M ~map[string]T, T any](s *stripper, section string, own, parent M, whyDrop func(string, T) string) M {
	kept := maps.Clone(own)
	for _, name := range slices.Sorted(maps.Keys(own)) {
		inherited, inParent := parent[name]
		if inParent && reflect.DeepEqual(own[name], inherited) {
			continue
		}
		if why := whyDrop(name, own[name]); why != "" {
			s.note(section+"."+name, why)
			if text, isText := any(own[name]).(string); isText && section != "compose" {
				s.private.Names = append(s.private.Names, text)
			}
			delete(kept, name)
			if inParent {
				kept[name] = inherited
			}
		}
	}
	return kept
}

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
