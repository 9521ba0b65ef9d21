package weights

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"

	"club/internal/host"
)

// Description is what can be said of a model without reading its weights.
type Description struct {
	Config []byte // its config.json
	Bytes  int64  // of the weights that an engine loads
}

// Describe reads a model's folder on this machine.
func (l Location) Describe() (Description, error) {
	config, err := host.ReadText(filepath.Join(l.hostPath(), configFile))
	if err != nil {
		return Description{}, err
	}
	d := Description{Config: config}
	present, err := filesIn(os.DirFS(l.hostPath()))
	if err != nil {
		return Description{}, err
	}
	for _, name := range filter(neededFiles(present), isWeights) {
		info, err := os.Stat(filepath.Join(l.hostPath(), name))
		if err != nil {
			return Description{}, err
		}
		d.Bytes += info.Size()
	}
	if d.Bytes == 0 {
		return Description{}, errors.New(l.hostPath() + " holds no weights")
	}
	return d, nil
}

// Describe asks the Hub about a model. It downloads only config.json, and
// writes nothing.
func (s Store) Describe(ctx context.Context, source Source) (d Description, err error) {
	plan, err := s.plan(ctx, source, defaultTimeouts)
	if err != nil {
		return Description{}, err
	}
	defer plan.hub.close()

	for _, name := range filter(plan.wanted.names(), isWeights) {
		d.Bytes += plan.wanted[name].Size
	}
	body, _, err := plan.hub.open(ctx, plan.commit, configFile, 0)
	if err != nil {
		return Description{}, err
	}
	defer body.Close()
	d.Config, err = io.ReadAll(io.LimitReader(body, host.MaxTextSize+1))
	if len(d.Config) > host.MaxTextSize {
		return Description{}, plan.hub.badReply("its %s is over %d MiB", configFile, host.MaxTextSize>>20)
	}
	return d, err
}

// Size is the bytes in all the files of a model on this machine, as far as they can be read.
func (l Location) Size() (bytes int64) {
	names, _ := filesIn(os.DirFS(l.hostPath())) // a single file has none
	for _, name := range append(names, ".") {
		if info, err := os.Stat(filepath.Join(l.hostPath(), name)); err == nil && !info.IsDir() {
			bytes += info.Size()
		}
	}
	return bytes
}
