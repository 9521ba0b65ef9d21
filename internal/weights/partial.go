package weights

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"
)

// partial is a blob that is still arriving, with the checksum of what it holds.
type partial struct {
	file   *os.File
	listed listedFile
	size   int64
	sum    checksum
	report func(bytes int64)
}

func openPartial(ctx context.Context, path string, listed listedFile, report func(int64)) (*partial, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	sum := newChecksum(listed)
	size, err := sum.read(ctx, file)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &partial{file, listed, size, sum, report}, nil
}

// Write names its offset, so that where locks are not honoured (some NFS
// mounts) two processes write the same bytes to the same place.
func (p *partial) Write(data []byte) (int, error) {
	n, err := p.file.WriteAt(data, p.size)
	p.sum.Write(data[:n])
	p.size += int64(n)
	p.report(p.size)
	return n, err
}

func (p *partial) restart() error {
	p.size, p.sum = 0, newChecksum(p.listed)
	return p.file.Truncate(0)
}

// moveTo syncs first: after a power cut, a blob under its final name must be whole.
func (p *partial) moveTo(path string) error {
	if err := p.file.Sync(); err != nil {
		return err
	}
	return os.Rename(p.file.Name(), path)
}

// checksum is SHA-256 for a file kept in LFS, and git's object hash for any other.
type checksum struct {
	hash.Hash
	want string
}

func newChecksum(file listedFile) checksum {
	if file.SHA256 != "" {
		return checksum{sha256.New(), file.SHA256}
	}
	sum := checksum{sha1.New(), file.GitSHA1}
	fmt.Fprintf(sum, "blob %d\x00", file.Size)
	return sum
}

func (c checksum) matches() bool { return hex.EncodeToString(c.Sum(nil)) == c.want }

// read takes in a whole file, in steps so that it can be cancelled.
func (c checksum) read(ctx context.Context, file io.Reader) (size int64, err error) {
	for ctx.Err() == nil {
		n, err := io.CopyN(c, file, 16<<20)
		size += n
		if errors.Is(err, io.EOF) {
			return size, nil
		}
		if err != nil {
			return size, err
		}
	}
	return size, ctx.Err()
}
