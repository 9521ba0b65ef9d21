package doctor

import (
	"context"
	"errors"
	"os"
	"slices"

	"club/internal/compose"
	"club/internal/docker"
	"club/internal/launch"
	"club/internal/switcher/state"
)

// The kinds of Leftover.
const (
	LeftoverCache = "cache"
	LeftoverLog   = "log"
)

// Leftover is one thing that can go.
type Leftover struct {
	Kind string `json:"kind"`
	// Name is a volume's name or a file's path.
	Name  string `json:"name"`
	For   string `json:"for,omitempty"`
	Bytes int64  `json:"bytes"`
}

// FindLeftovers lists the compile caches that no container mounts, and the kept logs
// other than that of a slot's latest switch.
func FindLeftovers(ctx context.Context, client *docker.Client, store state.Store) ([]Leftover, error) {
	caches, err := unusedCaches(ctx, client)
	return append(caches, unusedLogs(store)...), err
}

func unusedCaches(ctx context.Context, client *docker.Client) ([]Leftover, error) {
	containers, err := client.List(ctx)
	if err != nil {
		return nil, err
	}
	volumes, err := client.Volumes(ctx, compose.CacheLabel)
	for _, c := range containers {
		volumes = slices.DeleteFunc(volumes, func(v docker.Volume) bool { return slices.Contains(c.Volumes, v.Name) })
	}
	if len(volumes) == 0 {
		return nil, err
	}
	var items []Leftover
	sizes := client.VolumeSizes(ctx)
	for _, v := range volumes {
		items = append(items, Leftover{LeftoverCache, v.Name, v.Labels[compose.CacheLabel], sizes[v.Name]})
	}
	return items, nil
}

func unusedLogs(store state.Store) []Leftover {
	seen, wanted := map[launch.Slot]bool{}, map[string]bool{}
	for entry, err := range store.History() {
		if err == nil && !seen[entry.Slot] {
			seen[entry.Slot], wanted[entry.Log] = true, true
		}
	}
	var items []Leftover
	for _, path := range store.KeptLogs() {
		if info, err := os.Stat(path); err == nil && !wanted[path] {
			items = append(items, Leftover{Kind: LeftoverLog, Name: path, Bytes: info.Size()})
		}
	}
	return items
}

// RemoveLeftovers deletes what it can of the items, and returns those that are gone.
func RemoveLeftovers(ctx context.Context, client *docker.Client, items []Leftover) ([]Leftover, error) {
	var removed []Leftover
	var problems []error
	for _, item := range items {
		var err error
		if item.Kind == LeftoverCache {
			err = client.RemoveVolume(ctx, item.Name)
		} else {
			err = os.Remove(item.Name)
		}
		problems = append(problems, err)
		if err == nil {
			removed = append(removed, item)
		}
	}
	return removed, errors.Join(problems...)
}
