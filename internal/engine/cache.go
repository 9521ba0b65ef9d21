package engine

import "club/internal/variant"

// Cache is a folder of compiled code, which a new container would compile again.
type Cache struct {
	// Name is short, and Path is the folder in the container.
	Name, Path string
	// Variable moves the folder where the engine runs on the host.
	Variable string
	// PinnedBy is a variable that must hold Path in the container, or the cache goes elsewhere.
	PinnedBy string
	// Optional is set where a released club made containers without the folder.
	Optional bool
}

// driverCache holds the kernels that NVIDIA's driver compiles for a card which an image was not built for.
var driverCache = Cache{Name: "cuda", Path: "/root/.nv", Optional: true}

// CachesOf returns the folders that a variant keeps between boots.
func (e *Engine) CachesOf(v variant.Variant) (caches []Cache) {
	if e.Caches != nil {
		caches = e.Caches(v)
	}
	if v.GPUs.Count > 0 {
		caches = append(caches, driverCache)
	}
	return caches
}

// CacheEnv returns the variables that pin those folders in a container.
func (e *Engine) CacheEnv(v variant.Variant) map[string]string {
	env := map[string]string{}
	for _, cache := range e.CachesOf(v) {
		if cache.PinnedBy != "" {
			env[cache.PinnedBy] = cache.Path
		}
	}
	return env
}
