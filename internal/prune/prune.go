// Package prune finds and removes what club keeps and no longer uses. It never
// touches weights or images, which other tools share.
package prune

import (
	"context"
	"errors"
	"os"
	"slices"

	"club/internal/compose"
	"club/internal/docker"
	"club/internal/launch"
	"club/internal/state"
)

// The kinds of Item.
const (
	Cache = "cache"
	Log   = "log"
)

// Item is one thing that can go.
type Item struct {
	Kind string `json:"kind"`
	// Name is a volume's name or a file's path.
	Name  string `json:"name"`
	For   string `json:"for,omitempty"`
	Bytes int64  `json:"bytes"`
}

// Unused lists the compile caches that no container mounts, and the kept logs
// other than that of a slot's latest switch.
func Unused(ctx context.Context, client *docker.Client, store state.Store) ([]Item, error) {
	caches, err := unusedCaches(ctx, client)
	return append(caches, unusedLogs(store)...), err
}

func unusedCaches(ctx context.Context, client *docker.Client) ([]Item, error) {
	containers, err := client.List(ctx)
	if err != nil {
		return nil, err
	}
	volumes, err := client.Volumes(ctx, compose.CacheLabel)
	volumes = slices.DeleteFunc(volumes, func(v docker.Volume) bool {
		return slices.ContainsFunc(containers, func(c docker.Listing) bool { return slices.Contains(c.Volumes, v.Name) })
	})
	if len(volumes) == 0 {
		return nil, err
	}
	var items []Item
	sizes := client.VolumeSizes(ctx)
	for _, v := range volumes {
		items = append(items, Item{Kind: Cache, Name: v.Name, For: v.Labels[compose.CacheLabel], Bytes: sizes[v.Name]})
	}
	return items, nil
}

func unusedLogs(store state.Store) []Item {
	seen, wanted := map[launch.Slot]bool{}, map[string]bool{}
	for entry, err := range store.History() {
		if err == nil && !seen[entry.Slot] {
			seen[entry.Slot], wanted[entry.Log] = true, true
		}
	}
	var items []Item
	for _, path := range store.KeptLogs() {
		if info, err := os.Stat(path); err == nil && !wanted[path] {
			items = append(items, Item{Kind: Log, Name: path, Bytes: info.Size()})
		}
	}
	return items
}

// Remove deletes what it can of the items, and returns those that are gone.
func Remove(ctx context.Context, client *docker.Client, items []Item) ([]Item, error) {
	var removed []Item
	var problems []error
	for _, item := range items {
		var err error
		if item.Kind == Cache {
			err = client.RemoveVolume(ctx, item.Name)
		} else {
			err = os.Remove(item.Name)
		}
		if problems = append(problems, err); err == nil {
			removed = append(removed, item)
		}
	}
	return removed, errors.Join(problems...)
}
