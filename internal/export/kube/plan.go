package kube

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"club/internal/launch"
	"club/internal/remedy"
	"club/internal/topology"
	"club/internal/variant"
	"club/internal/weights"
)

// Plan works a request out for Kubernetes, and leaves the manifests in the
// launch's File. Node is the rig of one machine there, or nil if unknown.
func (o Options) Plan(
	ctx context.Context, planner *launch.Planner, request launch.Request, node *topology.Rig,
) (*launch.Launch, error) {
	if request.Variant == "" {
		err := errors.New("this machine's cards say nothing of a cluster's, so the variant must be named")
		return nil, remedy.Attach(err, "see them all with: club list")
	}
	if err := o.validate(); err != nil {
		return nil, err
	}
	var leftOut []string
	return planner.PlanElsewhere(ctx, request, launch.Elsewhere{
		CardsKnown: node != nil,
		Locate: func(l *launch.Launch) (err error) {
			leftOut, err = leaveHostBehind(&l.Variant)
			return errors.Join(err, placeOnNodes(l, node, o.Nodes), locateOnVolume(l))
		},
		Render: func(l *launch.Launch) (err error) {
			if len(leftOut) > 0 {
				l.Warn("left out of the manifests, as they are for one Docker host: %s", strings.Join(leftOut, ", "))
			}
			l.File, err = o.render(l, o.notes(l, leftOut))
			return err
		},
	})
}

// locateOnVolume keeps the files that an argument names. A pod's arguments are
// fixed before its download, so none of them is optional.
func locateOnVolume(l *launch.Launch) (err error) {
	v := &l.Variant
	args := variant.Text(map[string]any(v.Args))
	files := map[string]variant.File{}
	for name, file := range v.Files {
		if !file.Optional || strings.Contains(args, "file:"+name) {
			file.Optional = false
			files[name] = file
		}
	}
	v.Files, v.ModelDir = files, ""
	if drafter, _ := l.Engine().Drafter(v.Args); path.IsAbs(drafter) {
		return hostPathError(*v, "args."+l.Engine().DrafterFlag)
	}
	for name, file := range files {
		if path.IsAbs(file.Model) {
			return hostPathError(*v, "files."+name)
		}
	}
	if path.IsAbs(v.Model) {
		return hostPathError(*v, "model")
	}
	l.Weights, err = launch.WeightsOf(*v, weights.Store{Cache: hubDir})
	for i, w := range l.Weights {
		l.Weights[i].Location = weights.Location{Root: path.Base(w.Source.Repo)}
		if w.Source.File != "" {
			l.Weights[i].Rel = path.Base(w.Source.File)
		}
	}
	return err
}

func hostPathError(v variant.Variant, key string) error {
	return remedy.Attach(v.Errorf(key, "a pod cannot see a path on this machine"),
		"name a Hugging Face repository, as org/name@revision")
}

// notes go into the comment at the top.
func (o Options) notes(l *launch.Launch, leftOut []string) []string {
	notes := nodeNotes(l, o.Nodes)
	add := func(format string, args ...any) { notes = append(notes, fmt.Sprintf(format, args...)) }
	add("The nodes must be able to pull %s, or have it (--club-image).", o.ClubImage)
	for _, w := range l.Weights {
		if w.Source.Revision == "" {
			add("%s names no revision, so the volume keeps the one it first downloads.", w.Source.Repo)
		}
	}
	if keys := slices.Sorted(maps.Keys(l.Variant.Secrets)); len(keys) > 0 {
		add("The Secret %s must hold: %s.", o.Secret, strings.Join(keys, ", "))
	}
	if len(leftOut) > 0 {
		add("Left out, as they are for one Docker host: %s.", strings.Join(leftOut, ", "))
	}
	return notes
}

// shapingKeys are the Compose keys without which another engine would run than
// the variant describes.
var shapingKeys = []string{
	"command", "configs", "entrypoint", "env_file", "environment", "image",
	"post_start", "secrets", "volumes", "volumes_from",
}

// leaveHostBehind takes out of the variant, and names, what only means something
// on one Docker host. It refuses what the engine could not do without.
func leaveHostBehind(v *variant.Variant) (leftOut []string, err error) {
	var problems []error
	for _, key := range slices.Sorted(maps.Keys(v.Compose)) {
		if slices.Contains(shapingKeys, key) {
			const noForm = "compose.%s has no Kubernetes form, and the engine would differ without it"
			problems = append(problems, remedy.Attach(v.Errorf("compose."+key, noForm, key),
				"say it with args, env or files, or remove it and add it to the manifests with kustomize"))
		}
		leftOut = append(leftOut, "compose."+key)
	}
	if v.PatchSet != nil {
		err := v.Errorf("patch-set", "a pod cannot see the patch set's folder on this machine")
		problems = append(problems, remedy.Attach(err,
			"build an image that has the set applied, and name it in a variant without patch-set"))
	}
	v.Env = maps.Clone(v.Env)
	for _, name := range []string{"CUDA_VISIBLE_DEVICES", "NVIDIA_VISIBLE_DEVICES"} {
		if _, set := v.Env[name]; set {
			delete(v.Env, name)
			leftOut = append(leftOut, "env."+name)
		}
	}
	leaveOut := func(key string, set bool) {
		if set {
			leftOut = append(leftOut, key)
		}
	}
	leaveOut("gpus.cards", len(v.GPUs.Cards) > 0)
	leaveOut("gpus.pin-cpus", v.GPUs.PinCPUs)
	leaveOut("cache-dir", v.CacheDir != "")
	leaveOut("bind", v.Bind != "127.0.0.1")
	v.GPUs.Cards = nil
	slices.Sort(leftOut)
	return leftOut, errors.Join(problems...)
}
