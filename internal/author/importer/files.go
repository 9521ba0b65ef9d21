package importer

import (
	"path"
	"regexp"
	"strings"

	"club/internal/launch"
	"club/internal/variant"
	"club/internal/weights"
)

// renderedFile is where club mounts a further file.
var renderedFile = regexp.MustCompile(`^/files/([\w.-]+)/`)

// takeFiles lists the templates and further models that flags name. The engine
// will run offline, and see only what is mounted.
func (c *conversion) takeFiles() {
	modelPaths := c.engine.ModelPaths(c.v.Args)
	for _, flag := range sortedKeys(c.v.Args) {
		c.v.Args[flag] = variant.MapStrings(c.v.Args[flag], func(value string) string {
			name := flag
			if flag == c.engine.DrafterFlag {
				name = "drafter"
			}
			own := renderedFile.FindStringSubmatch(value)
			if c.rendered != nil && own != nil {
				name = own[1]
			} else if !c.isFurtherFile(flag, value, value == modelPaths[flag]) {
				return value
			}
			file := c.locate(value)
			if name == launch.DraftFile {
				repo, _, _ := strings.Cut(file.Model, "@") // the config holds the revision
				return repo
			}
			for c.v.Files[name].Model != "" && c.v.Files[name] != file {
				name += "-2"
			}
			c.v.Files[name] = file
			return "file:" + name
		})
	}
	if strings.HasPrefix(c.v.Args.Text("download-dir"), "/") {
		c.replace("--download-dir %s: club downloads the weights", take(c.v.Args, "download-dir"))
	}
	if c.onHost {
		c.noteHostPaths()
	}
}

func (c *conversion) noteHostPaths() {
	for _, flag := range sortedKeys(c.v.Args) {
		value := c.v.Args.Text(flag)
		if strings.Contains(value, "=/") || path.IsAbs(value) || strings.HasPrefix(value, "./") {
			c.assume("--%s %s: a path of this machine needs an entry under compose.volumes", flag, value)
		}
	}
}

func (c *conversion) isFurtherFile(flag, value string, namesModel bool) bool {
	if source, err := weights.Parse(value); err == nil && source.Repo != "" && flag == "tokenizer" {
		return true
	}
	isHubName := isRepository(value) && path.Ext(value) != ".jinja"
	looksLikeFile := path.IsAbs(value) || path.Ext(value) != "" && !isHubName
	isPath := looksLikeFile && !strings.ContainsAny(value, "{,=")
	if !isPath || !namesModel && path.Ext(value) != ".gguf" {
		return false
	}
	_, mounted := c.mountOf(value)
	// A template that is not mounted comes with the image.
	return c.onHost || mounted != nil && mounted.host != "" || c.isModelFile(value)
}

// isModelFile reports whether a path is that of a model in the engine's own kind of file.
func (c *conversion) isModelFile(file string) bool {
	extension := c.engine.Import.ModelExtension
	return extension != "" && path.Ext(file) == extension
}
