package importer

import (
	"slices"
	"strings"

	"github.com/distribution/reference"

	"club/internal/engine"
	"club/internal/variant"
)

// serveEntrypoint is a release from which vLLM's image starts "vllm serve".
// Earlier ones need --model, and club gives the model as the first word.
var serveEntrypoint = engine.Version{0, 12, 0}

// takeImage keeps the image, with an entrypoint where club's command needs one.
func (c *conversion) takeImage() {
	c.v.Image = text(take(c.keys, "image"))
	entrypoint := take(c.keys, "entrypoint")
	delete(c.keys, "command")
	if build := take(c.keys, "build"); build != nil {
		c.leaveOut("build: build the image yourself, and name it under image")
	}
	named, err := reference.ParseNormalizedNamed(c.v.Image)
	if err != nil {
		c.v.Image = c.usualImage()
		c.assume("the source names no image that can be pulled, so the variant uses %s", c.v.Image)
		if c.call.own {
			c.leaveOut("entrypoint: %s", text(entrypoint))
		}
		return
	}

	version, versioned := engine.VersionOf(c.v)
	name := reference.FamiliarName(named)
	startsEngine := strings.HasPrefix(name, "vllm/vllm-openai") || strings.HasSuffix(name, "/llama.cpp") && strings.Contains(c.v.Image, ":server")
	switch {
	case c.rendered != nil:
		if entrypoint != nil {
			c.keys["entrypoint"] = entrypoint
		}
	case c.call.own:
		c.keys["entrypoint"] = listOf(c.call.program)
		c.assume("the entrypoint %s is kept, and must pass its arguments on to the engine", strings.Join(c.call.program, " "))
	case startsEngine && c.v.Engine == variant.VLLM && versioned && version.Before(serveEntrypoint):
		c.keys["entrypoint"] = []any{"vllm", "serve"}
	case !startsEngine && c.call.program != nil:
		c.keys["entrypoint"] = listOf(c.call.program)
	}
}

// relatives are the built-ins with the same engine, on the same kind of device.
func (c *conversion) relatives() []variant.Variant {
	return slices.DeleteFunc(slices.Clone(c.builtIns), func(v variant.Variant) bool {
		return v.Engine != c.v.Engine || (v.GPUs.Count == 0) != (c.v.GPUs.Count == 0)
	})
}

func (c *conversion) usualImage() string {
	if relatives := c.relatives(); len(relatives) > 0 {
		return relatives[0].Image
	}
	return ""
}
