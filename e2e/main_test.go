// Package e2e tests the club binary against a real Docker engine. Each test has
// a slot and a home folder of its own, so what you have running is left alone.
package e2e

import (
	"archive/tar"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/docker/docker/api/types/image"
	"github.com/docker/docker/client"
)

var (
	clubBinary string
	// standinImage runs the stand-in engine. Its tag is read as vLLM's version.
	standinImage = fmt.Sprintf("club-test-standin-%d:v0.25.1", os.Getpid())
	standinLayer []byte
	// cardImage is made by the first test that parks on a card.
	cardImage = fmt.Sprintf("club-test-card-%d:v0.25.1", os.Getpid())
	// askedImages is a cache of flags that tests share, since asking takes a container.
	askedImages string
	engine      *client.Client
	// setUp makes clubBinary. The tests on a card replace it.
	setUp = buildPrograms
)

func TestMain(m *testing.M) {
	if err := runTests(m); err != nil {
		fmt.Fprintf(os.Stderr, "%v\nThese tests need Docker; \"make test\" sets it up.\n", err)
		os.Exit(1)
	}
}

func runTests(m *testing.M) (err error) {
	dir, err := os.MkdirTemp("", "club-e2e")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	clubBinary, askedImages = filepath.Join(dir, "club"), dir
	engine, err = client.NewClientWithOpts(client.FromEnv, client.WithAPIVersionNegotiation())
	if err != nil {
		return err
	}
	defer removeImage(standinImage)
	defer removeImage(cardImage)
	if err := setUp(context.Background(), dir); err != nil {
		return err
	}
	m.Run()
	return nil
}

// buildPrograms builds club, and the stand-in's image.
func buildPrograms(ctx context.Context, dir string) (err error) {
	if err := build(ctx, clubBinary, "club/cmd/club"); err != nil {
		return err
	}
	standin := filepath.Join(dir, "standin")
	if err := build(ctx, standin, "club/internal/testkit/standin/cmd/standin", "CGO_ENABLED=0"); err != nil {
		return err
	}
	standinLayer, err = os.ReadFile(standin)
	if err != nil {
		return err
	}
	return importStandin(ctx, standinImage)
}

func build(ctx context.Context, binary, pkg string, env ...string) error {
	cmd := exec.CommandContext(ctx, "go", "build", "-o", binary, pkg)
	cmd.Env = append(os.Environ(), env...)
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("build %s: %w\n%s", pkg, err, output)
	}
	return nil
}

// importStandin makes an image of the stand-in, with further Dockerfile lines.
func importStandin(ctx context.Context, name string, changes ...string) error {
	source := image.ImportSource{Source: archive(map[string]string{"standin": string(standinLayer)}), SourceName: "-"}
	changes = append(changes, `ENTRYPOINT ["/standin"]`)
	reply, err := engine.ImageImport(ctx, source, name, image.ImportOptions{Changes: changes})
	if err != nil {
		return fmt.Errorf("import %s: %w", name, err)
	}
	defer reply.Close()
	_, err = io.Copy(io.Discard, reply)
	return err
}

func archive(files map[string]string) io.Reader {
	var layer bytes.Buffer
	writer := tar.NewWriter(&layer)
	defer writer.Close()
	for path, content := range files {
		// Writing to memory cannot fail.
		_ = writer.WriteHeader(&tar.Header{Name: path, Mode: 0o755, Size: int64(len(content))})
		_, _ = io.WriteString(writer, content)
	}
	return &layer
}
