package author

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/distribution/reference"

	"club/internal/launch"
	"club/internal/topology"
	"club/internal/variant"
	"club/internal/variant/settings"
)

func (r *review) checkCollisions() {
	registry := r.planner.Registry
	if !r.BuiltIn && slices.Contains(registry.BuiltInNames(), r.Name) {
		r.advise(r.forOthers, "name", fmt.Errorf("%s has the name of a built-in variant, and takes its place", r.Name),
			"rename the file")
	}
	for _, other := range registry.AllPlain() {
		// A fault in the user's file is not the built-in's.
		if other.Name != r.Name && (other.BuiltIn || !r.BuiltIn) {
			r.checkAgainst(other)
		}
	}
}

func (r *review) checkAgainst(other variant.Variant) {
	if slices.Contains(other.Aliases, r.Name) {
		r.advise(Error, "name", fmt.Errorf("the name %s is an alias of %s", r.Name, other.Name), "rename the file")
	}
	for _, alias := range r.Aliases {
		if alias == other.Name || slices.Contains(other.Aliases, alias) {
			r.advise(Error, "alias", r.Errorf("aliases", "the alias %s already means %s", alias, other.Name),
				"remove it")
		}
	}
	if r.Container == other.Container {
		r.advise(Error, "container",
			r.Errorf("container", "the container name %s is that of %s", r.Container, other.Name),
			"remove the line, and it gets a name of its own")
	}
	// Two of the user's own may well be described alike until they are shared.
	if r.Description != "" && r.Description == other.Description {
		severity := r.forOthers
		if other.BuiltIn {
			severity = Error
		}
		r.advise(severity, "description", r.Errorf("description", "the description is that of %s", other.Name),
			"say what is different here")
	}
}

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

// checkLaunches plans the variant for each kind of rig that could run it, which
// checks its flags, patches, combinations and Compose keys.
func (r *review) checkLaunches(ctx context.Context, ref string) {
	r.planner.Settings = settings.Settings{}
	r.planner.Host = func(context.Context) launch.Host { return launch.Host{} }
	// The cards' size is only assumed, so not fitting is only a warning.
	request := launch.Request{
		Variant: ref, Overrides: variant.Overrides{GPUs: "all"}, Allow: []string{string(launch.RuleFit)},
	}
	for name, value := range r.Env {
		if variant.IsSecretReference(name, value) {
			request.Env = append(request.Env, name+"=any")
		}
	}
	need := launch.NeedOf(r.Variant, nil)
	need.Cards = nil

	var unfit error
	planned := false
	for _, example := range topology.Examples(need.Count, max(need.MinMemory, 24*topology.GiB)) {
		if _, err := topology.Place(example.Rig, need); err != nil {
			unfit = err
			continue
		}
		r.planner.Rig = func(context.Context) (topology.Rig, error) { return example.Rig, nil }
		l, err := r.planner.Plan(ctx, request)
		planned = true
		if err != nil {
			r.add(Error, "launch", err)
			continue
		}
		r.add(Error, "launch", l.Err())
		for _, warning := range l.Warnings {
			// WSL2's adjustments are made for every variant, and are no fault of this one.
			if !example.Rig.InWSL2() && !slices.Contains(l.Placement.Warnings, warning) {
				r.add(Warning, "launch", errors.New(strings.TrimSuffix(warning, " (allowed by --allow fit)")))
			}
		}
	}
	if !planned {
		r.advise(Error, "launch", fmt.Errorf("%s can run on no rig: %w", r.Name, unfit), `look at "gpus" in it`)
	}
}
