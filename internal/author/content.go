package author

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/distribution/reference"

	"club/internal/variant"
)

func (r *review) checkDescription() {
	if r.Description == "" {
		r.advise(r.forOthers, "description", r.Errorf("extends", "there is no description"),
			`add a line "description: …" for club list`)
	}
}

// A tag pins an image if it holds a version, a build number or a commit.
var pinningTag = regexp.MustCompile(`\d+\.\d+\.\d+|\bb\d{4,}|[0-9a-f]{7,}|^v\d+\.\d+`)

func (r *review) checkImage() {
	image, _ := reference.ParseNormalizedNamed(r.Image) // the schema has checked it
	tagged, hasTag := image.(reference.Tagged)
	if _, hasDigest := image.(reference.Digested); !hasDigest && (!hasTag || !pinningTag.MatchString(tagged.Tag())) {
		r.advise(r.forOthers, "unpinned-image",
			r.Errorf("image", "the image %s is not pinned, so it can change from one pull to the next", r.Image),
			"give it a version's tag, or a digest")
	}
}

var token = regexp.MustCompile(`\b(hf_[A-Za-z0-9]{16,}|sk-[\w-]{16,}|gh[pousr]_\w{20,}|Bearer \S{8,})` +
	`|://[^/\s:@]+:[^/\s@]+@`)

// checkSecrets never repeats what it finds.
func (r *review) checkSecrets() {
	for _, name := range slices.Sorted(maps.Keys(r.Secrets)) {
		r.advise(Error, "secret", r.Errorf("env."+name, "%s holds a secret", name),
			"move its value to .env, and write ${%s} here", name)
	}
	for _, value := range r.Values {
		key := value.Key[strings.LastIndexByte(value.Key, '.')+1:]
		isLabel := strings.HasPrefix(value.Key, "compose.labels.")
		if isLabel && variant.IsSecret(strings.ReplaceAll(key, "-", "_")) || token.MatchString(value.Text) {
			r.advise(Error, "secret", r.Errorf(value.Key, "%s seems to hold a secret", value.Key),
				"take it out of the variant")
		}
	}
}

var privatePath = regexp.MustCompile(`(^|[\s"'=\[,])(/(home|Users|mnt|media|srv)/[^\s"':,\]]+)`)

func (r *review) checkPrivate() {
	for _, value := range r.Values {
		path := ""
		isHostPath := value.Key == "model" || value.Key == "cache-dir" || value.Key == "patch-set.folder" ||
			strings.HasPrefix(value.Key, "files.") && strings.HasSuffix(value.Key, ".model")
		match := privatePath.FindStringSubmatch(value.Text)
		if match != nil {
			path = match[2]
		} else if isHostPath && strings.HasPrefix(value.Text, "/") {
			path = value.Text
		}
		if path != "" {
			r.advise(r.forOthers, "private-path",
				r.Errorf(value.Key, "%s names %s, which is on this machine only", value.Key, path),
				"before sharing it, move that to override.yaml")
		}
	}
	for _, key := range []string{"labels", "networks", "dns", "extra_hosts", "cpuset"} {
		if _, set := r.Compose[key]; set && r.forOthers == Error {
			r.advise(Error, "private", r.Errorf("compose."+key, "compose.%s belongs to one machine", key),
				"move it to override.yaml")
		}
	}
}

func (r *review) checkMeasured() {
	if slices.ContainsFunc(r.Measured, func(m variant.Measurement) bool { return m.Rig == "" }) {
		r.advise(Error, "measured", r.Errorf("measured", "figures without a rig mean nothing to others"),
			`add a line such as "rig: two RTX 3090s with NVLink"`)
	}
}

func (r *review) checkRisks() {
	for _, risk := range r.Risks() {
		r.advise(r.forOthers, "risk", r.Errorf(risk.Key, "it %s", risk.What),
			"run it only if you trust whoever wrote that")
	}
}
