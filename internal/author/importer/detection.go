package importer

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"club/internal/variant"
)

const disableAllReduce = "disable-custom-all-reduce"

var (
	linkVariables      = []string{"NCCL_P2P_DISABLE", "NCCL_P2P_LEVEL", "NVLINK_MODE"}
	allocatorVariables = []string{"PYTORCH_CUDA_ALLOC_CONF", "PYTORCH_ALLOC_CONF"}
	offlineVariables   = []string{"HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"}
	cacheVariables     = []string{
		"HF_HOME", "HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "TRANSFORMERS_CACHE", "VLLM_CACHE_ROOT", "TRITON_CACHE_DIR", "LLAMA_CACHE",
	}
	variableName = regexp.MustCompile(`^[A-Za-z_]\w*$`)
)

// leaveToDetection removes the settings that were right for one rig only.
func (c *conversion) leaveToDetection() {
	if c.v.Engine == variant.VLLM {
		for _, name := range linkVariables {
			c.giveWay(name, "set for the link between the cards")
		}
		for _, name := range allocatorVariables {
			c.giveWayAllocator(name)
		}
		if off, set := c.v.Args[disableAllReduce].(bool); set && !c.rendered.hadFlag(disableAllReduce, off) {
			delete(c.v.Args, disableAllReduce)
			c.replace("--%s%s: set for the link between the cards", map[bool]string{false: "no-"}[off], disableAllReduce)
		}
	}
	for _, name := range offlineVariables {
		c.giveWay(name, "club downloads the weights, and the engine runs offline")
	}
	for _, name := range cacheVariables {
		if folder := c.giveWay(name, "club keeps the caches"); folder != "" {
			c.cacheFolders = append(c.cacheFolders, path.Clean(folder))
		}
	}
}

// giveWay removes a variable and returns its value, unless a variant had set it so.
func (c *conversion) giveWay(name, reason string) string {
	value, set := c.env[name]
	if !set || c.rendered.hadVariable(name) {
		return ""
	}
	c.replace("%s=%s: %s", name, take(c.env, name), reason)
	return value
}

// giveWayAllocator keeps the options that detection does not decide.
func (c *conversion) giveWayAllocator(name string) {
	value, set := c.env[name]
	if !set {
		return
	}
	if c.rendered.hadVariable(name) && ownOptions(c.rendered.Variant.Env[name]) == ownOptions(value) {
		c.env[name] = c.rendered.Variant.Env[name]
		return
	}
	if c.env[name] = ownOptions(value); c.env[name] != value {
		c.replace("%s=%s: set for the link between the cards", name, value)
	}
	if c.env[name] == "" {
		delete(c.env, name)
	}
}

func ownOptions(allocator string) string {
	options := strings.FieldsFunc(allocator, func(r rune) bool { return r == ',' || r == ' ' || r == '"' })
	return strings.Join(slices.DeleteFunc(options, func(option string) bool {
		return strings.HasPrefix(option, "expandable_segments:") || option == "max_split_size_mb:512"
	}), ",")
}

func (c *conversion) takeEnv() {
	c.v.Env = map[string]string{}
	for _, name := range sortedKeys(c.env) {
		switch value := c.env[name]; {
		case !variableName.MatchString(name):
			c.leaveOut("the variable %q, whose name no shell could set", name)
		case c.onHost && slices.Contains([]string{"PATH", "LD_LIBRARY_PATH", "PYTHONPATH", "CUDA_HOME"}, name):
			c.leaveOut("%s, which names folders of this machine", name)
		case c.carries(name, value):
			c.v.Env[name] = value
		}
	}
}
