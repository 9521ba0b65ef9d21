package weights

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"club/internal/remedy"
)

// Description is what can be said of a model's shape without reading its weights.
type Description struct {
	// It has its config.json, or else the header of its GGUF file.
	Config []byte
	GGUF   *GGUF
	// Bytes is the size of the weights that an engine loads.
	Bytes int64
}

// Scaled describes a copy of the model whose weights take so many bytes.
func (d Description) Scaled(bytes int64) Description {
	if d.GGUF != nil {
		scaled := GGUF{Metadata: d.GGUF.Metadata, Tensors: map[string]int64{}}
		for name, size := range d.GGUF.Tensors {
			scaled.Tensors[name] = int64(float64(size) * float64(bytes) / float64(d.Bytes))
		}
		d.GGUF = &scaled
	}
	d.Bytes = bytes
	return d
}

var notANumber = regexp.MustCompile(`([:,\[]\s*)(?:NaN|-?Infinity)\b`)

// StrictJSON puts null for the numbers that Python writes into a config.json, and that JSON lacks.
func StrictJSON(config []byte) []byte { return notANumber.ReplaceAll(config, []byte("${1}null")) }

// Model is all that a model's small files say of it.
type Model struct {
	Source Source
	Description
	// Template is the chat template that serves a request with tools, or "".
	Template string
	// Sidecars holds those of sidecarFiles that it has.
	Sidecars map[string][]byte
}

// sidecarFiles are how the sentence-transformers library marks its models.
var sidecarFiles = []string{"modules.json", "sentence_bert_config.json", "config_sentence_transformers.json"}

// Describe reads a model on this machine.
func (l Location) Describe() (Description, error) {
	contents, err := l.contents(Source{Path: l.hostPath()})
	if err != nil {
		return Description{}, err
	}
	return contents.describeWhole(context.Background()) // nothing here waits
}

// Describe reads a model wherever it is. From the Hub it downloads only config.json or a GGUF's header.
func (s Store) Describe(ctx context.Context, source Source) (Description, error) {
	contents, err := s.Contents(ctx, source)
	if err != nil {
		return Description{}, err
	}
	return contents.describeWhole(ctx)
}

func (c Contents) describeWhole(ctx context.Context) (Description, error) {
	if _, err := choose(c.Source, c.files); err != nil {
		return Description{}, err
	}
	return c.describe(ctx)
}

func (c Contents) describe(ctx context.Context) (Description, error) {
	if c.Source.File == "" {
		config, err := c.read(ctx, configFile)
		return Description{Config: config, Bytes: c.size(filter(neededFiles(c.files.names()), isWeights))}, err
	}
	file, err := c.open(ctx, c.Source.File)
	if err != nil {
		return Description{}, err
	}
	defer file.Close()
	content := bufio.NewReaderSize(file, 64<<10)
	header, err := readGGUF(content)
	if err == nil {
		return Description{GGUF: &header, Bytes: c.size(partsOf(c.Source.File))}, nil
	}
	if _, broken := content.Peek(1); errors.Is(broken, ErrUnavailable) { // the connection's fault, not the file's
		return Description{}, broken
	}
	return Description{}, remedy.Attach(fmt.Errorf("%s %w", c.Source, err),
		"name a whole .gguf file, or the folder that holds the model's %s", configFile)
}

// Model reads the GGUF file that the source names, or else config.json and the files beside it.
func (c Contents) Model(ctx context.Context) (Model, error) {
	d, err := c.describe(ctx)
	if err != nil {
		return Model{}, err
	}
	m := Model{Source: c.Source, Description: d, Sidecars: map[string][]byte{}}
	if d.GGUF != nil {
		m.Template = cmp.Or(d.GGUF.Text("tokenizer.chat_template.tool_use"), d.GGUF.Text("tokenizer.chat_template"))
		return m, nil
	}
	for _, name := range filter(sidecarFiles, c.has) {
		m.Sidecars[name], err = c.read(ctx, name)
		if err != nil {
			return Model{}, err
		}
	}
	m.Template, err = c.template(ctx)
	return m, err
}

// template looks where the transformers library does, in its order.
func (c Contents) template(ctx context.Context) (string, error) {
	for _, name := range filter([]string{"additional_chat_templates/tool_use.jinja", "chat_template.jinja"}, c.has) {
		template, err := c.read(ctx, name)
		return string(template), err
	}
	for _, name := range filter([]string{"chat_template.json", "tokenizer_config.json"}, c.has) {
		file, err := c.read(ctx, name)
		if err != nil {
			return "", err
		}
		var config struct {
			Template namedTemplates `json:"chat_template"`
		}
		if err := json.Unmarshal(file, &config); err != nil {
			return "", remedy.Attach(fmt.Errorf("%s of %s cannot be read: %w", name, c.Source, err),
				"copy or download that file again")
		}
		if template := cmp.Or(config.Template.named("tool_use"), config.Template.named("default")); template != "" {
			return template, nil
		}
	}
	return "", nil
}

type namedTemplate struct{ Name, Template string }

// namedTemplates is written as a list, or as the text of the default one.
type namedTemplates []namedTemplate

func (t *namedTemplates) UnmarshalJSON(data []byte) error {
	only := namedTemplate{Name: "default"}
	if json.Unmarshal(data, &only.Template) == nil {
		*t = namedTemplates{only}
		return nil
	}
	return json.Unmarshal(data, (*[]namedTemplate)(t))
}

func (t namedTemplates) named(name string) string {
	if i := slices.IndexFunc(t, func(one namedTemplate) bool { return one.Name == name }); i >= 0 {
		return t[i].Template
	}
	return ""
}

// Size is the bytes in all the files of a model on this machine, as far as they can be read.
func (l Location) Size() int64 {
	contents, _ := l.contents(Source{})
	return contents.size(contents.files.names())
}
