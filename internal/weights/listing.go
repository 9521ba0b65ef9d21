package weights

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"slices"

	"club/internal/host"
)

const (
	listingFormat = 1
	// theirListings is where huggingface_hub keeps listings. Ours are kept apart:
	// given one there, it refuses to use offline a snapshot with files left out.
	theirListings = "trees"
	ourListings   = ".club"
)

// listing is the files of one commit, by path.
type listing map[string]listedFile

type listedFile struct {
	Size    int64  `json:"size"`
	GitSHA1 string `json:"blob_id"`
	SHA256  string `json:"lfs_sha256,omitempty"` // only for a file kept in LFS
}

type listingFile struct {
	Format int     `json:"format_version"`
	Files  listing `json:"files"`
}

// blob returns the file's checksum, which is also its name in the cache.
func (f listedFile) blob() string { return cmp.Or(f.SHA256, f.GitSHA1) }

func (l listing) names() []string { return slices.Sorted(maps.Keys(l)) }

// savedListing tells, without the network, what a snapshot should hold.
func (r cachedRepo) savedListing(commit string) (listing, bool) {
	for _, folder := range []string{ourListings, theirListings} {
		var saved listingFile
		content, err := os.ReadFile(r.path(folder, commit+".json"))
		if err == nil && json.Unmarshal(content, &saved) == nil && saved.Format == listingFormat {
			maps.DeleteFunc(saved.Files, func(name string, _ listedFile) bool { return !isInside(name) })
			return saved.Files, true
		}
	}
	return nil, false
}

func (r cachedRepo) saveListing(commit string, files listing) error {
	content, err := json.Marshal(listingFile{listingFormat, files})
	if err != nil {
		return err
	}
	return host.SaveFile(r.path(ourListings, commit+".json"), content, 0o666)
}
