package weights

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"club/internal/host"
)

var snapshotPattern = regexp.MustCompile(`^(.*/models--[^/]+)/snapshots/([^/]+)(?:/|$)`)

// cachedRepo is the path of a models--org--name folder, laid out as huggingface_hub does:
//
//	blobs/HASH              content, or HASH.incomplete while it arrives
//	snapshots/COMMIT/FILE   relative link to a blob
//	refs/REVISION           the commit
//	../.locks/models--org--name/HASH.lock
type cachedRepo string

func repoFolder(repo string) string { return "models--" + strings.ReplaceAll(repo, "/", "--") }

// snapshotOf returns the repository and commit of a path in a snapshot.
func snapshotOf(hostPath string) (repo cachedRepo, commit string, ok bool) {
	match := snapshotPattern.FindStringSubmatch(hostPath)
	if match == nil {
		return "", "", false
	}
	return cachedRepo(match[1]), match[2], true
}

func (r cachedRepo) path(parts ...string) string {
	return filepath.Join(string(r), filepath.Join(parts...))
}

func (r cachedRepo) cache() string { return filepath.Dir(string(r)) }

func (r cachedRepo) locks() string {
	return filepath.Join(r.cache(), ".locks", filepath.Base(string(r)))
}

// mountFor returns the least that a container needs in order to open hostPath.
func mountFor(hostPath string) Location {
	repo, _, cached := snapshotOf(hostPath)
	if !cached {
		return Location{Root: hostPath}
	}
	root := string(repo)
	if repo.sharesBlobs() {
		root = repo.cache()
	}
	return Location{Root: root, Rel: strings.TrimPrefix(hostPath[len(root):], "/")}
}

// sharesBlobs reports whether huggingface_hub has made blobs into links to its
// cache-wide store, which lies beside the repository's folder.
func (r cachedRepo) sharesBlobs() bool {
	blobs, _ := os.ReadDir(r.path("blobs"))
	return slices.ContainsFunc(blobs, func(blob os.DirEntry) bool {
		target, _ := os.Readlink(r.path("blobs", blob.Name()))
		return strings.HasPrefix(target, "../../blobs/")
	})
}

func (r cachedRepo) locate(source Source) Location {
	commit := r.commitOf(source.revision())
	snapshot := r.path("snapshots", commit)
	listed, hasListing := r.savedListing(commit)
	names := listed.names()
	if !hasListing {
		names, _ = filesIn(os.DirFS(snapshot))
	}

	file := source.File
	if matches := filesCalled(file, names); len(matches) == 1 {
		file = matches[0]
	}
	location := mountFor(filepath.Join(snapshot, file))
	// Without a listing, no tokenizer is the sign of a download that was cut off.
	looksComplete := file != "" || hasListing || slices.ContainsFunc(names, isVocabulary)
	location.Present = looksComplete && location.Check() == nil && checkPin(location.hostPath(), source.SHA256) == nil
	return location
}

// commitOf returns the commit last seen for a revision, or else the revision.
func (r cachedRepo) commitOf(revision string) string {
	ref, _ := os.ReadFile(r.path("refs", revision))
	if commit := strings.TrimSpace(string(ref)); sha1Pattern.MatchString(commit) {
		return commit
	}
	return revision
}

// publish links downloaded blobs into their snapshot and then points the revision at it.
func (r cachedRepo) publish(revision, commit string, files listing) error {
	for name, file := range files {
		link := r.path("snapshots", commit, name)
		if err := os.MkdirAll(filepath.Dir(link), 0o777); err != nil {
			return err
		}
		target := path.Join(strings.Repeat("../", 2+strings.Count(name, "/")), "blobs", file.blob())
		if current, _ := os.Readlink(link); current == target {
			continue
		}
		if err := renameio.Symlink(target, link); err != nil {
			return err
		}
	}
	if revision == commit {
		return nil
	}
	return host.SaveFile(r.path("refs", revision), []byte(commit), 0o666)
}

const (
	listingFormat = 1
	// hubListings is where huggingface_hub keeps listings. Ours are kept apart:
	// given one there, it refuses to use offline a snapshot with files left out.
	hubListings  = "trees"
	clubListings = ".club"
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
	for _, folder := range []string{clubListings, hubListings} {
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
	return host.SaveFile(r.path(clubListings, commit+".json"), content, 0o666)
}
