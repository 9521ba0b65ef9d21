package launch

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"club/internal/engine"
	"club/internal/engine/engines"
	"club/internal/engine/flags"
	"club/internal/export/kube"
	"club/internal/remedy"
	"club/internal/topology"
	"club/internal/variant"
	"club/internal/weights"
)

// PlanCluster works a request out for Kubernetes, and leaves the manifests in
// the launch's File. Node is the rig of one machine there, or nil if unknown.
// Nothing of this machine's cards, Docker or weights goes into it.
func (p *Planner) PlanCluster(ctx context.Context, request Request, node *topology.Rig, options kube.Options) (*Launch, error) {
	if request.Variant == "" {
		return nil, remedy.Attach(errors.New("this machine's cards say nothing of a cluster's, so the variant must be named"), "see them all with: club list")
	}
	if err := options.Validate(); err != nil {
		return nil, err
	}
	v, err := p.Resolve(ctx, request)
	if err != nil {
		return nil, err
	}
	l := &Launch{Identity: Identity{Format: identityFormat, Request: request, Variant: v}, Slot: p.Slot, Findings: newFindings(request)}
	l.Warnings = p.warnings()
	leftOut, hostBound := l.leaveHostBehind()
	_, badArgs := engines.Of(v).Traits(v)
	err = errors.Join(badArgs, hostBound, l.placeOnNodes(node, options.Nodes), l.locateOnVolume(), p.locatePatches(l))
	l.checkPatchVersions()
	if err == nil {
		err = l.configure()
	}
	if err == nil {
		err = l.renderCluster(options, leftOut)
	}
	if err != nil {
		l.Refuse(err)
		return nil, l.Err()
	}
	if node != nil {
		l.checkFit()
	}
	l.checkRules()
	l.checkFlags(flags.For(l.Variant))
	return l, nil
}

// locateOnVolume keeps the files that an argument names. A pod's arguments are
// fixed before its download, so none of them is optional.
func (l *Launch) locateOnVolume() (err error) {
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
	if path.IsAbs(engine.DraftModel(v.Args)) {
		return hostPathError(*v, "args.speculative-config")
	}
	for name, file := range files {
		if path.IsAbs(file.Model) {
			return hostPathError(*v, "files."+name)
		}
	}
	if path.IsAbs(v.Model) {
		return hostPathError(*v, "model")
	}
	l.Weights, err = WeightsOf(*v, weights.Store{Cache: "/weights/hub"})
	for i, w := range l.Weights {
		l.Weights[i].Location = weights.Location{Root: path.Base(w.Source.Repo)}
		if w.Source.File != "" {
			l.Weights[i].Rel = path.Base(w.Source.File)
		}
	}
	return err
}

func hostPathError(v variant.Variant, key string) error {
	return remedy.Attach(v.Errorf(key, "a pod cannot see a path on this machine"), "name a Hugging Face repository, as org/name@revision")
}

func (l *Launch) renderCluster(options kube.Options, leftOut []string) (err error) {
	in := kube.Input{Options: options, Variant: l.Variant, Setup: l.Setup, Patches: l.Patching.Patches, EngineVersion: l.engineVersion()}
	features := GateTarget(l.Variant).Expect
	expected := map[string]bool{"tools": features.Tools, "reasoning": features.Reasoning, "speculative": features.Speculative}
	maps.DeleteFunc(expected, func(_ string, wanted bool) bool { return !wanted })
	in.Expect = slices.Sorted(maps.Keys(expected))

	in.Notes = append(l.nodeNotes(options.Nodes), fmt.Sprintf("The nodes must be able to pull %s, or have it (--club-image).", options.ClubImage))
	for _, w := range l.Weights {
		in.Downloads = append(in.Downloads, kube.Download{Source: w.Source, Path: w.path()})
		if w.Source.Revision == "" {
			in.Notes = append(in.Notes, fmt.Sprintf("%s names no revision, so the volume keeps the one it first downloads.", w.Source.Repo))
		}
	}
	if keys := slices.Sorted(maps.Keys(l.Variant.Secrets)); len(keys) > 0 {
		in.Notes = append(in.Notes, fmt.Sprintf("The Secret %s must hold: %s.", options.Secret, strings.Join(keys, ", ")))
	}
	if len(leftOut) > 0 {
		in.Notes = append(in.Notes, "Left out, as they are for one Docker host: "+strings.Join(leftOut, ", ")+".")
		l.Warn("left out of the manifests, as they are for one Docker host: %s", strings.Join(leftOut, ", "))
	}
	l.File, err = kube.Render(in)
	return err
}
