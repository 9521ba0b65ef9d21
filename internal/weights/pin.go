package weights

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
)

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
