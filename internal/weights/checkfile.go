package weights

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

const (
	lfsPointerStart = "version https://git-lfs.github.com/spec/"
	maxEditedSize   = 1 << 20
)

var errHeaderCut = errors.New("is cut short or damaged in its header")

func (m mount) checkFiles(names []string, bad faults) {
	for _, name := range names {
		if err := m.checkFile(name); err != nil {
			bad[name] = err
		}
	}
}

// checkFile returns what is wrong with a file, worded to follow its name.
func (m mount) checkFile(name string) error {
	info, err := m.Stat(path.Join(m.folder, name))
	switch {
	case err != nil:
		return m.whyUnreachable(name, err)
	case info.IsDir(): // a link to a folder
		return nil
	case !info.Mode().IsRegular():
		return errors.New("is not a regular file")
	}
	if listed, ok := m.listed[name]; ok && info.Size() < listed.Size && !m.isWholeJSON(name, info.Size()) {
		return cutShort(info.Size(), listed.Size)
	}
	file, err := m.Open(path.Join(m.folder, name))
	if errors.Is(err, fs.ErrPermission) {
		return nil // the engine runs as root and can read what we cannot
	}
	if err != nil {
		return fmt.Errorf("cannot be read: %w", err)
	}
	defer file.Close()
	return checkContent(name, bufio.NewReaderSize(file, 64<<10), info.Size())
}

func checkContent(name string, content *bufio.Reader, size int64) error {
	start, _ := content.Peek(len(lfsPointerStart))
	extension := path.Ext(name)
	switch {
	case string(start) == lfsPointerStart:
		return errPointer
	case size == 0 && (isEssential(name, nil) || extension == ggufExtension || extension == ".jinja"):
		return errors.New("is empty")
	case extension == ".safetensors":
		return checkSafetensors(content, size)
	case extension == ggufExtension, extension == "" && bytes.HasPrefix(start, []byte(ggufMagic)):
		return checkGGUF(content, size)
	}
	return nil
}

// isWholeJSON tells a config.json that its owner has shortened from one that was cut short.
func (m mount) isWholeJSON(name string, size int64) bool {
	if path.Ext(name) != ".json" || size > maxEditedSize {
		return false
	}
	content, err := m.ReadFile(path.Join(m.folder, name))
	return err == nil && json.Valid(content)
}

func (m mount) whyUnreachable(name string, err error) error {
	onHost := filepath.Join(m.hostFolder(), name)
	target, linkErr := os.Readlink(onHost)
	if _, hostErr := os.Stat(onHost); hostErr == nil {
		resolved, _ := filepath.EvalSymlinks(onHost)
		return fmt.Errorf("%w: it is absolute or leaves %s, on its way to %s", errLinksOut, m.Name(), resolved)
	}
	switch {
	case linkErr == nil:
		return fmt.Errorf("is a link to %s, which is not there", target)
	case errors.Is(err, fs.ErrNotExist):
		return errMissing
	}
	return fmt.Errorf("cannot be read: %w", err)
}

func cutShort(size, want int64) error {
	return fmt.Errorf("is cut short: %d of %d bytes", size, want)
}

// maxPinRead keeps Locate quick. A larger file is held to its pin only in the
// cache, where its blob is named after the checksum it was downloaded with.
const maxPinRead = 64 << 20

// checkPin compares a file with the SHA-256 that a variant gives for it, if any.
func checkPin(file, want string) error {
	if want == "" {
		return nil
	}
	target, _ := os.Readlink(file)
	got := filepath.Base(target)

	info, err := os.Stat(file)
	switch {
	case err != nil:
		return err
	case info.Mode().IsRegular() && info.Size() <= maxPinRead:
		content, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		got = fmt.Sprintf("%x", sha256.Sum256(content))
	case !sha256Pattern.MatchString(got):
		return nil
	}
	return comparePin(file, got, want)
}

func comparePin(file, got, want string) error {
	if got != want {
		return fmt.Errorf("%s has SHA-256 %s, not the expected %s", file, got, want)
	}
	return nil
}
