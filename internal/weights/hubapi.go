package weights

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
)

const (
	maxReplySize = 32 << 20
	maxPages     = 1000
	maxFileSize  = 1 << 44
)

// Only the query of the next page's link is used: mirrors link to huggingface.co.
var nextPagePattern = regexp.MustCompile(`<[^>?]*\?([^>]*)>\s*;\s*rel="?next"?`)

type treeEntry struct {
	Type, Path, OID string
	Size            int64
	LFS             struct{ OID string }
}

// commit returns the commit that the source's revision stands for now.
func (h hub) commit(ctx context.Context) (string, error) {
	var reply struct{ SHA string }
	if _, err := h.getJSON(ctx, "revision/"+url.PathEscape(h.source.revision()), &reply); err != nil {
		return "", err
	}
	if !sha1Pattern.MatchString(reply.SHA) {
		return "", h.badReply("its reply names no commit")
	}
	return reply.SHA, nil
}

func (h hub) list(ctx context.Context, commit string) (listing, error) {
	files, query := listing{}, "recursive=true"
	for page := 0; page < maxPages && len(files) <= maxFiles; page++ {
		var entries []treeEntry
		header, err := h.getJSON(ctx, "tree/"+commit+"?"+query, &entries)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if !isInside(entry.Path) {
				return nil, h.badReply("it lists %.200q, which is not a path inside a repository", entry.Path)
			}
			if strings.HasPrefix(entry.LFS.OID, "*") { // how the Hub lists a gated file to outsiders
				return nil, h.gated()
			}
			if entry.Type == "file" {
				files[entry.Path] = listedFile{entry.Size, entry.OID, entry.LFS.OID}
			}
		}
		next := nextPagePattern.FindStringSubmatch(strings.Join(header.Values("Link"), ","))
		if next == nil {
			return files, nil
		}
		query = next[1]
	}
	return nil, h.badReply("its listing goes on past %d files or %d pages", maxFiles, maxPages)
}

// checkListed vets a file's entry before its checksum is used as a name in the cache.
func (h hub) checkListed(name string, file listedFile) error {
	switch {
	case file.Size < 0 || file.Size > maxFileSize:
		return h.badReply("it lists %q with %d bytes", name, file.Size)
	case sha256Pattern.MatchString(file.SHA256), file.SHA256 == "" && sha1Pattern.MatchString(file.GitSHA1):
		return nil
	}
	return h.badReply("it lists %q without a checksum", name)
}

func (h hub) getJSON(ctx context.Context, route string, reply any) (http.Header, error) {
	for attempt := 1; ; attempt++ {
		header, err := h.getJSONOnce(ctx, route, reply)
		if err == nil {
			return header, nil
		}
		if err := h.backOff(ctx, err, attempt, apiAttempts); err != nil {
			return nil, err
		}
	}
}

func (h hub) getJSONOnce(ctx context.Context, route string, reply any) (http.Header, error) {
	response, err := h.get(ctx, "/api/models/"+h.source.Repo+"/"+route, http.Header{})
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()

	content, err := io.ReadAll(io.LimitReader(response.Body, maxReplySize+1))
	switch {
	case err != nil:
		return nil, err
	case len(content) > maxReplySize:
		return nil, h.badReply("its reply is over %d MiB", maxReplySize>>20)
	case json.Unmarshal(content, reply) != nil:
		return nil, h.badReply("its reply is not the JSON that was asked for")
	}
	return response.Header, nil
}
