package launch

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"club/internal/remedy"
	"club/internal/variant"
)

// Process is a launch as a program on the host, without a container.
type Process struct {
	Variant variant.Variant
	Command []string
	Env     map[string]string
	// Secrets maps each variable that holds one to the setting that it comes from.
	Secrets map[string]string
	// Reasons explains the variables that club decided.
	Reasons map[string]string
	// CPUs are the cores to keep it on, if any.
	CPUs  string
	Notes []string
}

// PlanProcess plans a request with the host's own paths, port and card numbers.
func (p *Planner) PlanProcess(ctx context.Context, request Request) (*Launch, Process, error) {
	onHost := *p
	onHost.onHost = true
	l, err := onHost.Plan(ctx, request)
	if err != nil {
		return nil, Process{}, err
	}
	v, eng := l.Variant, l.Engine()
	if v.PatchSet != nil {
		l.Refuse(remedy.Attach(v.Errorf("patch-set", "a patch set applies itself inside a container"),
			"apply it to the venv yourself, and leave the key out"))
	}
	words := eng.Command(l.Weights[0].Path(), v.ServedNames, l.Setup.ArgsAt(v.Bind, v.Port))
	process := Process{
		Variant: v, Command: slices.Concat(eng.Program, words),
		Env: map[string]string{}, Secrets: map[string]string{}, Reasons: l.Setup.Reasons,
		CPUs: cmp.Or(variant.Args(v.Compose).Text("cpuset"), l.cpus), Notes: l.weightNotes(),
	}
	process.pinCards(l)
	for _, cache := range eng.CachesOf(v) {
		if v.CacheDir != "" && cache.Variable != "" {
			process.Env[cache.Variable] = filepath.Join(v.CacheDir, cache.Name)
		}
	}
	for name, value := range l.Setup.Env {
		if variant.IsSecretReference(name, value) {
			process.Secrets[name] = strings.Trim(value, "${:?}")
		} else {
			process.Env[name] = value
		}
	}
	keys := slices.DeleteFunc(slices.Sorted(maps.Keys(v.Compose)), func(key string) bool { return key == "cpuset" })
	if len(keys) > 0 {
		note := fmt.Sprintf("Without a container, these Compose keys are left out: %s.", strings.Join(keys, ", "))
		process.Notes, l.Warnings = append(process.Notes, note), append(l.Warnings, note)
	}
	return l, process, nil
}

func (p *Process) pinCards(l *Launch) {
	var ids []string
	for _, card := range l.Placement.Cards {
		if l.Engine().Versions.TakesUUIDs(l.Variant.Image) {
			ids = append(ids, card.ID())
		} else {
			ids = append(ids, strconv.Itoa(card.Index))
		}
	}
	// With no card, this hides them all.
	p.Env["CUDA_VISIBLE_DEVICES"], p.Env["CUDA_DEVICE_ORDER"] = strings.Join(ids, ","), "PCI_BUS_ID"
}
