package patch

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"time"

	"club/internal/engine"
)

//go:embed modules.py
var modulesScript string

const pythonTimeout = 2 * time.Minute

// Runner runs a command where the engine is, and returns its output.
type Runner func(ctx context.Context, command ...string) ([]byte, error)

// installation is what Python says of some of its modules, by their files.
type installation struct {
	Version string
	Modules map[string]struct {
		Path    string
		Source  []byte
		Problem string
	}
}

func askPython(ctx context.Context, run Runner, files []string) (installation, error) {
	ctx, cancel := context.WithTimeout(ctx, pythonTimeout)
	defer cancel()
	output, err := run(ctx, append([]string{"python3", "-B", "-c", modulesScript}, files...)...)
	var found installation
	if err == nil {
		// Start-up hooks may print lines of their own first.
		output = bytes.TrimSpace(output)
		err = json.Unmarshal(output[bytes.LastIndexByte(output, '\n')+1:], &found)
	}
	if err != nil {
		return found, fmt.Errorf("ask Python for the files to patch: %w", err)
	}
	return found, nil
}

func (i installation) release() (version engine.Version) {
	_ = version.UnmarshalText([]byte(i.Version)) // a build from source may have none
	return version
}

func (i installation) read(file string) ([]byte, error) {
	module, found := i.Modules[file]
	switch {
	case !found:
		return nil, fmt.Errorf("there is no %s", file)
	case module.Problem != "":
		return nil, fmt.Errorf("%s %s", module.Path, module.Problem)
	}
	return module.Source, nil
}

// Confirm checks that Python, where run runs, imports exactly the patched files.
func Confirm(ctx context.Context, run Runner, files []File) error {
	var names []string
	for _, file := range files {
		names = append(names, file.Name)
	}
	found, err := askPython(ctx, run, names)
	if err != nil {
		return err
	}
	for _, file := range files {
		source, err := found.read(file.Name)
		if err != nil {
			return err
		}
		if checksum(source) != file.SHA256 {
			return fmt.Errorf("the engine imports %s, which is not the patched file", found.Modules[file.Name].Path)
		}
	}
	return nil
}
